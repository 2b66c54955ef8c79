// The second stage: which candidate is the answer. `CRITERIA` orders them, by the schema and by their standing.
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

interface Entry<T = unknown, Code extends string = string> extends Standing, Choice<T, Code> {}

/** The code of a part that `partial` left out. */
export const DOES_NOT_FIT = "does-not-fit";

/** The first criterion on which two values differ decides, and the higher score wins. */
const CRITERIA: readonly ((entry: Entry, picksLast: boolean) => number)[] = [
  howWellItFits,
  ({ mayBeAnswer }) => Number(mayBeAnswer),
  ({ rank }) => rank,
  (entry, picksLast) => -changesToFit(entry, picksLast),
  ({ candidate }, picksLast) => (picksLast ? candidate.start : -candidate.start),
];
const FITS = { whole: 2, inPart: 1, not: 0 };

function howWellItFits({ checked }: Entry): number {
  if (!checked?.ok) return FITS.not;
  return checked.diagnostics.some(({ code }) => code === DOES_NOT_FIT) ? FITS.inPart : FITS.whole;
}

/** Who picks the last wants a correction, even one that has `9` for `"9"`. There, only guesses count. */
function changesToFit({ checked }: Entry, picksLast: boolean): number {
  return checked?.ok ? checked.diagnostics.filter(({ severity }) => !picksLast || severity !== "info").length : 0;
}

/** `prefer` is asked about those that fit best, the likeliest first, until it takes one. */
export function choose<T, Code extends string>(
  found: Found,
  check?: Check<T, Code>,
  prefer?: (value: unknown) => boolean,
): Choice<T, Code> {
  const { candidates, search } = found;
  const only = candidates.length === 1 ? candidates[0] : undefined;
  if (only) return { candidate: only, checked: only.problem ? undefined : check?.(only) };
  // A schema cannot make an answer of an example.
  const isAsked = ({ candidate, mayBeAnswer }: Standing): boolean => !candidate.problem && (mayBeAnswer || !check);
  const ordered = standingsOf(found)
    .map(
      (standing): Entry<T, Code> => ({
        ...standing,
        checked: isAsked(standing) ? check?.(standing.candidate) : undefined,
      }),
    )
    .sort((a, b) => likelierFirst(a, b, search.pick === "last"));
  const best = ordered[0] as Entry<T, Code>;
  const rivals = ordered.filter((entry) => isAsked(entry) && howWellItFits(entry) === howWellItFits(best));
  return rivals.find(({ candidate }) => prefer?.(candidate.value)) ?? best;
}

function likelierFirst(a: Entry, b: Entry, picksLast: boolean): number {
  for (const scoreOf of CRITERIA) {
    const difference = scoreOf(b, picksLast) - scoreOf(a, picksLast);
    if (difference !== 0) return difference;
  }
  return 0;
}
