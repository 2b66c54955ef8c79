// The way of a finding's data, as its reader sees it.
import type { DataStep } from "@kit/core";
import { statementAt } from "../findings/excerpt.js";
import { type Step, stepsOf, type Trail } from "./trail.js";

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

export function dataPathOf(trail: Trail, use: Step): DataStep[] {
  const { steps, isCut } = stepsOf(trail);
  // A function with no name stands for a table of functions.
  const path = [...steps, use].filter((each) => each.body.name).map(dataStepOf);
  const shown = path.filter(
    (each, index) => each.line !== path[index - 1]?.line || each.note !== path[index - 1]?.note,
  );
  if (isCut && shown[1]) shown[1] = { ...shown[1], note: `after more steps, ${shown[1].note}` };
  return shown;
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
