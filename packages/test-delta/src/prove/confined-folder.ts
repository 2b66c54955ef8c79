// The only way in which a proof changes files. It never passes through a link, so nothing outside is ever touched.
// As in git, a link is an entry of its own: with `data -> ../shared`, there is no `data/rates.json` to read or remove,
// and none can be written.
import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { isInside } from "@tooling/command";

/** `text` has a character for each byte, so any encoding and any line ends come through. */
export type Content = { readonly link: string } | { readonly text: string; readonly mode: number };

export class OutsideTheCopy extends Error {}

/** Paths start at `folder`. What is written must not be there yet. */
export interface ConfinedFolder {
  readonly folder: string;
  readonly read: (path: string) => Content | undefined;
  readonly write: (path: string, content: Content) => void;
  readonly copyFile: (path: string, source: string) => void;
  readonly makeFolder: (path: string) => void;
  readonly remove: (path: string) => void;
}

/** `folder` is a real path, whose parent is there. */
export function confinedTo(folder: string): ConfinedFolder {
  function resolved(path: string): string {
    const full = join(folder, path);
    if (!isInside(folder, full)) throw new OutsideTheCopy(path);
    return full;
  }
  /** Tests run between the calls, and may put a link anywhere, so each call looks again. */
  function isRealFolder(full: string): boolean {
    try {
      return realpathSync(full) === full && lstatSync(full).isDirectory();
    } catch {
      return false;
    }
  }
  function makeRealFolder(full: string): void {
    if (isRealFolder(full)) return;
    if (!isInside(folder, full)) throw new OutsideTheCopy(full);
    makeRealFolder(dirname(full));
    if (lstatSync(full, { throwIfNoEntry: false })) throw new OutsideTheCopy(relative(folder, full));
    mkdirSync(full);
  }
  function toCreate(path: string): string {
    const full = resolved(path);
    makeRealFolder(dirname(full));
    return full;
  }
  return {
    folder,
    read(path) {
      const full = resolved(path);
      const found = isRealFolder(dirname(full)) ? lstatSync(full, { throwIfNoEntry: false }) : undefined;
      if (found?.isSymbolicLink()) return { link: readlinkSync(full) };
      return found?.isFile() ? { text: readFileSync(full, "latin1"), mode: found.mode } : undefined;
    },
    write(path, content) {
      const full = toCreate(path);
      if ("link" in content) return symlinkSync(content.link, full);
      // "wx" fails on a link, where "w" would follow it.
      writeFileSync(full, content.text, { encoding: "latin1", flag: "wx" });
      chmodSync(full, content.mode);
    },
    copyFile: (path, source) =>
      copyFileSync(source, toCreate(path), constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL),
    makeFolder: (path) => makeRealFolder(resolved(path)),
    remove(path) {
      const full = resolved(path);
      if (isRealFolder(dirname(full))) rmSync(full, { force: true, recursive: true });
    },
  };
}
