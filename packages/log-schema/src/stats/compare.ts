import { ok, type Result } from "@kit/core";
import { type LogCode, refuse } from "../codes.js";
import type { Log } from "../schema.js";
import { type Metric, type Rate, rateOf } from "./rates.js";
import { CASE_DIMENSIONS, type Group, type Key, regroup, summarizeLogs } from "./summarize.js";

/** Such as `{ algo: "strict" }`. */
export type Variant = Omit<Key, "field">;

export interface Comparison {
  readonly verdict: "a" | "b" | "too close to call";
  /** The verdict in words. */
  readonly text: string;
  /** On the cases that both ran. */
  readonly a: Rate;
  readonly b: Rate;
  /** a − b. */
  readonly difference: Rate;
  readonly cases: number;
  /** Logs of cases that only one of the two ran. */
  readonly logsLeftOut: number;
}

export interface CompareOptions {
  readonly a: Variant;
  readonly b: Variant;
  /** Default `accuracy`. */
  readonly metric?: Metric;
}

export function labelOf(key: Key): string {
  return (
    Object.entries(key)
      .map(([dimension, value]) => (dimension === "level" ? `level ${value}` : value))
      .join(" ") || "all"
  );
}

/**
 * Compares two variants on the cases that both ran: the combinations of the dimensions that neither names.
 * A case weighs the same on both sides, so running the easy ones more often is no advantage.
 */
export function compareVariants(logs: Iterable<Log>, options: CompareOptions): Result<Comparison, LogCode> {
  return compareGroups(summarizeLogs(logs, { by: CASE_DIMENSIONS }).groups, options);
}

export function compareGroups(
  groups: readonly Group[],
  { a, b, metric = "accuracy" }: CompareOptions,
): Result<Comparison, LogCode> {
  const isIn = (variant: Variant, { key }: Group): boolean =>
    Object.entries(variant).every(
      ([name, value]) => String(key[name as keyof Key]).toLowerCase() === String(value).toLowerCase(),
    );
  if (groups.some((group) => isIn(a, group) && isIn(b, group)))
    return refuse("variants-overlap", "Some logs belong to both variants. Name values that differ.");
  const by = CASE_DIMENSIONS.filter((dimension) => !(dimension in a) && !(dimension in b));
  const casesOf = (variant: Variant): Map<string, Group> =>
    new Map(
      regroup(
        groups.filter((group) => isIn(variant, group)),
        by,
      ).groups.map((group) => [JSON.stringify(group.key), group]),
    );
  const [ofA, ofB] = [casesOf(a), casesOf(b)];
  const [nameA, nameB] = [labelOf(a), labelOf(b)];
  if (ofA.size === 0 || ofB.size === 0)
    return refuse("no-logs", `There is no log of ${ofA.size === 0 ? nameA : nameB}.`);

  const rateIn = (own: Map<string, Group>, other: Map<string, Group>): Rate | null =>
    rateOf(
      metric,
      [...own]
        .filter(([id]) => other.has(id))
        .map(([id, { logs, counts, products }]) => {
          return {
            logs,
            products,
            sums: [counts.correct, counts.wrong, counts.missing, counts.unexpected],
            weight: Math.min(logs, other.get(id)?.logs ?? 0) / logs,
          };
        }),
    );
  const [rateA, rateB] = [rateIn(ofA, ofB), rateIn(ofB, ofA)];
  if (!rateA || !rateB) return refuse("no-shared-cases", `${nameA} and ${nameB} have no judged case in common.`);

  // Newcombe's interval for a difference, from the two rates' own.
  const value = rateA.value - rateB.value;
  const low = value - Math.hypot(rateA.value - rateA.interval[0], rateB.interval[1] - rateB.value);
  const high = value + Math.hypot(rateA.interval[1] - rateA.value, rateB.value - rateB.interval[0]);
  const verdict = low > 0 ? "a" : high < 0 ? "b" : "too close to call";
  const cases = [...ofA.keys()].filter((id) => ofB.has(id)).length;
  const logsLeftOut = [...ofA, ...ofB].reduce(
    (sum, [id, { logs }]) => sum + (ofA.has(id) && ofB.has(id) ? 0 : logs),
    0,
  );
  const points = (share: number): string => (100 * share).toFixed(1);
  const [leader, other, from, to] = value < 0 ? [nameB, nameA, -high, -low] : [nameA, nameB, low, high];
  const figures = `${points(Math.abs(value))} points of ${metric} (95% interval ${points(from)} to ${points(to)}), on the ${cases === 1 ? "one case" : `${cases} cases`} that both ran.`;
  const sentence =
    verdict === "too close to call"
      ? `${leader} and ${other} are too close to call: they differ by ${figures}`
      : `${leader} is better than ${other}, by ${figures}`;
  const text = logsLeftOut > 0 ? `${sentence} ${logsLeftOut} logs of other cases were left out.` : sentence;
  return ok({ verdict, text, a: rateA, b: rateB, difference: { value, interval: [low, high] }, cases, logsLeftOut });
}
