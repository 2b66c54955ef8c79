// Which files belong to a Python environment. They are no part of an edit, and a proof's copy shares them.
import { existsSync, lstatSync } from "node:fs";
import { join, relative } from "node:path";
import { foldersAbove, joinPath, remembered } from "../edit/project.js";

export const VENV_MARKER = "pyvenv.cfg";
const CONDA_MARKER = "conda-meta";
/** What Python puts into an environment. After `python -m venv .` the rest of that folder is the project. */
const INSTALLED =
  /^(?:pyvenv\.cfg|conda-meta|CACHEDIR\.TAG|\.gitignore|\.lock|bin|etc|include|lib64|man|share|lib\/(?:python|pypy)[\d.]+t?)$/;

/**
 * Gives a test for a file or folder, by its path from the root: whether it is an environment, or a part of one, and
 * is not among `own`, the project's own files with the folders above them.
 */
export function environmentsIn(root: string, own: ReadonlySet<string>): (path: string) => boolean {
  const has = (folder: string, marker: string): boolean => existsSync(join(root, folder, marker));
  const isMarked = remembered((folder) => has(folder, VENV_MARKER) || has(folder, CONDA_MARKER));
  const isInstalled = remembered((path): boolean => {
    if (own.has(path)) return false;
    if (isInstalled(joinPath(path, ".."))) return true;
    // conda takes no folder that is in use, and puts anything anywhere in it.
    if (isMarked(path) && (has(path, CONDA_MARKER) || lstatSync(join(root, path)).isSymbolicLink())) return true;
    return foldersAbove(path).some((folder) => INSTALLED.test(relative(folder, path)) && isMarked(folder));
  });
  return isInstalled;
}
