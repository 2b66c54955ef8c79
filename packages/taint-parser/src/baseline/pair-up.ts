import { groupBy } from "../group-by.js";

/** What is left of both sides once the pairs are taken out. */
export interface Unpaired<T> {
  readonly old: readonly T[];
  readonly now: readonly T[];
}

/** Two things are the same if they have one key, and `fits` says so too. With no key, a thing is passed over. */
export interface Matcher<T> {
  keyOf(thing: T, side: keyof Unpaired<T>): string | undefined;
  fits?(old: T, now: T): boolean;
}

/** Pairs each of `now` with one of `old` at most, by the first matcher that has one left for it. */
export function pairUp<T>({ old, now }: Unpaired<T>, matchers: readonly Matcher<T>[]): Map<T, T> {
  const pairs = new Map<T, T>();
  const free = new Set(old);
  for (const { keyOf, fits = (): boolean => true } of matchers) {
    const byKey = groupBy(free, (each) => keyOf(each, "old"));
    for (const each of now.filter((thing) => !pairs.has(thing))) {
      const key = keyOf(each, "now");
      const candidates = (key !== undefined && byKey.get(key)) || [];
      const at = candidates.findIndex((candidate) => fits(candidate, each));
      for (const partner of at < 0 ? [] : candidates.splice(at, 1)) {
        pairs.set(each, partner);
        free.delete(partner);
      }
    }
  }
  return pairs;
}
