import { ok, type Result } from "@kit/core";
import { type LogCode, refuse } from "../codes.js";
import type { Log } from "../schema.js";
import { caseRate, momentsOf } from "./case-rate.js";
import type { Comparison } from "./comparison.js";
import { type Key, labelOf } from "./dimensions.js";
import { type Evidence, gatherEvidence } from "./evidence.js";
import { ANYTIME, FIXED, type Intervals } from "./intervals.js";
import { ALPHA, alphaAmong, casesToSettle } from "./paired.js";
import { type Metric, type Rate, rateOf } from "./rates.js";
import { type SharedCase, sharedCases } from "./shared-cases.js";
import { criticalT } from "./student.js";
import { verdictInWords } from "./verdict-in-words.js";

/** Such as `{ algo: "strict" }` or `{ model: "qwen2.5:7b" }`. */
export type Variant = Key;

export interface CompareOptions {
  readonly a: Variant;
  readonly b: Variant;
  /** Default `accuracy`. */
  readonly metric?: Metric;
  /** How many variants the better of the two was picked from. More widen the interval. Default 2. */
  readonly among?: number;
}

type Figures = Pick<
  Comparison,
  "a" | "b" | "difference" | "cases" | "paired" | "casesNeeded" | "verdictIfPendingWrong"
>;

/**
 * Compares two variants on the cases that both ran. With five or more, it is paired by case.
 * A case weighs the same on both sides, so running the easy ones more often is no advantage.
 */
export function compareVariants(logs: Iterable<Log>, options: CompareOptions): Result<Comparison, LogCode> {
  const gathered = gatherEvidence();
  for (const log of logs) gathered.add(log);
  return compareIn(gathered.evidence(), options);
}

export function compareIn(
  { groups, withoutOddLabels, stopEarly }: Evidence,
  { a, b, metric = "accuracy", among = 2 }: CompareOptions,
): Result<Comparison, LogCode> {
  const shared = sharedCases(groups, a, b);
  if (!shared.ok) return shared;
  const { cases, logsLeftOut, lackingInB } = shared.value;
  const alpha = alphaAmong(among);
  const figuresOf = (some: readonly SharedCase[]): Figures | undefined =>
    stopEarly
      ? byCase(some, metric, alpha, ANYTIME)
      : (byCase(some, metric, alpha, FIXED) ?? byLog(some, metric, alpha));
  const figures = figuresOf(cases);
  if (!figures) return refuse("no-shared-cases", `${labelOf(a)} and ${labelOf(b)} have no judged case in common.`);

  const strata = cases.flatMap((each) => [...each.a, ...each.b]);
  const rest = withoutOddLabels && sharedCases(withoutOddLabels, a, b);
  const ofRest = rest?.ok ? figuresOf(rest.value.cases) : undefined;
  const comparison: Omit<Comparison, "text"> = {
    verdict: verdictOf(figures.difference),
    ...figures,
    logsLeftOut,
    lackingInB,
    ...(rest && { verdictWithoutOddLabels: ofRest ? verdictOf(ofRest.difference) : "too close to call" }),
    ...(stopEarly && { anytimeValid: true, casesNotReached: Math.max(0, stopEarly.cases - cases.length) }),
  };
  const text = verdictInWords(comparison, {
    names: { a: labelOf(a), b: labelOf(b) },
    metric,
    among,
    casesWithoutRate: figures.paired ? cases.length - figures.cases : 0,
    pending: strata.reduce((sum, { counts }) => sum + counts.pending, 0),
    failed: {
      a: cases.flatMap((each) => each.a).reduce((sum, { errors }) => sum + errors, 0),
      b: cases.flatMap((each) => each.b).reduce((sum, { errors }) => sum + errors, 0),
    },
  });
  return ok({ ...comparison, text });
}

export function verdictOf({ interval: [low, high] }: Rate): Comparison["verdict"] {
  return low > 0 ? "a" : high < 0 ? "b" : "too close to call";
}

function byCase(
  cases: readonly SharedCase[],
  metric: Metric,
  alpha: number,
  intervals: Intervals,
): Figures | undefined {
  const ratesOf = (isPendingWrong: boolean): { a: number; b: number }[] =>
    cases.flatMap((each) => {
      const [a, b] = [caseRate(metric, each.a, isPendingWrong), caseRate(metric, each.b, isPendingWrong)];
      return a === undefined || b === undefined ? [] : { a, b };
    });
  const rates = ratesOf(false);
  if (rates.length < intervals.fewestCases) return undefined;
  const differences = rates.map(({ a, b }) => a - b);
  const difference = intervals.ofDifference(differences, alpha);
  const casesNeeded =
    verdictOf(difference) === "too close to call" && intervals === FIXED
      ? casesToSettle(differences, alpha)
      : undefined;
  return {
    a: intervals.ofRate(rates.map(({ a }) => a)),
    b: intervals.ofRate(rates.map(({ b }) => b)),
    difference,
    cases: rates.length,
    paired: true,
    ...(casesNeeded && { casesNeeded }),
    verdictIfPendingWrong: verdictOf(
      intervals.ofDifference(
        ratesOf(true).map(({ a, b }) => a - b),
        alpha,
      ),
    ),
  };
}

/** Newcombe's interval for a difference, from the two rates' own. */
function byLog(cases: readonly SharedCase[], metric: Metric, alpha: number): Figures | undefined {
  const [a, b] = (["a", "b"] as const).map((side) =>
    rateOf(metric, cases.flatMap((each) => each[side]).map(momentsOf)),
  );
  if (!a || !b) return undefined;
  const value = a.value - b.value;
  const widening = alpha === ALPHA ? 1 : criticalT(alpha) / criticalT(ALPHA);
  const low = value - widening * Math.hypot(a.value - a.interval[0], b.interval[1] - b.value);
  const high = value + widening * Math.hypot(a.interval[1] - a.value, b.value - b.interval[0]);
  return { a, b, difference: { value, interval: [low, high] }, cases: cases.length, paired: false };
}
