// Batches of small files. Node reads these several times faster with its synchronous calls.
import { closeSync, fstatSync, openSync, readdirSync, readSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { fail, type Result } from "@kit/core";
import { decodeUtf8, tooLarge, unreadable } from "./read.js";

/** Each path that is a file, and every file under each that is a folder, by name. Hidden folders are left out. */
export function* readFiles(
  paths: readonly string[],
  wanted: RegExp,
  maxBytes: number,
): Generator<{ file: string; text: Result<string> }> {
  function* walk(folder: string): Generator<{ file: string; text: Result<string> }> {
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
        const file = join(folder, entry.name);
        if (entry.isDirectory()) yield* /^(?:\.|node_modules$)/.test(entry.name) ? [] : walk(file);
        else if (wanted.test(entry.name) && (entry.isFile() || statOf(file)?.isFile()))
          yield { file, text: readWhole(file, maxBytes) };
        else
          yield {
            file,
            text: fail({ code: "other-file", severity: "error", message: "Skipped a file of another kind." }),
          };
      }
    } catch (error) {
      yield { file: folder, text: fail(unreadable(error)) };
    }
  }
  for (const path of paths) {
    if (statOf(path)?.isDirectory()) yield* walk(path);
    else yield { file: path, text: readWhole(path, maxBytes) };
  }
}

/** Undefined for a path that leads nowhere, such as a loop of links. */
function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

const buffer = Buffer.allocUnsafe(2 ** 16);

/** `-` is standard input. */
function readWhole(file: string, maxBytes: number): Result<string> {
  let descriptor = 0;
  try {
    if (file !== "-") descriptor = openSync(file, "r");
    const chunks: Buffer[] = [];
    for (let size = 0, read = readSync(descriptor, buffer); read > 0; read = readSync(descriptor, buffer)) {
      size += read;
      if (size > maxBytes || (read === buffer.length && fstatSync(descriptor).size > maxBytes))
        return tooLarge(maxBytes);
      chunks.push(Buffer.from(buffer.subarray(0, read)));
    }
    return decodeUtf8(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks));
  } catch (error) {
    return fail(unreadable(error));
  } finally {
    if (descriptor !== 0) closeSync(descriptor);
  }
}
