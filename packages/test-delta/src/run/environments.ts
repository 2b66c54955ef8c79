// Which files belong to a Python environment. They are no part of an edit, and a proof's copy shares them.
// After `python -m venv .` the project lives in the same folder, so only what Python and pip put there counts.
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { globSync } from "tinyglobby";
import { foldersAbove, joinPath, remembered } from "../edit/project.js";

export const VENV_MARKER = "pyvenv.cfg";
const CONDA_MARKER = "conda-meta";
/** What a new environment has, from venv, virtualenv or uv. */
const CREATED =
  /^(?:pyvenv\.cfg|conda-meta|CACHEDIR\.TAG|\.lock|lib64|(?:lib|bin)\/(?:python|pypy|𝜋thon)[\d.]*t?|bin\/(?:[Aa]ctivate|deactivate|pydoc)(?:_this)?(?:\.\w+)?)$/u;
/** In a package's list of its files, those outside site-packages, such as `../../../bin/pytest`. */
const OUTSIDE_SITE_PACKAGES = /^\.\.\/[^,\r\n]+/gm;

/**
 * Gives a test for a file or folder, by its path from the root: whether it is an environment, or a part of one, and
 * is not among `own`, the project's own files with the folders above them.
 */
export function environmentsIn(root: string, own: ReadonlySet<string>): (path: string) => boolean {
  const has = (folder: string, marker: string): boolean => existsSync(join(root, folder, marker));
  const isMarked = remembered((folder) => has(folder, VENV_MARKER) || has(folder, CONDA_MARKER));
  const recordedIn = remembered((folder) => recordedFiles(join(root, folder)));
  const isInstalled = remembered((path): boolean => {
    if (own.has(path)) return false;
    if (isInstalled(joinPath(path, ".."))) return true;
    // conda takes no folder that is in use, and puts anything anywhere in it.
    if (isMarked(path) && (has(path, CONDA_MARKER) || lstatSync(join(root, path)).isSymbolicLink())) return true;
    return foldersAbove(path)
      .filter(isMarked)
      .some((folder) => CREATED.test(relative(folder, path)) || recordedIn(folder).has(relative(folder, path)));
  });
  return isInstalled;
}

function recordedFiles(environment: string): Set<string> {
  return new Set(
    globSync("lib/*/site-packages/*.dist-info/RECORD", { cwd: environment }).flatMap((record) => {
      const outside = readFileSync(join(environment, record), "utf8").match(OUTSIDE_SITE_PACKAGES) ?? [];
      return outside.map((file) => joinPath(record, "../..", file));
    }),
  );
}
