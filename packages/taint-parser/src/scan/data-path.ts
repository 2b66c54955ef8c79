// The way of a finding's data, as its reader sees it.
import type { DataStep } from "@kit/core";
import { nameOf } from "./parse/syntax.js";
import { statementAt, statementsAt } from "./statements.js";
import { type Step, stepsOf, type Trail } from "./trail.js";

const NOTES: Readonly<Record<Step["kind"], (name: string) => string>> = {
  source: (sentence) => sentence,
  copy: (sentence) => sentence,
  assign: (name) => `it goes into ${name}`,
  check: () => "it is checked here",
  call: (name) => `it is passed to ${name || "a function that this call may mean"}`,
  back: (name) => `it comes back from ${name || "the call"}`,
  return: () => "it is returned",
  store: (name) => `it is stored in ${name || "memory"}, and read in a later call`,
  use: () => "it is used here",
};

const LEFT_OUT = "after steps that are left out";

export function dataPathOf(trail: Trail, use: Step): DataStep[] {
  const { steps, isCut } = stepsOf(trail);
  // A function with no name stands for a table of functions.
  const path = withStoresPlaced([...steps, use].filter((each) => each.body.name));
  return path.flatMap((step, index) => {
    const before = path[index - 1];
    if (before?.body === step.body && before.line === step.line && noteOf(before) === noteOf(step)) return [];
    const isGap = before && ((isCut && index === 1) || !leadsTo(before, step));
    return { ...dataStepOf(step), ...(isGap && { note: `${LEFT_OUT}, ${noteOf(step)}` }) };
  });
}

const noteOf = ({ kind, name }: Step): string => NOTES[kind](name);

/** Whether the two steps say how the data came from the one's function to the other's. */
function leadsTo(from: Step, to: Step): boolean {
  const names = (step: Step, kind: Step["kind"], { body }: Step): boolean =>
    step.kind === kind && (step.name === "" || step.name === body.name);
  return from.body === to.body || from.kind === "store" || names(from, "call", to) || names(to, "back", from);
}

/** The analysis notes a store where it learns of it, which may be a caller. It is shown at its assignment. */
function withStoresPlaced(steps: readonly Step[]): Step[] {
  const path: Step[] = [];
  for (const step of steps) {
    const { kind, body, line, name } = step;
    if (
      kind !== "store" ||
      statementsAt(body.source, line)
        .flat()
        .some(({ text }) => text === name)
    ) {
      path.push(step);
      continue;
    }
    const assignmentAfter = (each: Step): number | undefined =>
      each.body.assignments.find(({ target, line: at }) => at >= each.line && nameOf(target) === name)?.line;
    const since = path.findLastIndex((each) => each.kind === "store");
    const last = path.findLastIndex((each, index) => index > since && assignmentAfter(each) !== undefined);
    const found = path[last];
    if (found) path.splice(last + 1, Infinity, { ...step, body: found.body, line: assignmentAfter(found) as number });
    else path.push({ ...step, name: "" });
  }
  return path;
}

export function dataStepOf(step: Step): DataStep {
  const { body, line } = step;
  return {
    file: body.source.file,
    line,
    function: body.name,
    note: noteOf(step),
    code: statementAt(body.source, line),
  };
}

/** The calls that are still open at the end of the path. */
export function chainOf(steps: readonly Step[]): string[] {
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
