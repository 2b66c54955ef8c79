// From hits to findings: one for each line and rule, with the path of its data.
import type { DataStep, Finding } from "@kit/core";
import { codeAround, statementAt } from "../findings/excerpt.js";
import { compareText, primaryRule, withId } from "../findings/identity.js";
import { groupBy } from "../group-by.js";
import { type Step, stepsOf, type Trail } from "./trail.js";

export const CONFIDENCES = ["high", "medium", "low"] as const;
export type Confidence = (typeof CONFIDENCES)[number];

/** A fault, as either analysis tells it. */
export interface Hit {
  /** Where the finding stands. */
  readonly step: Step;
  readonly trail: Trail;
  /** The first is the primary one. */
  readonly rules: readonly string[];
  readonly message: string;
  readonly confidence: Confidence;
  /** The hits in one function that have the same are one finding. */
  readonly cause?: string;
  /** The access, where the finding stands elsewhere. */
  readonly place?: Step;
}

const RANK: Readonly<Record<Confidence, number>> = { high: 0, medium: 1, low: 2 };

export function isAtLeast({ meta }: Finding, least: Confidence): boolean {
  return RANK[meta.confidence as Confidence] <= RANK[least];
}

const NOTES: Readonly<Record<Step["kind"], (name: string) => string>> = {
  source: (sentence) => sentence,
  copy: (sentence) => sentence,
  assign: (name) => `it goes into ${name}`,
  check: () => "it is checked here",
  call: (name) => `it is passed to ${name || "a function that this call may mean"}`,
  back: (name) => `it comes back from ${name || "the call"}`,
  return: () => "it is returned",
  store: (name) => `it is kept in ${name}, and read in a later call`,
  use: () => "it is used here",
};

/** Of each group the surest and then the first, with the rules and the lines of all. */
function merged(hits: readonly Merged[], keyOf: (hit: Hit) => string): Merged[] {
  return [...groupBy(hits, keyOf).values()].map((group) => {
    const best = group.reduce((a, b) =>
      (RANK[a.confidence] - RANK[b.confidence] || a.step.line - b.step.line) <= 0 ? a : b,
    );
    const rules = [...new Set([best, ...group].flatMap((each) => each.rules))];
    return { ...best, rules, lines: [...new Set(group.flatMap(({ lines }) => lines))].sort((a, b) => a - b) };
  });
}

interface Merged extends Hit {
  readonly lines: readonly number[];
}

export function findingsOf(hits: readonly Hit[]): Finding[] {
  const placeOf = ({ step, rules }: Hit): string => `${step.line} ${rules[0]} ${step.body.source.file}`;
  const single = hits.filter(({ rules }) => rules.length > 0).map((hit) => ({ ...hit, lines: [hit.step.line] }));
  const causeOf = (hit: Hit): string =>
    hit.cause ? `${hit.cause} ${hit.step.body.name} ${hit.step.body.source.file}` : placeOf(hit);
  return merged(merged(single, placeOf), causeOf)
    .map(findingOf)
    .sort((a, b) => compareText(a.file, b.file) || a.line - b.line || compareText(primaryRule(a), primaryRule(b)));
}

function findingOf({ step, trail, rules, message, confidence, lines, place = step }: Merged): Finding {
  const { body, line, name } = step;
  const { steps, isCut } = stepsOf(trail);
  // A function with no name stands for a table of functions.
  const path = [...steps, place].filter((each) => each.body.name).map(dataStepOf);
  const shown = path.filter(
    (each, index) => each.line !== path[index - 1]?.line || each.note !== path[index - 1]?.note,
  );
  if (isCut && shown[1]) shown[1] = { ...shown[1], note: `after more steps, ${shown[1].note}` };
  return withId({
    chain: chainOf([...steps, step]),
    function: body.name,
    sink_function: name,
    category: rules[0] as string,
    file: body.source.file,
    line,
    message,
    phase: "end",
    rule_matches: { rule_id: rules, others: [] },
    meta: {
      severity: confidence,
      confidence,
      data_path: shown,
      ...(lines.length > 1 && { merged_lines: lines }),
      ...codeAround(body.source, line),
    },
  });
}

function dataStepOf({ kind, body, line, name }: Step): DataStep {
  return {
    file: body.source.file,
    line,
    function: body.name,
    note: NOTES[kind](name),
    code: statementAt(body.source, line),
  };
}

/** The calls that are still open at the end of the path. */
function chainOf(steps: readonly Step[]): string[] {
  const chain: Step["body"][] = [];
  let isCall = false;
  for (const { kind, body } of steps) {
    const known = chain.lastIndexOf(body);
    if (known >= 0 || !isCall) chain.length = Math.max(0, known);
    chain.push(body);
    isCall = kind === "call";
  }
  return chain.map(({ name }) => name).filter(Boolean);
}
