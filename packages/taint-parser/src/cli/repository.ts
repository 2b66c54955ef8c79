import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { isInside, realPath } from "@tooling/command";

/** The nearest folder at or above `folder` that has a `.git`. Without one, the current folder stands in, if it holds it. */
export function repositoryOf(folder: string): string {
  const real = realPath(folder);
  for (let at = real; at !== dirname(at); at = dirname(at)) if (existsSync(join(at, ".git"))) return at;
  return isInside(process.cwd(), real) ? process.cwd() : real;
}

/** Empty for the root itself. */
export function pathInRepository(folder: string): string {
  return relative(repositoryOf(folder), realPath(folder)).replaceAll(sep, "/");
}
