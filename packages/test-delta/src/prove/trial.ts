// A rerun as one test saw it, and the sets of changes that reruns undo. Changes are indices.
import type { Links } from "./links.js";

/**
 * `same` and `other` are failures: as with the whole edit, or in another way. `unbuilt` is one of its file or package,
 * before the test began. `absent`: it did not get to run, and nothing says why.
 */
export type Seen = "passed" | "same" | "other" | "unbuilt" | "absent";

export interface Trial {
  /** In rising order. */
  readonly undone: readonly number[];
  readonly seen: Seen;
}

const sets = new WeakMap<readonly number[], ReadonlySet<number>>();

/** An edit may have 2,000 changes that all need each other, so no list is searched. */
export function has(list: readonly number[], change: number): boolean {
  const set = sets.get(list) ?? new Set(list);
  sets.set(list, set);
  return set.has(change);
}

export function holds(all: readonly number[], some: readonly number[]): boolean {
  return some.every((change) => has(all, change));
}

export function equals(a: readonly number[], b: readonly number[]): boolean {
  return a.length === b.length && holds(a, b);
}

/** With all that must be undone with them, in rising order. */
export function closed(changes: readonly number[], links: Links): number[] {
  const all = new Set<number>();
  for (const change of changes) if (!all.has(change)) for (const needed of links.needs(change)) all.add(needed);
  return [...all].sort((a, b) => a - b);
}
