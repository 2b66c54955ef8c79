// What the reruns so far show of one test, and what to undo next to learn more. Changes are indices.
import { remembered } from "../edit/project.js";
import type { Links } from "./links.js";

/** `same` and `other` are failures: as with the whole edit, or in another way. `absent`: it did not get to run. */
export type Seen = "passed" | "same" | "other" | "absent";

export interface Trial {
  /** In rising order. */
  readonly undone: readonly number[];
  readonly seen: Seen;
}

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
      readonly suspect: number | undefined;
      readonly next: readonly number[] | undefined;
      readonly isFirstTry: boolean;
    };

const MOST_LIKELIEST = 16;

const hasFailed = ({ seen }: Trial): boolean => seen === "same" || seen === "other";
const sets = new WeakMap<readonly number[], ReadonlySet<number>>();

/** An edit may have 2,000 changes that all need each other, so no list is searched. */
function has(list: readonly number[], change: number): boolean {
  const set = sets.get(list) ?? new Set(list);
  sets.set(list, set);
  return set.has(change);
}
const holds = (all: readonly number[], some: readonly number[]): boolean => some.every((change) => has(all, change));
const equals = (a: readonly number[], b: readonly number[]): boolean => a.length === b.length && holds(a, b);
const firstHalf = (changes: readonly number[]): number[] => changes.slice(0, Math.ceil(changes.length / 2));

/** With all that must be undone with them, in rising order. */
export function closed(changes: readonly number[], links: Links): number[] {
  const all = new Set<number>();
  for (const change of changes) if (!all.has(change)) for (const needed of links.needs(change)) all.add(needed);
  return [...all].sort((a, b) => a - b);
}

/** The first trial undid nothing. `ranking` has the test's suspects, the likeliest first. */
export function judge(trials: readonly Trial[], ranking: readonly number[], search: Search): Judgement {
  const { candidates, links, culprits } = search;
  const passes = trials.filter(({ seen }) => seen === "passed").map(({ undone }) => undone);
  const failures = trials.filter(hasFailed).map(({ undone }) => undone);
  if (passes.some((pass) => pass.length === 0 || failures.some((failure) => equals(failure, pass))))
    return { state: "flaky" };
  const [smallest] = passes.toSorted((a, b) => a.length - b.length);
  const isTried = (undone: readonly number[]): boolean => trials.some((trial) => equals(trial.undone, undone));

  const pool = [...new Set([...ranking, ...candidates])].filter((change) => has(smallest ?? candidates, change));
  // Undoing one of these alone made the test fail in another way.
  const involved = pool.filter((change) =>
    trials.some(({ undone, seen }) => seen === "other" && equals(undone, links.needs(change))),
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
    // A failure with even more undone may be chance, so the pass must be seen twice.
    const isDoubted =
      failures.some((failure) => holds(failure, smallest)) &&
      passes.filter((pass) => equals(pass, smallest)).length < 2;
    if (!isDoubted) return { state: "proved", changes: likeliestFirst(pool, links) };
    return { state: "open", suspect: pool[0], next: smallest, isFirstTry: false };
  }

  const known = pool.filter((change) => culprits.has(change));
  const suspect = ranking.find((change) => has(pool, change));
  const guesses = smallest
    ? [
        involved,
        [...involved, ...firstHalf(open)],
        ...shrinking(pool.filter((change) => !involved.includes(change))).map(without),
        ...pool.toReversed().map((change) => without([change])),
      ]
    : [
        suspect === undefined ? candidates : [suspect],
        involved,
        [...involved, ...known],
        ...likeliest(open, trials).map((likely) => [...involved, ...likely]),
        [...involved, ...firstHalf(open)],
        candidates,
      ];
  const isNews = (undone: readonly number[]): boolean =>
    !isTried(undone) && (!smallest || undone.length < smallest.length);
  const guess = guesses.find((each) => isNews(closed(each, links)));
  const next = guess && closed(guess, links);
  if (
    !smallest &&
    failures.some((failure) => equals(failure, candidates)) &&
    (suspect === undefined || isTried(links.needs(suspect)))
  )
    return { state: "fails-without-edit" };
  const likely = [
    ...involved,
    ...open.filter((change) => smallest || has(ranking, change)),
    ...(smallest ? pool : ranking),
  ];
  return {
    state: "open",
    suspect: likely[0],
    next,
    isFirstTry: !smallest && suspect !== undefined && !isTried(links.needs(suspect)),
  };
}

/** Twice as many with each rerun, while that is less than half. The more is undone, the likelier it no longer builds. */
function likeliest(open: readonly number[], trials: readonly Trial[]): (readonly number[])[] {
  const count = 2 ** (trials.length - 1);
  return count <= MOST_LIKELIEST && 2 * count < open.length ? [open.slice(0, count)] : [];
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
