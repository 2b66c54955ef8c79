// Puts the changes in order for each failing test, by what it ran where that is known, and else by names.

import type { Coverage } from "../cover/coverage.js";
import { matchesOf } from "../cover/rank-by-coverage.js";
import type { Cause } from "../group/group-failures.js";
import type { Basis } from "./change.js";
import type { Described } from "./describe-change.js";
import type { Suspicion } from "./suspects.js";

export interface Suspects {
  readonly changes: readonly number[];
  readonly basis: Basis;
}

interface Evidence {
  readonly changes: readonly Described[];
  readonly suspicions: ReadonlyMap<string, Suspicion>;
  readonly makingTests: ReadonlySet<number>;
  readonly coverage: Coverage | undefined;
}

interface Scores {
  readonly byNames: readonly number[];
  /** 0 for a change that the test did not run. Absent where it is not known to have run any. */
  readonly byCoverage?: readonly number[];
}

/** A test leaves its cause when it points this many times as strongly at another change. */
const DISSENT = 3;
/** A score within this share of the best ties with it. */
const TIE = 0.97;
const MOST_TIED = 3;
/** Frames and names multiply a score of coverage by one, plus this much of their own score's root. */
const NAMES_BESIDE_COVERAGE = 0.5;
/** A name score below this says no more than that the file is imported. */
const LEAST_SIGN = 0.02;
const PROSE =
  /\.(?:md|mdx|markdown|rst|adoc)$|(?:^|\/)(?:README|CHANGE(?:LOG|S)|HISTORY|NEWS|AUTHORS|LICEN[CS]E)(?:\.txt)?$/i;

function scorerOf({ changes, suspicions, makingTests, coverage }: Evidence): (id: string) => Scores {
  const matches = coverage && matchesOf(coverage, changes);
  /** A new test that fails points at the new code that it runs, and at itself only if there is none. */
  const pastTests = (scores: readonly number[], least: number): number[] => {
    const hasOther = scores.some((score, at) => score > least && !makingTests.has(at));
    return scores.map((score, at) => (hasOther && makingTests.has(at) ? 0 : score));
  };
  return (id) => {
    const { scores = [], file } = suspicions.get(id) ?? {};
    const isProse = ({ change }: Described): boolean => PROSE.test(change.file) && change.file !== file;
    const names = changes.map((change, at) => (isProse(change) ? 0 : (scores[at] ?? 0)));
    const footprint = coverage?.failing.get(id);
    const ran =
      footprint &&
      matches?.(footprint).map((match, at) =>
        changes[at]?.isInert ? 0 : match * (1 + NAMES_BESIDE_COVERAGE * Math.sqrt(names[at] as number)),
      );
    return { byNames: pastTests(names, LEAST_SIGN), ...(ran?.some(Boolean) && { byCoverage: pastTests(ran, 0) }) };
  };
}

/** Each test has one vote, which it splits among the changes by their scores. */
function sharesOf(votes: readonly (readonly number[])[], count: number): number[] {
  const shares = new Array<number>(count).fill(0);
  for (const scores of votes) {
    const total = scores.reduce((sum, score) => sum + score, 0);
    for (const [at, score] of scores.entries()) if (score > 0) shares[at] = (shares[at] as number) + score / total;
  }
  return shares;
}

function inOrder(scores: readonly number[]): number[] {
  return [...scores.keys()].filter((at) => scores[at]).sort((a, b) => (scores[b] as number) - (scores[a] as number));
}

export function rankChanges(
  causes: readonly Cause[],
  evidence: Evidence,
): { rankings: Map<string, number[]>; suspects: Map<string, Suspects> } {
  const scoresOf = scorerOf(evidence);
  const count = evidence.changes.length;
  const rankings = new Map<string, number[]>();
  const suspects = new Map<string, Suspects>();
  for (const { members } of causes) {
    const tests = members.map(({ test }) => ({ id: test.id, ...scoresOf(test.id) }));
    const byNames = sharesOf(
      tests.map((each) => each.byNames),
      count,
    );
    const byCoverage = sharesOf(
      tests.flatMap((each) => (each.byCoverage ? [each.byCoverage] : [])),
      count,
    );
    const basis: Basis = byCoverage.some(Boolean) ? "coverage" : "names";
    const ofCause = basis === "coverage" ? byCoverage : byNames;
    const [causeOrder, nameOrder] = [inOrder(ofCause), inOrder(byNames)];
    for (const test of tests) {
      const own = basis === "coverage" ? (test.byCoverage ?? ofCause) : test.byNames;
      const dissents = Math.max(...own) > DISSENT * (own[causeOrder[0] ?? 0] ?? 0);
      const [scores, order] = dissents ? [own, inOrder(own)] : [ofCause, causeOrder];
      // What it never ran is not ruled out: a table that is built on import has no lines in any test.
      rankings.set(
        test.id,
        basis === "names" && !dissents ? order : [...new Set([...order, ...causeOrder, ...nameOrder])],
      );
      const best = scores[order[0] ?? 0] ?? 0;
      const tied = order.slice(0, MOST_TIED + 1).filter((at) => (scores[at] as number) >= TIE * best);
      suspects.set(test.id, { changes: tied.length > MOST_TIED ? [] : tied, basis });
    }
  }
  return { rankings, suspects };
}
