import { mkdir } from "node:fs/promises";
import { dirname, extname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { describeFileError } from "./read.js";
import { oneOf } from "./run.js";
import { printDiagnostics } from "./terminal.js";

/** The format that the extension of an `--out` file names. */
export function formatOf<Format extends string>(file: string, formats: readonly Format[]): Format {
  return oneOf("The extension of --out", extname(file).slice(1), formats);
}

/** Replaces a file atomically, making its folder if need be. Prints the cause and gives false when it cannot. */
export async function writeOutput(file: string, text: string): Promise<boolean> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFileAtomic(file, text);
    return true;
  } catch (error) {
    const message = `Cannot write the file: ${describeFileError(error)}.`;
    printDiagnostics([{ code: "unwritable-file", severity: "error", message }], file);
    return false;
  }
}
