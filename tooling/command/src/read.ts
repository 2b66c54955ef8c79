import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";
import { type Diagnostic, fail, ok, type Result } from "@kit/core";

export type ReadCode = "unreadable-file" | "too-large" | "not-utf8";

export interface InputLine {
  /** Absent when the file itself could not be read. */
  readonly line?: number;
  readonly text: Result<string, ReadCode>;
}

/** The name of an input in diagnostics. `-` is standard input. */
export function inputName(file: string): string {
  return file === "-" ? "stdin" : file;
}

/** Reads a file, or standard input for `-`, as UTF-8. With `lossy`, other bytes are a warning and become U+FFFD. */
export async function readText(file: string, maxBytes: number, lossy = false): Promise<Result<string, ReadCode>> {
  try {
    if (file !== "-" && (await stat(file)).size > maxBytes) return tooLarge(maxBytes);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of open(file)) {
      size += chunk.length;
      if (size > maxBytes) return tooLarge(maxBytes);
      chunks.push(chunk);
    }
    return decodeUtf8(Buffer.concat(chunks), lossy);
  } catch (error) {
    return fail(unreadable(error));
  }
}

/**
 * Streams the lines that are not blank. Unlike readline, it holds no more than `maxBytes` of a line,
 * and a line that is too long or not UTF-8 spoils only itself.
 */
export async function* readLines(file: string, maxBytes: number): AsyncGenerator<InputLine> {
  let pieces: Buffer[] = [];
  let size = 0;
  let line = 0;
  function* endLine(): Generator<InputLine> {
    const text = size > maxBytes ? tooLarge(maxBytes) : decodeUtf8(Buffer.concat(pieces));
    pieces = [];
    size = 0;
    line++;
    if (!text.ok || text.value.trim()) yield { line, text };
  }
  try {
    for await (const chunk of open(file)) {
      for (let from = 0; from < chunk.length; ) {
        const lineBreak = chunk.indexOf(10, from);
        const to = lineBreak < 0 ? chunk.length : lineBreak;
        size += to - from;
        if (size <= maxBytes) pieces.push(chunk.subarray(from, to));
        if (lineBreak >= 0) yield* endLine();
        from = to + 1;
      }
    }
    yield* endLine();
  } catch (error) {
    yield { text: fail(unreadable(error)) };
  }
}

/** The cause of a failed file operation in words, such as "no such file or directory". */
export function describeFileError(error: unknown): string {
  const { errno = 0, code, message } = error as NodeJS.ErrnoException;
  return code === "EISDIR" ? "it is a folder" : (getSystemErrorMap().get(errno)?.[1] ?? message);
}

function open(file: string): AsyncIterable<Buffer> {
  return file === "-" ? process.stdin : createReadStream(file);
}

const utf8 = new TextDecoder();

export function decodeUtf8(bytes: Buffer, lossy = false): Result<string, "not-utf8"> {
  if (isUtf8(bytes)) return ok(utf8.decode(bytes));
  const message = "This is not UTF-8 text. Save the file as UTF-8.";
  if (!lossy || bytes.includes(0)) return fail({ code: "not-utf8", severity: "error", message });
  return ok(utf8.decode(bytes), [
    { code: "not-utf8", severity: "warning", message: `${message} Other bytes were read as U+FFFD.` },
  ]);
}

export function tooLarge(maxBytes: number): Result<never, ReadCode> {
  return fail({ code: "too-large", severity: "error", message: `The input is over the limit of ${maxBytes} bytes.` });
}

/** `action` completes "Cannot …", as "write the log" does. */
export function unwritable(action: string, file: string, error: unknown): Diagnostic<"unwritable-file"> {
  return {
    code: "unwritable-file",
    severity: "error",
    message: `Cannot ${action}: ${describeFileError(error)}.`,
    file,
  };
}

export function unreadable(error: unknown): Diagnostic<ReadCode> {
  return { code: "unreadable-file", severity: "error", message: `Cannot read the file: ${describeFileError(error)}.` };
}
