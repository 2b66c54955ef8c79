// Batches of small files. Node reads these several times faster with its synchronous calls.

import { closeSync, fstatSync, openSync, readdirSync, readSync, type Stats, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { type Diagnostic, fail, type Result } from "@kit/core";
import { compareText } from "@tooling/text";
import { decodeUtf8, type ReadCode, tooLarge, unreadable } from "./read.js";
import { realPath } from "./same-file.js";

type FileCode = ReadCode | "other-file";

/** `problem` tells why a file or a folder is not to be read. */
interface Listed {
  readonly file: string;
  readonly problem?: Diagnostic<FileCode>;
}

const LEFT_OUT_FOLDER = /^(?:\.|node_modules$)/;
const OTHER_FILE: Diagnostic<FileCode> = {
  code: "other-file",
  severity: "error",
  message: "Skipped a file of another kind.",
};

/**
 * Each path that is a file, and every file under each that is a folder, by name. Hidden folders are left out,
 * and a file that is reached twice comes once.
 */
export function* listFiles(paths: readonly string[], wanted: RegExp): Generator<Listed> {
  /** Folders, and files that were named or linked to. A file of a folder is known by its folder, to save memory. */
  const seen = new Set<string>();
  function isNew(real: string): boolean {
    if (seen.has(real)) return false;
    seen.add(real);
    return true;
  }
  const isNewFile = (real: string): boolean => !(seen.has(dirname(real)) && wanted.test(real)) && isNew(real);
  function* walk(folder: string, realFolder: string): Generator<Listed> {
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name))) {
        const file = join(folder, entry.name);
        const real = `${realFolder}${sep}${entry.name}`;
        if (entry.isDirectory()) {
          if (!LEFT_OUT_FOLDER.test(entry.name) && isNew(real)) yield* walk(file, real);
        } else if (!wanted.test(entry.name) || !(entry.isFile() || statOf(file)?.isFile())) {
          yield { file, problem: OTHER_FILE };
        } else if (entry.isFile() ? !seen.has(real) : isNewFile(realPath(file))) yield { file };
      }
    } catch (error) {
      yield { file: folder, problem: unreadable(error) };
    }
  }
  for (const path of paths) {
    const real = realPath(path);
    const stats = path === "-" ? undefined : statOf(path);
    if (stats?.isDirectory()) yield* isNew(real) ? walk(path, real) : [];
    else if (stats ? isNewFile(real) : isNew(real)) yield { file: path };
  }
}

/** The text of each file that `listFiles` gives. */
export function* readFiles(
  paths: readonly string[],
  wanted: RegExp,
  maxBytes: number,
): Generator<{ file: string; text: Result<string, FileCode> }> {
  for (const { file, problem } of listFiles(paths, wanted))
    yield { file, text: problem ? fail(problem) : readWhole(file, maxBytes) };
}

/** The files that `readFiles` would read. Nothing is listed until one is asked for. */
export function* filesToRead(paths: readonly string[], wanted: RegExp): Generator<string> {
  for (const { file, problem } of listFiles(paths, wanted)) if (!problem) yield file;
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
function readWhole(file: string, maxBytes: number): Result<string, FileCode> {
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
