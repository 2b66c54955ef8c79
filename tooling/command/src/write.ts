// The one place where Kit writes a whole file. Node's `writeFile` goes on after a short write until it gets the
// system's error, so a full disk fails the draft and never reaches the file.
import { chmod, chown, link, mkdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { clearStaleDrafts, newOwnedPath } from "./drafts.js";
import { unwritable } from "./read.js";
import { oneOf } from "./run.js";
import { printDiagnostics } from "./terminal.js";

export { type Lock, lockFolder } from "./lock.js";

/** The format that the extension of an `--out` file names. */
export function formatOf<Format extends string>(file: string, formats: readonly Format[]): Format {
  return oneOf("The extension of --out", extname(file).slice(1), formats);
}

/** Writes all of `content` to the disk beside `file`, and then lets `publish` give it its name. */
async function withDraft<T>(
  file: string,
  content: string | Uint8Array,
  publish: (draft: string) => Promise<T>,
  mode?: number,
): Promise<T> {
  const folder = dirname(file);
  await mkdir(folder, { recursive: true });
  await clearStaleDrafts(folder);
  const draft = newOwnedPath(folder);
  try {
    await writeFile(draft, content, { flush: true, flag: "wx", mode });
    return await publish(draft);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Makes a file whole or not at all. Gives false, and changes nothing, when it exists. */
export function writeNew(file: string, text: string): Promise<boolean> {
  // Unlike a rename, a link fails when its name is taken.
  return withDraft(file, text, (draft) =>
    link(draft, file).then(
      () => true,
      (error: NodeJS.ErrnoException) => (error.code === "EEXIST" ? false : Promise.reject(error)),
    ),
  );
}

/** Makes or replaces a file whole or not at all. It keeps its mode and owner, and a link to it stays a link. */
export async function replaceFile(file: string, content: string | Uint8Array): Promise<void> {
  const old = await stat(file).catch(() => undefined);
  if (!old) return withDraft(file, content, (draft) => rename(draft, file));
  // A device or a pipe, such as /dev/null, is written to and not replaced.
  if (!old.isFile()) return writeFile(file, content);
  const target = await realpath(file);
  const publish = async (draft: string): Promise<void> => {
    // Only root may give a file away, and some file systems have neither owners nor modes.
    await Promise.allSettled([chown(draft, old.uid, old.gid), chmod(draft, old.mode)]);
    await rename(draft, target);
  };
  return withDraft(target, content, publish, old.mode);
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
    await replaceFile(file, text);
    return true;
  } catch (error) {
    printDiagnostics([unwritable("write the file", file, error)]);
    return false;
  }
}
