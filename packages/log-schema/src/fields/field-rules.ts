// The user's rules, as a tree that is walked beside a document.
import { type Diagnostic, fail, isRecord, ok, quote, type Result } from "@kit/core";
import { type LogCode, refuse } from "../codes.js";
import {
  byFunction,
  type Comparator,
  type CompareFunction,
  DECIMAL_MARKS,
  datesIn,
  EXACT,
  JUDGE,
  numbersWithin,
  similarTo,
  TEXT,
} from "./compare.js";
import { type Step, stepsOf } from "./path.js";
import { DATE_ORDERS, type DateOrder } from "./read-date.js";

export type Rule =
  | "exact"
  | "text"
  | "number"
  | "date"
  | "judge"
  | "ignore"
  | "ordered"
  | { readonly tolerance: number; readonly decimal?: "." | "," }
  | { readonly decimal: "." | "," }
  | { readonly similar: number }
  | { readonly order: DateOrder }
  | CompareFunction;

/** By path, such as `total` or `items[].price`. A rule on a list or an object holds for all inside it. */
export type Rules = Readonly<Record<string, Rule>>;

interface Effect {
  readonly comparator?: Comparator;
  readonly isIgnored?: true;
  readonly isOrdered?: true;
}

export interface RuleNode {
  /** As the user wrote it, where there is a rule. */
  path?: string;
  effect?: Effect;
  readonly inner: Map<Step, RuleNode>;
}

const NAMED = new Map<string, Effect>([
  ["exact", { comparator: EXACT }],
  ["text", { comparator: TEXT }],
  ["number", { comparator: numbersWithin(0) }],
  ["date", { comparator: datesIn() }],
  ["judge", { comparator: JUDGE }],
  ["ignore", { isIgnored: true }],
  ["ordered", { isOrdered: true }],
]);
export const RULE_NAMES: readonly string[] = [...NAMED.keys()];
const WHAT_WORKS = `${RULE_NAMES.join(", ")}, { tolerance: 0.01 }, { decimal: "," }, { similar: 0.8 } or { order: ${DATE_ORDERS.join(" | ")} }`;
export const PATH_EXAMPLES = 'Write a path as total, vendor.name, items[].price or ["a.b"].';

/** A fault has the rule's path as the one step of its `path`. */
export function readRules(rules: unknown = {}): Result<RuleNode, LogCode> {
  if (!isRecord(rules)) return refuse("bad-rule", "The rules must map each path to its rule.");
  const root: RuleNode = { inner: new Map() };
  const faults: Diagnostic<LogCode>[] = [];
  for (const [path, rule] of Object.entries(rules)) {
    const [steps, effect] = [stepsOf(path), effectOf(rule, path)];
    if (steps && effect) Object.assign(steps.reduce(innerOf, root), { path, effect });
    else {
      const message = steps
        ? `A rule is one of ${WHAT_WORKS}.`
        : `${quote(path, 80)} is not a field path. ${PATH_EXAMPLES}`;
      faults.push({ code: "bad-rule", severity: "error", message, path: [path] });
    }
  }
  return faults.length > 0 ? fail(faults) : ok(root);
}

function innerOf(node: RuleNode, step: Step): RuleNode {
  const inner = node.inner.get(step) ?? { inner: new Map() };
  node.inner.set(step, inner);
  return inner;
}

function effectOf(rule: unknown, path: string): Effect | undefined {
  if (typeof rule === "string") return NAMED.get(rule.toLowerCase());
  if (typeof rule === "function") return { comparator: byFunction(rule as CompareFunction, path) };
  if (!isRecord(rule) || Object.keys(rule).length === 0) return undefined;
  if (Object.keys(rule).every((key) => key === "tolerance" || key === "decimal")) {
    const { tolerance = 0 } = rule;
    const decimal = DECIMAL_MARKS.find((mark) => mark === rule.decimal);
    const isValid = typeof tolerance === "number" && tolerance >= 0 && decimal === rule.decimal;
    return isValid ? { comparator: numbersWithin(tolerance, decimal) } : undefined;
  }
  if (Object.keys(rule).length > 1) return undefined;
  const { similar } = rule;
  if (typeof similar === "number") return similar > 0 && similar <= 1 ? { comparator: similarTo(similar) } : undefined;
  const order = DATE_ORDERS.find((each) => each === String(rule.order).toLowerCase());
  return order && { comparator: datesIn(order) };
}

/** The rule that holds at a place of a document: its own, or the nearest around it. */
export function effectAt(root: RuleNode, path: readonly (string | number)[]): Effect {
  let [node, effect]: [RuleNode | undefined, Effect] = [root, {}];
  for (const step of path) {
    node = node?.inner.get(typeof step === "number" ? null : step);
    effect = { ...effect, ...node?.effect };
  }
  return effect;
}
