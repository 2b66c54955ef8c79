// What to undo next in a large edit. Half of one seldom builds, so these sets are small, or whole files.
import type { Links } from "./links.js";
import { closed, equals, has, holds, type Trial } from "./trial.js";

/** Up to this many changes, halving is quicker. */
export const MOST_IN_SMALL_EDIT = 32;
const FIRST_STRETCHES = [1, 2, 4, 8, 16];
const LATER_STRETCHES = [32, 64];
const MOST_TAKEN_ALONG = 8;
const FILES_TRIED = 4;

type Guesses = Iterable<readonly number[]>;

/** Shared names can link a change to much of a large edit, which it does not need. */
export function withNeeded(changes: readonly number[], links: Links): number[] {
  const all = closed(changes, links);
  return all.length <= 2 * changes.length + MOST_TAKEN_ALONG ? all : closed(changes, { ...links, needs: links.alone });
}

/** Of these changes, those of each file. The files keep their order. */
function byFile(changes: readonly number[], { inFileOf }: Links): number[][] {
  return [...new Set(changes.map(inFileOf))].map((all) => changes.filter((change) => has(all, change)));
}

/** Ever longer stretches from the start of the ranking, since a bug may lie in several changes. */
export function* towardsPass(ranking: readonly number[], trials: readonly Trial[], links: Links): Guesses {
  const wasUnbuilt = (changes: readonly number[]): boolean => {
    const undone = withNeeded(changes, links);
    return trials.some(
      (trial) => (trial.seen === "unbuilt" || trial.seen === "absent") && equals(trial.undone, undone),
    );
  };
  const isCleared = (change: number): boolean =>
    trials.some(({ undone, seen }) => seen === "same" && has(undone, change));
  const stretchOf = (length: number): number[] => ranking.slice(0, length).filter((change) => !wasUnbuilt([change]));
  const wasTried = (changes: readonly number[]): boolean => trials.some(({ undone }) => holds(undone, changes));

  for (const length of FIRST_STRETCHES) {
    const stretch = stretchOf(length);
    yield stretch;
    if (wasUnbuilt(stretch)) for (const change of stretch) if (!isCleared(change)) yield [change];
  }
  const files = byFile(ranking, links).slice(0, FILES_TRIED);
  yield* files.map((changes) => changes.slice(0, FIRST_STRETCHES.at(-1)));
  yield* files.map(([change = 0]) => links.inFileOf(change));
  yield* LATER_STRETCHES.map(stretchOf).filter((stretch) => !wasTried(stretch));
}

/** Parts of `passing`, which has the likeliest first. `without` gives what is left when some are kept as they are. */
export function* towardsLeast(
  passing: readonly number[],
  without: (changes: readonly number[]) => number[],
  links: Links,
): Guesses {
  const files = byFile(passing, links);
  yield* FIRST_STRETCHES.filter((length) => 2 * length < passing.length).map((length) => passing.slice(0, length));
  if (files.length > 1) yield* files.slice(0, FILES_TRIED);
  if (files.length > 1) for (const file of files.toReversed()) yield without(file);
  // Changes that need each other tend to be neighbours.
  const inPlace = passing.toSorted((a, b) => a - b);
  for (let length = Math.ceil(passing.length / 2); length > 2; length = Math.ceil(length / 2))
    for (let from = 0; from < inPlace.length; from += length) yield without(inPlace.slice(from, from + length));
}
