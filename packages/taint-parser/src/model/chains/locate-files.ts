// Flows made on another machine name files as that machine did.
import { type Diagnostic, quote } from "@kit/core";
import { memo } from "../../memo.js";
import { createPathMatcher } from "../../program/paths.js";
import type { Sources } from "../../program/sources.js";

const MOST_LISTED = 5;

export interface FileLocator {
  /** The path itself when it can be read, or else the one file that shares the longest tail with it. */
  locate<T extends { readonly file: string }>(named: T): T;
  /** One for each path that had to be matched. */
  readonly diagnostics: readonly Diagnostic[];
}

export function createFileLocator(sources: Sources, files: readonly string[]): FileLocator {
  const match = createPathMatcher(files.filter((file) => sources(file) !== undefined));
  const diagnostics: Diagnostic[] = [];
  function find(path: string): string {
    if (sources(path) !== undefined) return path;
    const [only, ...others] = match(path);
    if (only === undefined) return path;
    if (others.length === 0) {
      const message = `The flows name ${quote(path, 200)}, which is not here. This file's path has the longest suffix in common with it, and was used.`;
      diagnostics.push({ code: "path-matched", severity: "warning", message, file: only });
      return only;
    }
    const listed = [only, ...others].slice(0, MOST_LISTED).map((file) => quote(file, 200));
    const message = `The flows name ${quote(path, 200)}, which is not here. ${others.length + 1} files have the same suffix in common with it, so none was used: ${listed.join(", ")}.`;
    diagnostics.push({ code: "path-ambiguous", severity: "warning", message });
    return path;
  }
  const known = new Map<string, string>();
  return { locate: (named) => ({ ...named, file: memo(known, named.file, () => find(named.file)) }), diagnostics };
}
