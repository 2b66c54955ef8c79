// Which files are compiled together, and so see each other's `static` functions and macros.
import { memo } from "../memo.js";
import { createPathMatcher } from "./paths.js";
import type { SourceFile } from "./sources.js";

const INCLUDE = /^[ \t\ufeff]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm;

export function includedPaths(text: string): string[] {
  return [...text.matchAll(INCLUDE)].map(([, path = ""]) => path);
}

export interface Includes {
  isIncluded(file: string): boolean;
  /** Whether one includes the other, or a third includes both, at any depth. */
  areTogether(a: string, b: string): boolean;
}

/** There is no include path, so an `#include` stands for every file that it may name. */
export function readIncludes(files: readonly SourceFile[]): Includes {
  const match = createPathMatcher(files.map(({ file }) => file));
  const includers = new Map<string, string[]>();
  for (const { file, text } of files)
    for (const included of includedPaths(text).flatMap(match)) memo(includers, included, (): string[] => []).push(file);

  const known = new Map<string, Set<string>>();
  /** The file, and all that include it. */
  const unitsOf = (file: string): Set<string> =>
    memo(known, file, () => {
      const units = new Set([file]);
      for (const unit of units) for (const includer of includers.get(unit) ?? []) units.add(includer);
      return units;
    });
  return {
    isIncluded: (file) => includers.has(file),
    areTogether(a, b): boolean {
      const [fewer, more] = [unitsOf(a), unitsOf(b)].sort((x, y) => x.size - y.size) as [Set<string>, Set<string>];
      for (const unit of fewer) if (more.has(unit)) return true;
      return false;
    },
  };
}
