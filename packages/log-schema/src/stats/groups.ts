// The counts and rates of groups of logs, and how groups add up.

import { compareText } from "@tooling/text";
import type { Dimension, Key } from "./dimensions.js";
import { METRICS, type Metric, type Rate, rateOf, wilson } from "./rates.js";

const STATUSES = ["correct", "wrong", "missing", "unexpected", "pending"] as const;
/** The statuses that count towards a rate: all before `pending`. */
const RATED = STATUSES.indexOf("pending");

export interface Graded {
  readonly status: (typeof STATUSES)[number];
}

/** Plain JSON. A rate is null where nothing counts towards it. */
export interface Group extends Readonly<Record<Metric | "errorRate" | "categoryAccuracy", Rate | null>> {
  readonly key: Key;
  readonly logs: number;
  readonly errors: number;
  readonly counts: Readonly<Record<(typeof STATUSES)[number], number>>;
  /** What merging needs besides the counts. */
  readonly products: readonly number[];
  readonly categories: { readonly correct: number; readonly judged: number };
}

export interface Summary<By extends string = Dimension> {
  readonly by: readonly By[];
  /** Sorted by their keys. */
  readonly groups: readonly Group[];
}

export interface Totals {
  readonly key: Key;
  logs: number;
  errors: number;
  readonly counts: number[];
  readonly products: number[];
  readonly categories: { correct: number; judged: number };
}

export function totalsOf(
  groups: Map<string, Totals>,
  by: readonly string[],
  values: readonly (string | number | undefined)[],
): Totals {
  const id = values.join("\0");
  let totals = groups.get(id);
  if (!totals) {
    const key = Object.fromEntries(by.map((dimension, i) => [dimension, values[i]]));
    totals = {
      key,
      logs: 0,
      errors: 0,
      counts: STATUSES.map(() => 0),
      products: new Array<number>(RATED * RATED).fill(0),
      categories: { correct: 0, judged: 0 },
    };
    groups.set(id, totals);
  }
  return totals;
}

export function addLog(totals: Totals, fields: readonly Graded[]): void {
  const counts = STATUSES.map(() => 0);
  for (const { status } of fields) (counts[STATUSES.indexOf(status)] as number)++;
  for (let i = 0; i < counts.length; i++) (totals.counts[i] as number) += counts[i] as number;
  for (let row = 0; row < RATED; row++)
    for (let column = 0; column < RATED; column++)
      (totals.products[row * RATED + column] as number) += (counts[row] as number) * (counts[column] as number);
  totals.logs++;
}

export function summaryOf<By extends string>(by: readonly By[], totals: ReadonlyMap<string, Totals>): Summary<By> {
  const share = (part: number, whole: number): Rate | null => (whole > 0 ? wilson(part / whole, whole) : null);
  const groups = [...totals]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, { key, logs, errors, counts, products, categories }]): Group => {
      const rates = Object.fromEntries(
        METRICS.map((metric) => [metric, rateOf(metric, [{ logs, sums: counts, products, weight: 1 }])]),
      ) as Record<Metric, Rate | null>;
      const named = Object.fromEntries(STATUSES.map((status, i) => [status, counts[i]])) as Group["counts"];
      return {
        key,
        logs,
        errors,
        counts: named,
        ...rates,
        errorRate: share(errors, logs),
        categoryAccuracy: share(categories.correct, categories.judged),
        products,
        categories,
      };
    });
  return { by, groups };
}

/** Adds groups up under fewer dimensions. Only `field` cannot be dropped, as a log would then count several times. */
export function regroup<By extends string>(groups: readonly Group[], by: readonly By[]): Summary<By> {
  const merged = new Map<string, Totals>();
  for (const group of groups) {
    const totals = totalsOf(
      merged,
      by,
      by.map((dimension) => group.key[dimension] ?? ""),
    );
    totals.logs += group.logs;
    totals.errors += group.errors;
    totals.categories.correct += group.categories.correct;
    totals.categories.judged += group.categories.judged;
    for (const [i, status] of STATUSES.entries()) (totals.counts[i] as number) += group.counts[status];
    for (const [i, product] of group.products.entries()) (totals.products[i] as number) += product;
  }
  return summaryOf(by, merged);
}

/** The summary of all the logs behind summaries with the same `by`. */
export function mergeSummaries<By extends string = Dimension>(
  first: Summary<By>,
  ...others: readonly Summary<By>[]
): Summary<By> {
  if (others.some(({ by }) => by.join() !== first.by.join()))
    throw new RangeError("mergeSummaries: the summaries must have the same `by`.");
  return regroup(
    [first, ...others].flatMap(({ groups }) => groups),
    first.by,
  );
}
