// The second stage: which candidate is the answer.

import type { Result } from "@kit/core";
import { withoutExamples } from "./examples.js";
import type { Candidate } from "./find/candidate.js";
import type { Found } from "./find/find-candidates.js";

/** The third stage: what a candidate's value comes to, or why it will not do. */
export type Check<T, Code extends string> = (candidate: Candidate) => Result<T, Code>;

export interface Choice<T, Code extends string> {
  readonly candidate: Candidate;
  /** Undefined with no check, and for a candidate that cannot be read. */
  readonly checked: Result<T, Code> | undefined;
}

/** The likeliest answer first. */
export function inOrder({ candidates, search }: Found): readonly Candidate[] {
  if (candidates.length === 1) return candidates;
  return search.marker === undefined ? candidates.toSorted((a, b) => b.rank - a.rank) : candidates.toReversed();
}

/**
 * The best that both `check` and `prefer` accept; else the best that one does; else the best.
 * No candidate is checked twice.
 */
export function choose<T, Code extends string>(
  found: Found,
  check: Check<T, Code> | undefined,
  prefer: ((value: unknown) => boolean) | undefined,
): Choice<T, Code> {
  const only = found.candidates.length === 1 ? found.candidates[0] : undefined;
  if (only) return { candidate: only, checked: only.problem ? undefined : check?.(only) };
  const contenders = withoutExamples(inOrder(found), found.reply);
  const ordered = check ? contenders : inOrder(found);
  const best = contenders[0] as Candidate;
  const readable = ordered.filter(({ problem }) => !problem);
  const isPreferred = ({ value }: Candidate): boolean => ordered.length === 1 || !prefer || prefer(value);
  const results = new Map<Candidate, Result<T, Code>>();
  let fitting: Candidate | undefined;
  for (const candidate of check ? readable : []) {
    const checked = (check as Check<T, Code>)(candidate);
    results.set(candidate, checked);
    if (!checked.ok) continue;
    if (isPreferred(candidate)) return { candidate, checked };
    fitting ??= candidate;
  }
  const candidate = fitting ?? (prefer && readable.find(isPreferred)) ?? best;
  return { candidate, checked: results.get(candidate) };
}
