// Sets the files of the copy to the edit without some of its changes.
import { append } from "../append.js";
import type { Change } from "../edit/change.js";
import type { ConfinedFolder, Content } from "./confined-folder.js";

/** `oldContentOf` gives a file as it was before the edit. The copy must still hold the whole edit. */
export function undoerOf(
  changes: readonly Change[],
  copy: ConfinedFolder,
  oldContentOf: (file: string) => Content | undefined,
): (undone: ReadonlySet<Change>) => void {
  const byFile = new Map<string, Change[]>();
  for (const change of changes) append(byFile, change.file, change);
  const files = [...byFile].map(([file, own]) => {
    const { oldFile } = own[0] as Change;
    return { file, oldFile, own, now: copy.read(file), old: oldContentOf(oldFile) };
  });
  return (undone) => {
    // All go first, as a file may stand where a folder was.
    for (const { file, oldFile } of files) for (const path of [file, oldFile]) copy.remove(path);
    for (const { file, oldFile, own, now, old } of files) {
      const back = own.filter((change) => undone.has(change));
      const content = back.length === own.length ? old : mixed(now, old, back);
      if (content) copy.write(back.some(({ kind }) => kind === "renamed") ? oldFile : file, content);
    }
  };
}

function mixed(now: Content | undefined, old: Content | undefined, back: readonly Change[]): Content | undefined {
  if (back.length === 0 || !now || !old || "link" in now || "link" in old) return now;
  const [lines, oldLines] = [now.text.split(/(?<=\n)/), old.text.split(/(?<=\n)/)];
  for (const { line, oldLine, added, removed } of back.filter(({ kind }) => kind === "lines").reverse())
    lines.splice(line - 1, added.length, oldLines.slice(oldLine - 1, oldLine - 1 + removed.length).join(""));
  if (!back.some(({ kind }) => kind === "replaced")) return { text: lines.join(""), mode: now.mode };
  // With a new mode, the lines are changes of their own. In a binary file there are none.
  return now.mode === old.mode ? old : { text: lines.join(""), mode: old.mode };
}
