// The second stage: which candidate is the answer. `CRITERIA` is the whole of that decision.
import type { Result } from "@kit/core";
import type { Candidate } from "../find/candidate.js";
import type { Found } from "../find/find-candidates.js";
import { type Standing, standingsOf } from "./standing.js";

/** The third stage: what a candidate's value comes to, or why it will not do. */
export type Check<T, Code extends string> = (candidate: Candidate) => Result<T, Code>;

export interface Choice<T, Code extends string> {
  readonly candidate: Candidate;
  /** Undefined with no check, and for a candidate that cannot be read. */
  readonly checked: Result<T, Code> | undefined;
}

interface Entry<T = unknown, Code extends string = string> extends Standing, Choice<T, Code> {
  readonly isPreferred: boolean;
  /** Its offset, or the negative of that, so that the picked end of the reply scores highest. */
  readonly position: number;
}

/** The code of a part that `partial` left out. */
export const LEFT_OUT = "does-not-fit";

/** The first criterion on which two values differ decides, and the higher score wins. */
const CRITERIA: readonly { readonly name: string; readonly score: (entry: Entry) => number | boolean }[] = [
  {
    name: "fits the schema whole",
    score: ({ checked }) => checked?.ok === true && !checked.diagnostics.some(({ code }) => code === LEFT_OUT),
  },
  { name: "fits it in part", score: ({ checked }) => checked?.ok === true },
  { name: "is preferred by the caller", score: ({ isPreferred }) => isPreferred },
  { name: "is no example and no aside", score: ({ mayBeAnswer }) => mayBeAnswer },
  { name: "stands in a likelier place", score: ({ rank }) => rank },
  { name: "needs fewer changes to fit", score: ({ checked }) => (checked?.ok ? -checked.diagnostics.length : 0) },
  { name: "comes first, or last", score: ({ position }) => position },
];

function likelierFirst(a: Entry, b: Entry): number {
  for (const { score } of CRITERIA) {
    const difference = Number(score(b)) - Number(score(a));
    if (difference !== 0) return difference;
  }
  return 0;
}

export function choose<T, Code extends string>(
  found: Found,
  check?: Check<T, Code>,
  prefer?: (value: unknown) => boolean,
): Choice<T, Code> {
  const { candidates, search } = found;
  const only = candidates.length === 1 ? candidates[0] : undefined;
  if (only) return { candidate: only, checked: only.problem ? undefined : check?.(only) };
  const entries = standingsOf(found).map((standing): Entry<T, Code> => {
    const { candidate, mayBeAnswer } = standing;
    // A schema cannot make an answer of an example.
    const isAsked = !candidate.problem && (mayBeAnswer || !check);
    return {
      ...standing,
      checked: isAsked ? check?.(candidate) : undefined,
      isPreferred: isAsked && Boolean(prefer?.(candidate.value)),
      position: search.pick === "last" ? candidate.start : -candidate.start,
    };
  });
  return entries.reduce((best, entry) => (likelierFirst(entry, best) < 0 ? entry : best));
}
