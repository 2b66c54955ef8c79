import type { Result } from "@kit/core";
import { readFiles } from "@tooling/command";
import type { LogCode } from "../codes.js";
import { MAX_LENGTH } from "../limits.js";
import { type LogOptions, parseLog } from "../parse-log.js";
import type { Log } from "../schema.js";

export const LOG_FILE = /\.json$/i;

export interface LogEntry {
  readonly file: string;
  readonly text?: string;
  readonly log: Result<Log, LogCode>;
}

/** Reads files and folders one file at a time. A file that is no log comes as a refusal, and the rest go on. */
export function* readLogs(
  paths: string | readonly string[],
  options: Omit<LogOptions, "fileName"> = {},
): Generator<LogEntry> {
  const { suite, maxLength = MAX_LENGTH, maxDiagnostics } = options;
  for (const { file, text } of readFiles([paths].flat(), LOG_FILE, maxLength)) {
    yield text.ok
      ? {
          file,
          text: text.value,
          log: parseLog(text.value, { suite, maxLength, maxDiagnostics, fileName: file === "-" ? undefined : file }),
        }
      : { file, log: text };
  }
}
