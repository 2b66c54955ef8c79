// A copy of the project that shares its installed dependencies, and whose links lead to its own code.
import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
} from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isInside } from "@tooling/command";
import { foldersAbove } from "../edit/project.js";

export class TooLargeToCopy extends Error {}

export const MOST_BYTES_COPIED = 2_000_000_000;
/** Ignored folders that tests make, and never read. Others say so with a `CACHEDIR.TAG`. */
const CACHE = /^(?:__pycache__|coverage|\.(?:kit|tox|nox|nyc_output|next|turbo|cache))$/;
/** The other names with a dot in `node_modules` are caches, which the copy makes for itself. */
const INSTALLED = /^(?:[^.]|\.(?:bin|pnpm|prisma)$)/;
const BUILT = /\.(?:[cm]?js|node|wasm|so|dylib)$/;

export interface Copying {
  readonly root: string;
  readonly copy: string;
  /** Paths from the root. */
  readonly ignored: readonly string[];
  readonly scratch: string;
}

/** Gives the time at which a built file was last written, or 0. */
export function copyProject(
  { root, copy, ignored, scratch }: Copying,
  leavesOut: (writtenAt: number, isIgnored: boolean) => boolean = () => false,
): number {
  const ignoredPaths = new Set(ignored.map((path) => join(root, path)));
  const inCopy = (path: string): string => join(copy, relative(root, path));
  let bytes = 0;
  let lastBuilt = 0;

  function place(path: string, isUnderIgnored: boolean): void {
    const found = lstatSync(path, { throwIfNoEntry: false });
    const name = basename(path);
    const isIgnored = isUnderIgnored || ignoredPaths.has(path);
    const has = (mark: string): boolean => !found?.isFile() && existsSync(join(path, mark));
    if (!found || name === ".git" || path === scratch) return;
    if (isIgnored && name === "node_modules" && has(".")) share(path);
    else if (has("pyvenv.cfg") || has("conda-meta")) symlinkSync(path, inCopy(path));
    else if (isIgnored && (CACHE.test(name) || has("CACHEDIR.TAG"))) return;
    else if (found.isSymbolicLink()) symlinkSync(linkTargetOf(path), inCopy(path));
    else if (found.isDirectory()) {
      mkdirSync(inCopy(path), { recursive: true });
      for (const inner of readdirSync(path)) place(join(path, inner), isIgnored);
    } else if (found.isFile()) {
      if (leavesOut(found.mtimeMs, isIgnored)) return;
      bytes += found.size;
      if (bytes > MOST_BYTES_COPIED) throw new TooLargeToCopy();
      if (isIgnored && BUILT.test(name)) lastBuilt = Math.max(lastBuilt, found.mtimeMs);
      copyFileSync(path, inCopy(path), constants.COPYFILE_FICLONE);
    }
  }
  function linkTargetOf(link: string): string {
    const target = resolve(dirname(link), readlinkSync(link));
    return isInside(root, target) ? inCopy(target) : target;
  }
  /** A link to each package, and for one of the workspace to its copy. */
  function share(folder: string): void {
    mkdirSync(inCopy(folder));
    for (const name of readdirSync(folder).filter((each) => INSTALLED.test(each))) {
      const path = join(folder, name);
      if (!existsSync(path)) continue;
      const real = realpathSync(path);
      const isOwn = isInside(root, real) && !relative(root, real).split("/").includes("node_modules");
      if (name.startsWith("@")) share(path);
      else symlinkSync(isOwn ? inCopy(real) : real, inCopy(path));
    }
  }
  place(root, false);
  const outer = foldersAbove(root).find((folder) => existsSync(`${folder}/node_modules`));
  if (outer !== undefined) symlinkSync(`${outer}/node_modules`, join(dirname(copy), "node_modules"));
  return lastBuilt;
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
