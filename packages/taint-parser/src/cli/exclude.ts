// The paths that `--exclude` leaves out.
import { isAbsolute, posix, relative, resolve, sep } from "node:path";
import type { Diagnostic } from "@kit/core";
import picomatch from "picomatch";

export interface Exclusion {
  readonly kept: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * A glob with no slash matches a name at any depth. Any other starts at the scanned folder or at the current one.
 * A folder stands for all that is in it.
 */
function matcherOf(written: string, root: string): (file: string) => boolean {
  const slashed = written.replaceAll(sep, "/").replace(/(?<=.)\/$/, "");
  const isName = !slashed.includes("/");
  const glob = isName ? `**/${slashed}` : posix.normalize(slashed);
  const isMatch = picomatch([glob, `${glob}/**`], { dot: true, nonegate: true });
  // `**` would match the folders that lead to the scanned one, too.
  const starts = glob.startsWith("**")
    ? [""]
    : (isAbsolute(written) ? [resolve(root)] : ["", relative(".", root)]).map((start) => start.replaceAll(sep, "/"));
  return (file) => starts.some((start) => isMatch(posix.join(start, file)));
}

/** `files` are paths from `root`. */
export function exclude(files: readonly string[], globs: readonly string[], root: string): Exclusion {
  const matched = globs.map((glob) => ({ glob, files: files.filter(matcherOf(glob, root)) }));
  const excluded = new Set(matched.flatMap((each) => each.files));
  return {
    kept: files.filter((file) => !excluded.has(file)),
    diagnostics: matched
      .filter((each) => each.files.length === 0)
      .map(({ glob }) => ({
        code: "unused-exclude",
        severity: "warning",
        message: `--exclude ${glob} matches no file. Correct it, or remove it.`,
      })),
  };
}
