// What the reruns so far show of one test, and what to undo next to learn more. Changes are indices.
import { remembered } from "../edit/project.js";
import { MOST_IN_SMALL_EDIT, towardsLeast, towardsPass, withNeeded } from "./large-edit.js";
import type { Links } from "./links.js";
import { closed, equals, has, holds, type Trial } from "./trial.js";

export interface Search {
  /** All that may be undone. */
  readonly candidates: readonly number[];
  readonly links: Links;
  /** The changes that are proved for some test. */
  readonly culprits: ReadonlySet<number>;
}

export type Judgement =
  | { readonly state: "flaky" | "fails-without-edit" }
  | { readonly state: "proved"; readonly changes: readonly number[] }
  /** `next` is absent when no rerun can tell more. */
  | {
      readonly state: "open";
      /** Absent while the reruns say no more than the first run did. */
      readonly suspect: number | undefined;
      readonly next: readonly number[] | undefined;
      readonly isFirstTry: boolean;
    };

const FEW_LEFT = 3;

const hasFailed = ({ seen }: Trial): boolean => seen !== "passed" && seen !== "absent";
const firstHalf = (changes: readonly number[]): number[] => changes.slice(0, Math.ceil(changes.length / 2));

/** One trial undid nothing. `ranking` has the test's suspects, the likeliest first. */
export function judge(trials: readonly Trial[], ranking: readonly number[], search: Search): Judgement {
  const { candidates, links, culprits } = search;
  const passes = trials.filter(({ seen }) => seen === "passed").map(({ undone }) => undone);
  const failures = trials.filter(hasFailed).map(({ undone }) => undone);
  if (passes.some((pass) => pass.length === 0 || failures.some((failure) => equals(failure, pass))))
    return { state: "flaky" };
  const [smallest] = passes.toSorted((a, b) => a.length - b.length);
  const isTried = (undone: readonly number[]): boolean => trials.some((trial) => equals(trial.undone, undone));

  const pool = [...new Set([...ranking, ...candidates])].filter((change) => has(smallest ?? candidates, change));
  const isLarge = candidates.length > MOST_IN_SMALL_EDIT;
  // Undoing one of these alone made the test fail in another way. In a large edit, many changes break the build so.
  const involved = pool.filter((change) =>
    trials.some(
      ({ undone, seen }) =>
        (seen === "other" || (seen === "unbuilt" && !isLarge)) && equals(undone, links.needs(change)),
    ),
  );
  const open = pool.filter(
    (change) =>
      !involved.includes(change) &&
      passes.every((pass) => has(pass, change)) &&
      !trials.some(({ undone, seen }) => seen !== "passed" && holds(undone, [...involved, change])),
  );
  const without = (changes: readonly number[]): number[] =>
    pool.filter((each) => !changes.some((change) => has(links.needs(each), change)));

  if (smallest && pool.every((change) => failures.some((failure) => equals(failure, without([change]))))) {
    // A failure with even more undone may be chance, and so may a pass before any failure. Then it must be seen twice.
    const isDoubted =
      (trials[0]?.seen === "passed" || failures.some((failure) => holds(failure, smallest))) &&
      passes.filter((pass) => equals(pass, smallest)).length < 2;
    if (!isDoubted) return { state: "proved", changes: likeliestFirst(pool, links) };
    return { state: "open", suspect: pool[0], next: smallest, isFirstTry: false };
  }

  const known = pool.filter((change) => culprits.has(change));
  const suspect = ranking.find((change) => has(pool, change));
  function* guesses(): Iterable<readonly number[]> {
    if (smallest) {
      yield involved;
      if (isLarge) yield* towardsLeast(pool, without, links);
      yield [...involved, ...firstHalf(open)];
      yield* shrinking(pool.filter((change) => !involved.includes(change))).map(without);
      for (const change of pool.toReversed()) yield without([change]);
      return;
    }
    yield* [suspect === undefined ? candidates : [suspect], involved, [...involved, ...known]];
    const likely = ranking.filter((change) => has(pool, change));
    yield* isLarge ? towardsPass(likely, trials, links) : [[...involved, ...firstHalf(open)]];
    yield candidates;
  }
  const isNews = (undone: readonly number[]): boolean =>
    !isTried(undone) && (!smallest || undone.length < smallest.length);
  function firstNews(): number[] | undefined {
    for (const guess of guesses()) {
      const undone = isLarge ? withNeeded(guess, links) : closed(guess, links);
      if (isNews(undone)) return undone;
    }
    return undefined;
  }
  const isSuspectTried =
    suspect === undefined || isTried(isLarge ? withNeeded([suspect], links) : links.needs(suspect));
  if (!smallest && isSuspectTried && failures.some((failure) => equals(failure, candidates)))
    return { state: "fails-without-edit" };
  const isNarrowedDown =
    smallest && (pool.length <= FEW_LEFT || ranking.slice(0, 1).some((first) => !has(pool, first)));
  return {
    state: "open",
    suspect: isNarrowedDown ? [...involved, ...open, ...pool][0] : undefined,
    next: firstNews(),
    isFirstTry: !smallest && !isSuspectTried,
  };
}

/** The least likely half, quarter and so on. */
function shrinking(changes: readonly number[]): number[][] {
  const half = changes.slice(Math.ceil(changes.length / 2));
  return half.length < 2 ? [] : [half, ...shrinking(half)];
}

/** One that is undone only because another needs that, or that only follows a new name, is not the fault. */
function likeliestFirst(changes: readonly number[], { needs, onlyRenames }: Links): number[] {
  const isTakenAlong = (change: number): boolean =>
    changes.some((other) => has(needs(other), change) && !has(needs(change), other));
  const doubt = remembered((change: number) => Number(isTakenAlong(change)) + 2 * Number(onlyRenames(change)));
  return changes.toSorted((a, b) => doubt(a) - doubt(b));
}
