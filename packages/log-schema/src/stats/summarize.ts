import { algoOf } from "../log-name.js";
import type { Log } from "../schema.js";
import { METRICS, type Metric, type Rate, rateOf, wilson } from "./rates.js";

export const CASE_DIMENSIONS = ["pattern", "level", "algo", "method", "language"] as const;
export const DIMENSIONS = [...CASE_DIMENSIONS, "field"] as const;
export type Dimension = (typeof DIMENSIONS)[number];
export type Key = Readonly<Partial<Record<Dimension, string | number>>>;

const STATUSES = ["correct", "wrong", "missing", "unexpected", "pending"] as const;
const INDEX = { correct: 0, wrong: 1, missing: 2, unexpected: 3, pending: 4 } as const;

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

export interface Summary {
  readonly by: readonly Dimension[];
  /** Sorted by their keys. */
  readonly groups: readonly Group[];
}

interface Totals {
  readonly key: Key;
  logs: number;
  errors: number;
  readonly counts: number[];
  readonly products: number[];
  readonly categories: { correct: number; judged: number };
}

/** Sums up logs in one pass, in memory that grows with the groups alone. */
export function summarizeLogs(logs: Iterable<Log>, { by = [] }: { readonly by?: readonly Dimension[] } = {}): Summary {
  const summarizer = createSummarizer(by);
  for (const log of logs) summarizer.add(log);
  return summarizer.summary();
}

export function createSummarizer(by: readonly Dimension[]): { add(log: Log): void; summary(): Summary } {
  const unknown = by.find((dimension) => !DIMENSIONS.includes(dimension));
  if (unknown) throw new RangeError(`by must be among ${DIMENSIONS.join(", ")}, got ${unknown}.`);
  const groups = new Map<string, Totals>();
  function count(log: Log, fields: readonly { readonly status: keyof typeof INDEX }[], field: string): void {
    const totals = totalsOf(
      groups,
      by,
      by.map((dimension) => (dimension === "field" ? field : dimension === "algo" ? algoOf(log) : log[dimension])),
    );
    const counts = [0, 0, 0, 0, 0];
    for (const { status } of fields) (counts[INDEX[status]] as number)++;
    for (let i = 0; i < 5; i++) (totals.counts[i] as number) += counts[i] as number;
    for (let i = 0; i < 16; i++)
      (totals.products[i] as number) += (counts[i >> 2] as number) * (counts[i & 3] as number);
    totals.logs++;
    if (typeof log.error === "string") totals.errors++;
    const right = isCategoryRight(log);
    if (right !== undefined) totals.categories.judged++;
    if (right) totals.categories.correct++;
  }
  return {
    add(log): void {
      const fields = [...log.expected_fields, ...log.unexpected_fields];
      if (by.includes("field")) for (const field of fields) count(log, [field], field.name);
      else count(log, fields, "");
    },
    summary: () => summaryOf(by, groups),
  };
}

function isCategoryRight({
  category_status: status,
  two_steps_category: got,
  expected_main_category: main,
  expected_sub_category: sub,
}: Log): boolean | undefined {
  if (status === "correct" || status === "wrong") return status === "correct";
  return got && typeof main === "string"
    ? got.main_category === main && (typeof sub !== "string" || got.sub_category === sub)
    : undefined;
}

function totalsOf(
  groups: Map<string, Totals>,
  by: readonly Dimension[],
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
      counts: [0, 0, 0, 0, 0],
      products: new Array<number>(16).fill(0),
      categories: { correct: 0, judged: 0 },
    };
    groups.set(id, totals);
  }
  return totals;
}

function summaryOf(by: readonly Dimension[], totals: ReadonlyMap<string, Totals>): Summary {
  const share = (part: number, whole: number): Rate | null => (whole > 0 ? wilson(part / whole, whole) : null);
  const groups = [...totals]
    .sort(([a], [b]) => (a < b ? -1 : 1))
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
export function regroup(groups: readonly Group[], by: readonly Dimension[]): Summary {
  const merged = new Map<string, Totals>();
  for (const group of groups) {
    const totals = totalsOf(
      merged,
      by,
      by.map((dimension) => group.key[dimension]),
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
export function mergeSummaries(first: Summary, ...others: readonly Summary[]): Summary {
  if (others.some(({ by }) => by.join() !== first.by.join()))
    throw new RangeError("mergeSummaries: the summaries must have the same `by`.");
  return regroup(
    [first, ...others].flatMap(({ groups }) => groups),
    first.by,
  );
}
