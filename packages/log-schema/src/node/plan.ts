// The attempts that an experiment is made of, checked before any is made.

import { capDiagnostics, type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { compareText } from "@tooling/text";
import { type LogCode, refuse } from "../codes.js";
import type { Scalar } from "../fields/compare.js";
import { type Rules, readRules } from "../fields/field-rules.js";
import { asJson } from "../fields/flatten.js";
import { unusedRules, unusedSecrets } from "../fields/unused-rules.js";
import { gradeCase } from "../grade/grade-case.js";
import { MAX_INPUT_LENGTH } from "../limits.js";
import { withinLimit } from "./within-limit.js";

export interface ExperimentCase<Input = string> {
  readonly id: string;
  /** The document. */
  readonly input: Input;
  readonly expected: object;
}

/** Add your own keys, such as a prompt. When they change, the variant is run again. */
export interface ExperimentVariant {
  /** The `algo` of its logs. */
  readonly name: string;
  readonly labels?: Readonly<Record<string, Scalar>>;
}

export interface Plan<Input, Variant extends ExperimentVariant> {
  readonly cases: readonly ExperimentCase<Input>[];
  readonly variants: readonly Variant[];
  readonly rules?: Rules;
  readonly secret?: readonly string[];
  /** Default 1. */
  readonly repeats?: number;
  /** Runs only the `index`th of `count` parts, from 1. Their logs together are those of a whole run. */
  readonly shard?: { readonly index: number; readonly count: number };
}

export interface Job<Input, Variant> {
  readonly case: ExperimentCase<Input>;
  readonly variant: Variant;
  readonly repeat: number;
}

/** A case has all its variants in one shard, and they follow each other, so a run that ends early is still fair. */
export function jobsOf<Input, Variant extends ExperimentVariant>(plan: Plan<Input, Variant>): Job<Input, Variant>[] {
  const { cases, variants, repeats = 1, shard: { index, count } = { index: 1, count: 1 } } = plan;
  if (![repeats, index, count].every((each) => Number.isInteger(each) && each >= 1) || index > count)
    throw new RangeError(
      "repeats and a shard's index and count must be whole numbers from 1, and the index at most the count.",
    );
  return cases
    .toSorted((a, b) => compareText(a.id, b.id))
    .filter((_, i) => i % count === index - 1)
    .flatMap((each) =>
      Array.from({ length: repeats }, (_, i) =>
        variants.map((variant) => ({ case: each, variant, repeat: i + 1 })),
      ).flat(),
    );
}

/** Finds now what would otherwise fail after a call is paid for. */
export function checkPlan({ cases, variants, rules, secret }: Plan<unknown, ExperimentVariant>): Result<null, LogCode> {
  const tree = readRules(rules);
  if (!tree.ok) return tree;
  const faults = [
    ...faultsOf(
      "bad-case",
      "case",
      cases,
      ({ id }) => id,
      (each) => checkCase(each, rules),
    ),
    ...faultsOf(
      "bad-experiment",
      "variant",
      variants,
      ({ name }) => name,
      ({ name, labels }) => gradeCase({}, {}, { case: "any", algo: name, labels, secret }),
    ),
  ];
  if (faults.length > 0) return fail(capDiagnostics(faults));
  const answers = cases.map(({ expected }) => asJson(expected));
  return ok(null, [...unusedRules(tree.value, answers), ...unusedSecrets(secret, answers)]);
}

export function checkCase(
  { id, input, expected }: ExperimentCase<unknown>,
  rules: Rules | undefined,
): Result<unknown, LogCode> {
  if (typeof input === "string" && input.length > MAX_INPUT_LENGTH)
    return refuse("too-large", `The text is over the limit of ${MAX_INPUT_LENGTH} characters.`);
  const perfect = gradeCase(expected ?? {}, expected, { case: id, algo: "any", rules });
  const stored = perfect.ok ? withinLimit(perfect.value, rules) : perfect;
  return stored.ok ? perfect : stored;
}

function faultsOf<Item>(
  code: LogCode,
  what: string,
  items: readonly Item[],
  nameOf: (item: Item) => unknown,
  check: (item: Item) => Result<unknown, LogCode>,
): Diagnostic<LogCode>[] {
  const seen = new Set<string>();
  const messages = items.flatMap((item, i) => {
    const name = nameOf(item);
    if (typeof name !== "string" || !name)
      return `The ${what} at index ${i} needs a text as its ${what === "case" ? "id" : "name"}.`;
    if (seen.has(name)) return `The ${what} ${quote(name, 80)} is there twice.`;
    seen.add(name);
    const checked = check(item);
    return checked.ok ? [] : `The ${what} ${quote(name, 80)} cannot be used: ${checked.diagnostics[0]?.message}`;
  });
  return (items.length > 0 ? messages : [`There is no ${what}.`]).map((message) => ({
    code,
    severity: "error",
    message,
  }));
}
