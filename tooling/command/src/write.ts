import { randomUUID } from "node:crypto";
import { link, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { unwritable } from "./read.js";
import { oneOf } from "./run.js";
import { printDiagnostics } from "./terminal.js";

/** The format that the extension of an `--out` file names. */
export function formatOf<Format extends string>(file: string, formats: readonly Format[]): Format {
  return oneOf("The extension of --out", extname(file).slice(1), formats);
}

/** Makes a file whole or not at all. Gives false, and changes nothing, when it exists. */
export async function writeNew(file: string, text: string): Promise<boolean> {
  const draft = join(dirname(file), `.${randomUUID()}.tmp`);
  await mkdir(dirname(file), { recursive: true });
  try {
    await writeFile(draft, text, { flush: true });
    // Unlike a rename, a link fails when its name is taken.
    return await link(draft, file).then(
      () => true,
      (error: NodeJS.ErrnoException) => (error.code === "EEXIST" ? false : Promise.reject(error)),
    );
  } finally {
    await rm(draft, { force: true });
  }
}

/** Writes a file atomically, making its folder if need be. Prints the cause and gives false when it cannot. */
export async function writeOutput(file: string, text: string, replace = true): Promise<boolean> {
  try {
    if (!replace) {
      if (await writeNew(file, text)) return true;
      printDiagnostics(
        [{ code: "file-exists", severity: "error", message: "The file exists. Give --force to replace it." }],
        file,
      );
      return false;
    }
    await mkdir(dirname(file), { recursive: true });
    await writeFileAtomic(file, text);
    return true;
  } catch (error) {
    printDiagnostics([unwritable("write the file", file, error)]);
    return false;
  }
}
