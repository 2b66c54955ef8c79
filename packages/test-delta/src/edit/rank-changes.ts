// Puts the changes in order for each failing test, by what it ran where that is known, and else by names.

import type { Coverage } from "../cover/coverage.js";
import { type Match, matchesOf } from "../cover/match-coverage.js";
import type { Cause } from "../group/group-failures.js";
import type { TestCase } from "../test-run.js";
import type { Basis } from "./change.js";
import type { Described } from "./describe-change.js";
import { type Echo, echoesAmong, type Rarity } from "./likeness.js";
import type { Project } from "./project.js";
import { substanceOf } from "./substance.js";
import type { Suspicion } from "./suspects.js";

export interface Suspects {
  readonly changes: readonly number[];
  readonly basis: Basis;
}

interface Evidence {
  readonly changes: readonly Described[];
  readonly project: Project;
  readonly rarity: Rarity;
  readonly suspicions: ReadonlyMap<string, Suspicion>;
  readonly makingTests: ReadonlySet<number>;
  readonly coverage?: Coverage;
}

interface Scores {
  readonly byNames: readonly number[];
  /** Both are absent for a test whose coverage is not known. */
  readonly byCoverage?: readonly number[];
  readonly ran?: ReadonlySet<number>;
}

/** A test leaves its cause when it points this many times as strongly at another change. */
const DISSENT = 3;
/** A score within this share of the best ties with it. */
const TIE: Readonly<Record<Basis, number>> = { coverage: 0.8, names: 0.97 };
const MOST_TIED = 3;
/** Changes that together have less than this share of all scores are more often wrong than right, and are not named. */
const LEAST_SHARE: Readonly<Record<Basis, number>> = { coverage: 0.35, names: 0 };
/** With coverage, a score is a product of powers. These and those of substance.ts were fitted to real regressions. */
const POWER = { match: 1.5, names: 1.3, echoOfTitles: 3, echoInRemoved: 2.5 } as const;
/** A name score below this says no more than that the file is imported. */
const LEAST_SIGN = 0.02;
const PROSE =
  /\.(?:md|mdx|markdown|rst|adoc)$|(?:^|\/)(?:README|CHANGE(?:LOG|S)|HISTORY|NEWS|AUTHORS|LICEN[CS]E)(?:\.txt)?$/i;

function weigherOf(
  coverage: Coverage,
  { changes, project, rarity, suspicions }: Evidence,
): (test: TestCase, names: readonly number[]) => Match | undefined {
  const matches = matchesOf(coverage, changes);
  const substance = substanceOf(changes);
  const echoesOf = echoesAmong(rarity, changes, project);
  return (test, names) => {
    const [footprint, placed] = [coverage.failing.get(test.id), suspicions.get(test.id)];
    if (!footprint || !placed) return undefined;
    const echoes = echoesOf(test, placed);
    const { scores, ran } = matches(footprint);
    const weighed = scores.map((match, at) => {
      const { ofTitles, inRemoved } = echoes[at] as Echo;
      return changes[at]?.isInert || !(ran.has(at) || names[at])
        ? 0
        : match ** POWER.match *
            (LEAST_SIGN + (names[at] as number)) ** POWER.names *
            Math.exp(POWER.echoOfTitles * ofTitles + POWER.echoInRemoved * inRemoved) *
            (substance[at] as number);
    });
    return { scores: weighed, ran };
  };
}

function scorerOf(evidence: Evidence): (test: TestCase) => Scores {
  const { changes, suspicions, makingTests, coverage } = evidence;
  const weigh = coverage && weigherOf(coverage, evidence);
  /** A new test that fails points at the new code that it runs, and at itself only if there is none. */
  const pastTests = (scores: readonly number[], least: number): number[] => {
    const hasOther = scores.some((score, at) => score > least && !makingTests.has(at));
    return scores.map((score, at) => (hasOther && makingTests.has(at) ? 0 : score));
  };
  return (test) => {
    const { scores = [], file } = suspicions.get(test.id) ?? {};
    const isProse = ({ change }: Described): boolean => PROSE.test(change.file) && change.file !== file;
    const names = changes.map((change, at) => (isProse(change) ? 0 : (scores[at] ?? 0)));
    const match = weigh?.(test, names);
    return {
      byNames: pastTests(names, LEAST_SIGN),
      ...(match?.scores.some(Boolean) && { byCoverage: pastTests(match.scores, 0), ran: match.ran }),
    };
  };
}

const sumOf = (scores: readonly number[]): number => scores.reduce((sum, score) => sum + score, 0);

/** Each test has one vote, which it splits among the changes by their scores. */
function sharesOf(votes: readonly (readonly number[])[], count: number): number[] {
  const shares = new Array<number>(count).fill(0);
  for (const scores of votes) {
    const total = sumOf(scores);
    for (const [at, score] of scores.entries()) if (score > 0) shares[at] = (shares[at] as number) + score / total;
  }
  return shares;
}

function inOrder(scores: readonly number[]): number[] {
  return [...scores.keys()].filter((at) => scores[at]).sort((a, b) => (scores[b] as number) - (scores[a] as number));
}

/** A wrong suspect costs more than none. */
function worthNaming(scores: readonly number[], order: readonly number[], basis: Basis): number[] {
  const scoreOf = (at: number): number => scores[at] as number;
  const tied = order.slice(0, MOST_TIED + 1).filter((at) => scoreOf(at) >= TIE[basis] * scoreOf(order[0] as number));
  return tied.length <= MOST_TIED && sumOf(tied.map(scoreOf)) >= LEAST_SHARE[basis] * sumOf(scores) ? tied : [];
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
    const tests = members.map(({ test }) => ({ id: test.id, ...scoresOf(test) }));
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
    // What a test never ran is not ruled out.
    const rankingOf = (first: readonly number[]): number[] => [...new Set([...first, ...causeOrder, ...nameOrder])];
    const causeRanking = rankingOf([]);
    const ranInCause = new Set(tests.flatMap(({ ran = [] }) => [...ran]));
    for (const test of tests) {
      const own = basis === "coverage" ? (test.byCoverage ?? ofCause) : test.byNames;
      const dissents = Math.max(...own) > DISSENT * (own[causeOrder[0] ?? 0] ?? 0);
      const [scores, order] = dissents ? [own, inOrder(own)] : [ofCause, causeOrder];
      rankings.set(test.id, dissents ? rankingOf(order) : causeRanking);
      const changes = worthNaming(scores, order, basis);
      suspects.set(test.id, { changes, basis: ranInCause.has(changes[0] ?? -1) ? "coverage" : "names" });
    }
  }
  return { rankings, suspects };
}
