// Chooses the reruns. Each holds all the failing tests, so one rerun answers for many.
import { remembered } from "../edit/project.js";
import { type Judgement, judge, type Search } from "./judge.js";
import { closed, type Seen, type Trial } from "./trial.js";

export interface Searched {
  readonly judgements: ReadonlyMap<string, Judgement>;
  /** With the first, which undid nothing. */
  readonly runs: number;
  /** The tests that may have failed before the edit. A run is left over to find that out, if the limit allows. */
  readonly perhapsOld: readonly string[];
}

/** A rerun that only repeats a pass is made while there were fewer than this. */
export const FEW_RUNS = 8;
/** A test that failed this often does not just need a few tries. */
const STEADY_FAILURES = 3;

/** A rerun that came before the one that undid nothing. */
export interface Opening {
  readonly undone: readonly number[];
  readonly seenOf: (id: string) => Seen;
}

const WHOLE_EDIT: Trial = { undone: [], seen: "same" };

/** What a search would undo first. Where that comes first of all, the failure after it shows that a pass was no chance. */
export function firstGuess(
  rankings: ReadonlyMap<string, readonly number[]>,
  given: Omit<Search, "culprits">,
): readonly number[] | undefined {
  const search = { ...given, culprits: new Set<number>() };
  const judged = remembered((ranking: readonly number[]) => judge([WHOLE_EDIT], ranking, search));
  return mostWanted(new Map([...rankings].map(([id, ranking]) => [id, judged(ranking)])));
}

/** `rankings` has the tests that failed in a first rerun with nothing undone. Those that are not `isOld` came with the edit. */
export async function searchChanges(
  rankings: ReadonlyMap<string, readonly number[]>,
  given: Omit<Search, "culprits">,
  maxRuns: number,
  rerun: (undone: readonly number[]) => Promise<((id: string) => Seen) | undefined>,
  { isOld = () => true, opening }: { isOld?: (id: string) => boolean; opening?: Opening } = {},
): Promise<Searched> {
  const soFar = (id: string): Trial[] =>
    opening ? [{ undone: opening.undone, seen: opening.seenOf(id) }, WHOLE_EDIT] : [WHOLE_EDIT];
  const trials = new Map([...rankings.keys()].map((id) => [id, soFar(id)]));
  const culprits = new Set<number>();
  const checks = new Set<string>();

  function judgeAll(): Map<string, Judgement> {
    const known = new Map<string, Judgement>();
    return new Map(
      [...trials].map(([id, own]) => {
        const ranking = rankings.get(id) ?? [];
        const key = `${own.map(({ seen }) => seen)} ${ranking}`;
        if (!known.has(key)) known.set(key, judge(own, ranking, { ...given, culprits }));
        return [id, known.get(key) as Judgement];
      }),
    );
  }
  /** A proof rests on one pass and one failure. What is left of the runs makes sure that they were no chance. */
  function nextCheck(judgements: ReadonlyMap<string, Judgement>, runs: number): readonly number[] | undefined {
    const proved = [...trials]
      .filter(([id]) => judgements.get(id)?.state === "proved")
      .map(([, own]) => own.map(({ seen }) => seen === "passed"));
    const wanted = [
      proved.some(
        (passes) => passes.indexOf(true) < STEADY_FAILURES && !passes.includes(false, passes.indexOf(true)),
      ) && [],
      runs < FEW_RUNS &&
        proved.some((passes) => passes.filter(Boolean).length === 1) &&
        closed([...culprits], given.links),
    ];
    const check = wanted.find((undone) => undone && !checks.has(String(undone))) || undefined;
    checks.add(String(check));
    return check;
  }

  for (let runs = opening ? 2 : 1; ; runs++) {
    for (const judgement of judgeAll().values())
      if (judgement.state === "proved") for (const change of judgement.changes) culprits.add(change);
    const judgements = judgeAll();
    // What nothing has moved may have failed before, too.
    const perhapsOld = [...trials]
      .filter(([id, own]) => {
        const isUnmoved = runs > 2 && culprits.size > 0 && own.every(({ seen }) => seen === "same");
        return isOld(id) && (judgements.get(id)?.state === "fails-without-edit" || isUnmoved);
      })
      .map(([id]) => id);
    const isLimit = runs >= maxRuns - (perhapsOld.length > 0 ? 1 : 0);
    const undone = isLimit ? undefined : (mostWanted(judgements) ?? nextCheck(judgements, runs));
    if (!undone) return { judgements, runs, perhapsOld };
    const seenOf = await rerun(undone);
    if (!seenOf) return { judgements, runs, perhapsOld: [] };
    for (const [id, own] of trials) own.push({ undone, seen: seenOf(id) });
  }
}

/** The suspects come first, and then what the most tests wait for. */
function mostWanted(judgements: ReadonlyMap<string, Judgement>): readonly number[] | undefined {
  const wishes = new Map<string, { undone: readonly number[]; votes: number }>();
  for (const judgement of judgements.values()) {
    if (judgement.state !== "open" || !judgement.next) continue;
    const key = String(judgement.next);
    wishes.set(key, {
      undone: judgement.next,
      votes: (wishes.get(key)?.votes ?? 0) + (judgement.isFirstTry ? judgements.size : 1),
    });
  }
  return [...wishes.values()].sort((a, b) => b.votes - a.votes)[0]?.undone;
}
