// Two names may lead to one file: by another spelling, a link, or a redirection.
import { type BigIntStats, fstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "./run.js";

const STDIN = 0;
const STDOUT = 1;

/** The path with its links resolved, as far as it exists. */
export function realPath(path: string): string {
  const full = resolve(path);
  try {
    return realpathSync.native(full);
  } catch {
    return dirname(full) === full ? full : join(realPath(dirname(full)), basename(full));
  }
}

/** The paths without those that name an earlier one again. */
export function distinctPaths(paths: readonly string[]): string[] {
  const firstNames = new Map<string, string>();
  for (const path of paths) {
    const real = realPath(path);
    if (!firstNames.has(real)) firstNames.set(real, path);
  }
  return [...firstNames.values()];
}

/** The same for all names of a file, made yet or not. Undefined for what a write cannot destroy, such as a terminal. */
function identityOf(file: string | number): string | undefined {
  let stats: BigIntStats;
  try {
    stats = typeof file === "number" ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true });
  } catch {
    return typeof file === "string" ? realPath(file) : undefined;
  }
  return stats.isFile() ? `${stats.dev} ${stats.ino}` : undefined;
}

/**
 * Throws a `UsageError` when one of `outputs`, or a redirected stdout, is one of `inputs`. An input of `-` is standard
 * input, and options that were not given are passed over.
 */
export function protectInputs(
  inputs: Iterable<string | undefined>,
  outputs: readonly (string | undefined)[] = [],
): void {
  const written = new Map<string | undefined, string>([[identityOf(STDOUT), "Stdout"]]);
  for (const output of outputs) if (output !== undefined) written.set(identityOf(output), `The output "${output}"`);
  written.delete(undefined);
  if (written.size === 0) return;
  for (const input of inputs) {
    const output = input === undefined ? undefined : written.get(identityOf(input === "-" ? STDIN : input));
    if (output !== undefined)
      throw new UsageError(
        `${output} is the same file as ${input === "-" ? "standard input" : `"${input}"`}, which this command reads. Write to another file.`,
      );
  }
}
