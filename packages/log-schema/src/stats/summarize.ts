import { compareText } from "@tooling/text";
import { isCaseLog } from "../case-log.js";
import { withoutIndices } from "../fields/path.js";
import type { Log } from "../schema.js";
import { type SecretOptions, Secrets } from "../secrets/secrets.js";
import {
  DIMENSIONS,
  type Dimension,
  type Key,
  LOG_DIMENSIONS,
  labelsOf,
  UnknownDimension,
  valueIn,
} from "./dimensions.js";
import { METRICS, type Metric, type Rate, rateOf, wilson } from "./rates.js";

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

export interface Summary<By extends string = Dimension> {
  readonly by: readonly By[];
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

/** Sums up logs in one pass, in memory that grows with the groups alone. `by` has dimensions and the names of labels. */
export function summarizeLogs<By extends string = Dimension>(
  logs: Iterable<Log>,
  { by = [], ...options }: { readonly by?: readonly By[] } & SecretOptions = {},
): Summary<Dimension | By> {
  const secrets = new Secrets(options);
  const summarizer = createSummarizer(by, secrets);
  const showsNames = by.includes("field" as By);
  for (const log of logs) {
    if (showsNames && isCaseLog(log)) secrets.addLog(log);
    summarizer.add(log);
  }
  return summarizer.summary();
}

interface Summarizer<By extends string> {
  add(log: Log): void;
  summary(): Summary<By>;
}

/** Sums up logs by all that tells them apart, and by `alsoBy`. Any comparison can be made from these groups. */
export function createStrata(alsoBy: readonly string[] = []): { add(log: Log): void; groups(): Group[] } {
  const byKind = new Map<string, Summarizer<string>>();
  const asked = DIMENSIONS.filter((name) => alsoBy.includes(name));
  return {
    add(log): void {
      const own = isCaseLog(log) ? ["case", ...labelsOf(log)] : [];
      const kind = own.join("\0");
      if (!byKind.has(kind)) byKind.set(kind, createSummarizer([...new Set([...LOG_DIMENSIONS, ...asked, ...own])]));
      byKind.get(kind)?.add(log);
    },
    groups: () => [...byKind.values()].flatMap((summarizer) => summarizer.summary().groups),
  };
}

/** `secrets` are hidden in the names of fields that only a model gave. */
export function createSummarizer<By extends string>(by: readonly By[], secrets?: Secrets): Summarizer<By> {
  const known = new Set<string>(DIMENSIONS);
  const isByField = by.includes("field" as By);
  const groups = new Map<string, Totals>();
  const expectedNames = new Set<string>();
  function count(log: Log, fields: readonly { readonly status: keyof typeof INDEX }[], field: string): void {
    const totals = totalsOf(
      groups,
      by,
      by.map((name) => (name === "field" ? field : valueIn(log, name))),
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
  function countByName(log: Log): void {
    for (const [name, own] of byName(log)) {
      if (!isCaseLog(log) || own.some(({ status }) => status !== "unexpected")) expectedNames.add(name);
      count(log, own, name);
    }
  }
  return {
    add(log): void {
      for (const label of labelsOf(log)) known.add(label);
      if (isByField) countByName(log);
      else count(log, [...log.expected_fields, ...log.unexpected_fields], "");
    },
    summary(): Summary<By> {
      const unknown = groups.size > 0 ? by.find((name) => !known.has(name)) : undefined;
      if (unknown !== undefined)
        throw new UnknownDimension(`by must be among ${[...known].join(", ")}, got ${unknown}.`);
      const summary = summaryOf(by, groups);
      if (!isByField || !secrets) return summary;
      const shown = (name: string): string => (expectedNames.has(name) ? name : secrets.hide(name));
      const renamed = summary.groups.map((each) => ({
        ...each,
        key: { ...each.key, field: shown(String(each.key.field)) },
      }));
      return regroup(renamed, by);
    },
  };
}

/** In a case log, the same field of all a list's items is one. */
function byName(log: Log): Map<string, { readonly status: keyof typeof INDEX }[]> {
  const named = new Map<string, { readonly status: keyof typeof INDEX }[]>();
  for (const field of [...log.expected_fields, ...log.unexpected_fields]) {
    const name = isCaseLog(log) ? withoutIndices(field.name) : field.name;
    if (!named.has(name)) named.set(name, []);
    named.get(name)?.push(field);
  }
  return named;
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
      counts: [0, 0, 0, 0, 0],
      products: new Array<number>(16).fill(0),
      categories: { correct: 0, judged: 0 },
    };
    groups.set(id, totals);
  }
  return totals;
}

function summaryOf<By extends string>(by: readonly By[], totals: ReadonlyMap<string, Totals>): Summary<By> {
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
