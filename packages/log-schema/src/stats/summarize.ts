import { isCaseLog } from "../case-log.js";
import { withoutIndices } from "../fields/path.js";
import type { Log } from "../schema.js";
import { type SecretOptions, Secrets } from "../secrets/secrets.js";
import { DIMENSIONS, type Dimension, LOG_DIMENSIONS, labelsOf, UnknownDimension, valueIn } from "./dimensions.js";
import { addLog, type Graded, type Group, regroup, type Summary, summaryOf, type Totals, totalsOf } from "./groups.js";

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
  function count(log: Log, fields: readonly Graded[], field: string): void {
    const totals = totalsOf(
      groups,
      by,
      by.map((name) => (name === "field" ? field : valueIn(log, name))),
    );
    addLog(totals, fields);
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
function byName(log: Log): Map<string, Graded[]> {
  const named = new Map<string, Graded[]>();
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
