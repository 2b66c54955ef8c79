import { realpathSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/**
 * The real path of a file under `root`, or undefined for one outside it. Throws when a file inside is missing;
 * whether one outside exists is not told.
 */
export function resolveInside(root: string, file: string): string | undefined {
  const realRoot = realpathSync(root);
  const path = resolve(realRoot, file);
  if (!isInside(realRoot, path) && !isInside(resolve(root), path)) return undefined;
  const real = realpathSync(path);
  return isInside(realRoot, real) ? real : undefined;
}
