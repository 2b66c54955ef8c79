// Every function of the package is these stages: find the candidates, choose one, and check it.

import { capDiagnostics, fail, type Result } from "@kit/core";
import { type Check, choose } from "./choose/choose.js";
import type { JsonCode, JsonDiagnostic } from "./codes.js";
import type { Candidate, JsonPlace } from "./find/candidate.js";
import { diagnosticsOf, type Found, findCandidates, type Search } from "./find/find-candidates.js";
import { refusedByStrict, type Strict } from "./strict.js";

/** Where a value was found: `reply.slice(start, end)` is its text. */
export interface JsonLocation {
  readonly place: JsonPlace;
  readonly start: number;
  readonly end: number;
}

/** A `Result` whose success also tells where the value was found. */
export type Extraction<T, Code extends string = JsonCode> =
  (Extract<Result<T, Code>, { ok: true }> & { readonly found: JsonLocation }) | Extract<Result<T, Code>, { ok: false }>;

export interface Stages<Checked, T, Code extends string = never> {
  readonly search: Search;
  readonly strict?: Strict;
  readonly prefer?: (value: unknown) => boolean;
  /** Makes one candidate of several that belong together. */
  readonly join?: (found: Found) => Found;
  readonly check?: Check<Checked, Code | JsonCode>;
  /** Tells of what the reply holds besides the chosen value. */
  readonly leftOut: (chosen: Candidate, found: Found) => JsonDiagnostic[];
  /** What the caller gets. `checked` is undefined with no check. */
  readonly output: (chosen: Candidate, checked: { readonly value: Checked } | undefined) => T;
}

export function runPipeline<Checked, T, Code extends string = never>(
  reply: unknown,
  stages: Stages<Checked, T, Code>,
): Extraction<T, Code | JsonCode> {
  const search = findCandidates(reply, stages.search);
  if (!search.ok) return search;
  const found = stages.join?.(search.value) ?? search.value;
  const { candidate, checked } = choose(found, stages.check, stages.prefer);
  const repairs = diagnosticsOf(candidate, found);
  if (candidate.problem) return fail(repairs);

  const diagnostics = [...repairs, ...stages.leftOut(candidate, found), ...(checked?.diagnostics ?? [])];
  if (checked?.ok === false) return fail(capDiagnostics(diagnostics, stages.search.limits.maxDiagnostics));
  const refused = refusedByStrict(diagnostics, stages.strict);
  if (refused) return fail(refused);
  const { place, start, end } = candidate;
  return { ok: true, value: stages.output(candidate, checked), diagnostics, found: { place, start, end } };
}
