// The places from which bad data reaches one finding. A baseline tells by them that new data reaches a known line.
import type { DataStep } from "@kit/core";
import { dataStepOf } from "./data-path.js";
import { type Step, stepsOf, type Trail } from "./trail.js";

/** Each analysis notes this many ways to one place. */
export const MOST_ORIGINS = 64;

/** The source, and the first and the last of the calls that hand the data down. Calls between them may come and go. */
export function originOf(trail: Trail): DataStep[] {
  const [source, ...steps] = stepsOf(trail).steps.filter(({ body }) => body.name);
  const open: Step[] = [];
  for (const step of steps) {
    if (step.kind === "call") open.push(step);
    else if (step.kind === "back" && open.at(-1)?.body === step.body) open.pop();
    else if (step.kind === "store") open.length = 0;
  }
  return [...new Set([source, open[0], open.at(-1)])].flatMap((step) => (step ? dataStepOf(step) : []));
}
