// Paths as another machine or an `#include` wrote them, matched to the program's own by their tails.
import { memo } from "../memo.js";

function tailsOf(path: string): string[] {
  const segments = path.split(/[\\/]/).filter((segment) => !/^\.{0,2}$/.test(segment));
  return segments.map((_, from) => segments.slice(from).join("/"));
}

/** Gives the files that share the longest tail with a path: none, one, or several that share as much. */
export function createPathMatcher(files: Iterable<string>): (path: string) => readonly string[] {
  const byTail = new Map<string, string[]>();
  for (const file of files) for (const tail of tailsOf(file)) memo(byTail, tail, (): string[] => []).push(file);
  return (path) => byTail.get(tailsOf(path).find((tail) => byTail.has(tail)) ?? "") ?? [];
}
