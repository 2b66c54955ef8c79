// A copy of the project that shares its installed dependencies, and whose links lead to its own code.
import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isInside } from "@tooling/command";
import { foldersAbove, withFoldersAbove } from "../edit/project.js";
import { environmentsIn, VENV_MARKER } from "../run/environments.js";
import type { ConfinedFolder } from "./confined-folder.js";

export class TooLargeToCopy extends Error {}

export const MOST_BYTES_COPIED = 2_000_000_000;
/** Ignored folders that tests make, and never read. Others say so with a `CACHEDIR.TAG`. */
const CACHE = /^(?:__pycache__|coverage|\.(?:kit|tox|nox|nyc_output|next|turbo|cache))$/;
/** The other names with a dot in `node_modules` are caches, which the copy makes for itself. */
const INSTALLED = /^(?:[^.]|\.(?:bin|pnpm|prisma)$)/;
const BUILT = /\.(?:[cm]?js|node|wasm|so|dylib)$/;

export interface Copying {
  readonly root: string;
  readonly copy: ConfinedFolder;
  /** Paths from the root. A folder that holds one of the `own` files, which git tracks or the edit has, is never shared. */
  readonly own: readonly string[];
  readonly ignored: readonly string[];
  readonly scratch: string;
}

/** Gives the time at which a built file was last written, or 0. */
export function copyProject(
  copying: Copying,
  leavesOut: (writtenAt: number, isIgnored: boolean) => boolean = () => false,
): number {
  const { root, copy, scratch } = copying;
  const ignored = new Set(copying.ignored);
  const own = withFoldersAbove(copying.own);
  const isInstalled = environmentsIn(root, own);
  let bytes = 0;
  let lastBuilt = 0;

  function place(path: string, isUnderIgnored: boolean): void {
    const source = join(root, path);
    const found = lstatSync(source, { throwIfNoEntry: false });
    const name = basename(path);
    const isListed = isUnderIgnored || ignored.has(path);
    const isIgnored = isListed && !own.has(path);
    const has = (mark: string): boolean => !found?.isFile() && existsSync(`${source}/${mark}`);
    if (!found || name === ".git" || source === scratch) return;
    if (isIgnored && name === "node_modules" && has(".")) sharePackages(path);
    else if (isInstalled(path)) copy.write(path, { link: source });
    else if (isIgnored && !has(VENV_MARKER) && (CACHE.test(name) || has("CACHEDIR.TAG"))) return;
    else if (found.isSymbolicLink()) copy.write(path, { link: linkInCopy(path, readlinkSync(source), copying) });
    else if (found.isDirectory()) {
      copy.makeFolder(path);
      for (const inner of readdirSync(source)) place(join(path, inner), isListed);
    } else if (found.isFile()) {
      if (leavesOut(found.mtimeMs, isIgnored)) return;
      bytes += found.size;
      if (bytes > MOST_BYTES_COPIED) throw new TooLargeToCopy();
      if (isIgnored && BUILT.test(name)) lastBuilt = Math.max(lastBuilt, found.mtimeMs);
      copy.copyFile(path, source);
    }
  }
  /** A link to each package, and for one of the workspace to its copy. */
  function sharePackages(folder: string): void {
    copy.makeFolder(folder);
    for (const name of readdirSync(join(root, folder)).filter((each) => INSTALLED.test(each))) {
      const path = join(folder, name);
      if (!existsSync(join(root, path))) continue;
      const real = realpathSync(join(root, path));
      const isInWorkspace = isInside(root, real) && !relative(root, real).split("/").includes("node_modules");
      if (name.startsWith("@")) sharePackages(path);
      else copy.write(path, { link: isInWorkspace ? join(copy.folder, relative(root, real)) : real });
    }
  }
  place("", false);
  return lastBuilt;
}

/** Where the copy of the link at `path` leads: to the copy's own files, or to the same place outside the project. */
export function linkInCopy(path: string, link: string, { root, copy }: Copying): string {
  const target = resolve(root, dirname(path), link);
  return isInside(root, target) ? join(copy.folder, relative(root, target)) : target;
}

/** The folders that Python must search first, so that an editable install does not lead back to the user's files. */
export function pythonRootsOf(files: readonly string[], copy: string): string[] {
  const roots = files
    .filter((file) => file.endsWith(".py"))
    .flatMap((file) => {
      const above = foldersAbove(file);
      const outermost = above.findLast((folder) => folder && existsSync(join(copy, folder, "__init__.py")));
      const source = above.find((folder) => basename(folder) === "src");
      return outermost === undefined ? (source ?? above.slice(0, 1)) : dirname(outermost);
    });
  return [...new Set(roots)].map((folder) => join(copy, folder));
}
