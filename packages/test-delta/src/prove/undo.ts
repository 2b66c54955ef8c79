// Sets the files of the copy to the edit without some of its changes.
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { append } from "../append.js";
import type { Change } from "../edit/change.js";

/** `text` has a character for each byte, so any encoding and any line ends come through. */
type Content = { readonly link: string } | { readonly text: string; readonly mode: number } | undefined;

/** `base` is a folder with the old files. The copy must still hold the whole edit. */
export function undoerOf(
  changes: readonly Change[],
  copy: string,
  base: string,
): (undone: ReadonlySet<Change>) => void {
  const byFile = new Map<string, Change[]>();
  for (const change of changes) append(byFile, change.file, change);
  const files = [...byFile].map(([file, own]) => {
    const { oldFile } = own[0] as Change;
    return { file, oldFile, own, now: contentAt(join(copy, file)), old: contentAt(join(base, oldFile)) };
  });
  return (undone) => {
    // All go first, as a file may stand where a folder was.
    for (const { file, oldFile } of files) for (const path of [file, oldFile]) remove(join(copy, path));
    for (const { file, oldFile, own, now, old } of files) {
      const back = own.filter((change) => undone.has(change));
      const path = back.some(({ kind }) => kind === "renamed") ? oldFile : file;
      write(join(copy, path), back.length === own.length ? old : mixed(now, old, back));
    }
  };
}

function mixed(now: Content, old: Content, back: readonly Change[]): Content {
  if (back.length === 0 || !now || !old || "link" in now || "link" in old) return now;
  const [lines, oldLines] = [now.text.split(/(?<=\n)/), old.text.split(/(?<=\n)/)];
  for (const { line, oldLine, added, removed } of back.filter(({ kind }) => kind === "lines").reverse())
    lines.splice(line - 1, added.length, oldLines.slice(oldLine - 1, oldLine - 1 + removed.length).join(""));
  if (!back.some(({ kind }) => kind === "replaced")) return { text: lines.join(""), mode: now.mode };
  // With a new mode, the lines are changes of their own. In a binary file there are none.
  return now.mode === old.mode ? old : { text: lines.join(""), mode: old.mode };
}

function contentAt(path: string): Content {
  try {
    const found = lstatSync(path);
    return found.isSymbolicLink()
      ? { link: readlinkSync(path) }
      : { text: readFileSync(path, "latin1"), mode: found.mode };
  } catch {
    return undefined;
  }
}

function remove(path: string): void {
  try {
    rmSync(path, { force: true, recursive: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOTDIR") throw error;
  }
}

function write(path: string, content: Content): void {
  if (!content) return;
  mkdirSync(dirname(path), { recursive: true });
  if ("link" in content) symlinkSync(content.link, path);
  else {
    writeFileSync(path, content.text, "latin1");
    chmodSync(path, content.mode);
  }
}
