// From hits to findings: one for each line and rule, with the path of its data.
import type { DataStep, Finding } from "@kit/core";
import { codeAround, lineOf } from "../findings/excerpt.js";
import { compareText, primaryRule, withId } from "../findings/identity.js";
import { type Confidence, type Description, describeHit } from "./labels/match/describe-hit.js";
import type { SiteHit } from "./labels/match/hit.js";
import type { Rules } from "./rules/compile-rules.js";
import { type Step, stepsOf } from "./trail.js";

const RANK: Readonly<Record<Confidence, number>> = { high: 0, medium: 1, low: 2 };

const NOTES: Readonly<Record<Step["kind"], (name: string) => string>> = {
  source: (sentence) => sentence,
  copy: (sentence) => sentence,
  assign: (name) => `it goes into ${name}`,
  check: () => "it is checked here",
  call: (name) => `it is passed to ${name || "a function that this call may mean"}`,
  back: (name) => `it comes back from ${name || "the call"}`,
  return: () => "it is returned",
  store: (name) => `it is kept in ${name}`,
  use: () => "it is used here",
};

export function findingsOf(hits: readonly SiteHit[], rules: Rules): Finding[] {
  const best = new Map<string, { hit: SiteHit; description: Description; rules: Set<string> }>();
  for (const hit of hits) {
    const description = describeHit(hit, rules);
    if (hit.kind === "escape" || description.rules.length === 0) continue;
    const { body, line } = hit.to.step;
    const key = `${line} ${description.rules[0]} ${body.source.file}`;
    const known = best.get(key);
    const all = new Set([...(known?.rules ?? []), ...description.rules]);
    const isBetter = !known || RANK[description.confidence] < RANK[known.description.confidence];
    best.set(key, { ...(isBetter ? { hit, description } : known), rules: all });
  }
  return [...best.values()]
    .map(({ hit, description, rules: all }) => findingOf(hit, { ...description, rules: [...all] }))
    .sort((a, b) => compareText(a.file, b.file) || a.line - b.line || compareText(primaryRule(a), primaryRule(b)));
}

function findingOf({ to: { step }, trail }: SiteHit, { rules, message, confidence }: Description): Finding {
  const { body, line, name } = step;
  const { steps, isCut } = stepsOf(trail);
  // A function with no name stands for a table of functions.
  const path = [...steps, step].filter((each) => each.body.name).map(dataStepOf);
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
    meta: { severity: confidence, confidence, data_path: shown, ...codeAround(body.source, line) },
  });
}

function dataStepOf({ kind, body, line, name }: Step): DataStep {
  return {
    file: body.source.file,
    line,
    function: body.name,
    note: NOTES[kind](name),
    code: lineOf(body.source, line).trim(),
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
