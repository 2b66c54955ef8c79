// The cases that two variants both ran, side by side.
import { ok, type Result } from "@kit/core";
import { type LogCode, refuse } from "../codes.js";
import { type Key, labelOf } from "./dimensions.js";
import { type Group, regroup } from "./groups.js";

/** A variant's logs of one case under one set of conditions. */
export type Stratum = Group & { readonly weight: number };

export interface SharedCase {
  readonly a: Stratum[];
  readonly b: Stratum[];
}

export interface Shared {
  readonly cases: readonly SharedCase[];
  readonly logsLeftOut: number;
  /** How many of a's cases b did not run. */
  readonly lackingInB: number;
}

export function caseOf({ key }: Group): string {
  return key.case ? String(key.case) : JSON.stringify([key.pattern, key.level]);
}

/** `groups` are of `createStrata`. Within a case, each set of conditions weighs the same on both sides. */
export function sharedCases(groups: readonly Group[], a: Key, b: Key): Result<Shared, LogCode> {
  const [inA, inB] = [groupsOf(a, groups), groupsOf(b, groups)];
  const setOfA = new Set(inA);
  if (inB.some((group) => setOfA.has(group)))
    return refuse("variants-overlap", "Some logs belong to both variants. Name values that differ.");
  if (inA.length === 0 || inB.length === 0)
    return refuse("no-logs", `There is no log of ${labelOf(inA.length === 0 ? a : b)}.`);

  const both = [...inA, ...inB];
  const areCaseLogs = both.every(({ key }) => key.case);
  // A label in which the two always differ, as a model may with the algo, is a part of what is compared.
  const isCondition = (name: string): boolean => {
    const values = new Set(inA.map(({ key }) => key[name] ?? ""));
    return !areCaseLogs || name === "case" || inB.some(({ key }) => values.has(key[name] ?? ""));
  };
  const by = [...new Set(both.flatMap(({ key }) => Object.keys(key)))].filter(
    (name) => !Object.hasOwn(a, name) && !Object.hasOwn(b, name) && isCondition(name),
  );
  const [ofA, ofB] = [regroup(inA, by).groups, regroup(inB, by).groups];
  const partners = new Map(ofB.map((group) => [JSON.stringify(group.key), group]));
  const cases = new Map<string, SharedCase>();
  let logsLeftOut = both.reduce((sum, { logs }) => sum + logs, 0);
  for (const own of ofA) {
    const other = partners.get(JSON.stringify(own.key));
    if (!other) continue;
    const shared = cases.get(caseOf(own)) ?? { a: [], b: [] };
    const fewer = Math.min(own.logs, other.logs);
    shared.a.push({ ...own, weight: fewer / own.logs });
    shared.b.push({ ...other, weight: fewer / other.logs });
    cases.set(caseOf(own), shared);
    logsLeftOut -= own.logs + other.logs;
  }
  return ok({ cases: [...cases.values()], logsLeftOut, lackingInB: new Set(ofA.map(caseOf)).size - cases.size });
}

/** Letter case counts only where some log has the value just so. */
export function groupsOf(variant: Key, groups: readonly Group[]): readonly Group[] {
  return Object.entries(variant).reduce((rest, [name, value]) => {
    const textOf = ({ key }: Group): string => String(key[name] ?? "");
    return groups.some((group) => textOf(group) === String(value))
      ? rest.filter((group) => textOf(group) === String(value))
      : rest.filter((group) => textOf(group).toLowerCase() === String(value).toLowerCase());
  }, groups);
}
