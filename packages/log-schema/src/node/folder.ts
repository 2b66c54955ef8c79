import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { fail, ok, type Result } from "@kit/core";
import { readFiles, unwritable } from "@tooling/command";
import { writeNew } from "@tooling/command/write";
import { formatLogName, nameOf, parseLogName } from "../log-name.js";
import { formatLog, type LogOptions, MAX_LENGTH, parseLog } from "../parse-log.js";
import type { Log } from "../schema.js";
import { AITESTAPP_SUITE, type SuiteOption } from "../suite.js";

/** Reads files and folders one file at a time. A file that is no log comes as a refusal, and the rest go on. */
export function* readLogs(
  paths: string | readonly string[],
  options: Omit<LogOptions, "fileName"> = {},
): Generator<{ readonly file: string; readonly text?: string; readonly log: Result<Log> }> {
  const { suite, maxLength = MAX_LENGTH, maxDiagnostics } = options;
  for (const { file, text } of readFiles([paths].flat(), /\.json$/i, maxLength)) {
    yield text.ok
      ? {
          file,
          text: text.value,
          log: parseLog(text.value, { suite, maxLength, maxDiagnostics, fileName: file === "-" ? undefined : file }),
        }
      : { file, log: text };
  }
}

/** Writes a log under the next free run number, which becomes its `iteration`, and gives the path. It never overwrites. */
export async function writeLog(
  folder: string,
  log: Log,
  { suite = AITESTAPP_SUITE }: SuiteOption = {},
): Promise<Result<string>> {
  const checked = parseLog(log, { suite });
  if (!checked.ok) return checked;
  const name = nameOf(checked.value, suite);
  const proper = formatLogName(name);
  const named = parseLogName(proper, { suite });
  if (!named.ok) return named;
  if (formatLogName(named.value) !== proper)
    return fail({
      code: "bad-name",
      severity: "error",
      message: "The algo must be in lower case, with no slash.",
      path: ["experiment_pattern"],
    });
  try {
    await mkdir(folder, { recursive: true });
    const prefix = proper.slice(0, proper.lastIndexOf("_run") + 4);
    const taken = (await readdir(folder)).map(
      (file) => (file.startsWith(prefix) && Number.parseInt(file.slice(prefix.length, prefix.length + 15), 10)) || 0,
    );
    for (let run = taken.reduce((a, b) => Math.max(a, b), 0) + 1; ; run++) {
      const path = join(folder, formatLogName({ ...name, run }));
      if (!(await writeNew(path, formatLog({ ...checked.value, iteration: run })))) continue;
      // An error log and a success have different names, and may have taken one number at the same time.
      if (!existsSync(join(folder, formatLogName({ ...name, run, error: !name.error }))))
        return ok(path, checked.diagnostics);
      await rm(path);
    }
  } catch (error) {
    return fail(unwritable("write the log", folder, error));
  }
}
