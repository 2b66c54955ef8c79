// The values that JavaScript gives where other languages would have raised an error.
import type { Failure } from "../test-run.js";
import { differenceOf } from "../trace/difference.js";

export type Symptom = "NaN" | "undefined" | "null";

const MENTIONED = /NaN|undefined|null/;
/** Chai and Vitest, and node:assert for short values. */
const IN_ONE_LINE = /^expected (?<got>.+?) to (?<expected>.+)|^(?<left>.+?) (?:!==|==|deepEqual) (?<right>.+)/m;
const NOTHING = /^['"]?(undefined|null)['"]?$/;

export function symptomOf(failure: Failure): Symptom | undefined {
  if (!MENTIONED.test(failure.actual ?? failure.message)) return undefined;
  const [got, expected] = comparedIn(failure);
  if (got.includes("NaN") && !expected.includes("NaN")) return "NaN";
  return NOTHING.exec(got.trim())?.[1] as Symptom | undefined;
}

function comparedIn(failure: Failure): [got: string, expected: string] {
  const difference = differenceOf(failure);
  if (difference) return [difference.got.join("\n"), difference.expected.join("\n")];
  const { got, expected, left, right } = IN_ONE_LINE.exec(failure.message)?.groups ?? {};
  return [got ?? left ?? "", expected ?? right ?? ""];
}
