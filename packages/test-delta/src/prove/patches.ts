// The patch that undoes some changes. It is made from the files as they were when the run began, since the user may
// go on editing, and not from the copy, whose links lead elsewhere.
import { join } from "node:path";
import type { Change } from "../edit/change.js";
import type { Repository } from "../run/repository.js";
import { distinct } from "../run/selection.js";
import { type ConfinedFolder, confinedTo } from "./confined-folder.js";
import { undoerOf } from "./undo.js";

/** `base` holds the files as they were before the edit. */
export function patcherOf(
  changes: readonly Change[],
  repository: Repository,
  base: ConfinedFolder,
  scratch: string,
): (undone: ReadonlySet<Change>) => Promise<string> {
  const project = confinedTo(repository.root);
  const contents = new Map(changes.map(({ file }) => [file, project.read(file)]));
  return (undone) => {
    const files = distinct([...undone].flatMap(({ file, oldFile }) => [file, oldFile]));
    const own = changes.filter(({ file }) => files.includes(file));
    const [edited, fixed] = ["edited", "fixed"].map((name) => {
      const folder = confinedTo(join(scratch, name));
      folder.remove("");
      folder.makeFolder("");
      for (const [file, content] of contents) if (content && files.includes(file)) folder.write(file, content);
      return folder;
    }) as [ConfinedFolder, ConfinedFolder];
    undoerOf(own, fixed, base.read)(undone);
    return repository.patchBetween(edited.folder, fixed.folder, files);
  };
}
