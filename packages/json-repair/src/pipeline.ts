// Every function of the package is these stages: find the candidates, choose one, and check it.

import { capDiagnostics, fail, type Result } from "@kit/core";
import { type Check, choose } from "./choose.js";
import type { JsonCode, JsonDiagnostic } from "./codes.js";
import type { Candidate, JsonPlace } from "./find/candidate.js";
import { diagnosticsOf, type Found, findCandidates, type Search } from "./find/find-candidates.js";
import type { RepairOptions } from "./options.js";
import { refusedByStrict } from "./strict.js";

/** Where a value was found: `reply.slice(start, end)` is its text. */
export interface JsonLocation {
  readonly place: JsonPlace;
  readonly start: number;
  readonly end: number;
}

/** A `Result` whose success also tells where the value was found. */
export type Extraction<T> =
  | (Extract<Result<T, JsonCode>, { ok: true }> & { readonly found: JsonLocation })
  | Extract<Result<T, JsonCode>, { ok: false }>;

export interface Stages<Checked, T> {
  readonly search: Search;
  readonly strict?: RepairOptions["strict"];
  readonly prefer?: (value: unknown) => boolean;
  readonly check?: Check<Checked>;
  /** Tells of what the reply holds besides the chosen value. */
  readonly leftOut: (chosen: Candidate, found: Found) => JsonDiagnostic[];
  /** What the caller gets. `checked` is undefined with no check. */
  readonly output: (chosen: Candidate, checked: { readonly value: Checked } | undefined) => T;
}

export function runPipeline<Checked, T>(reply: unknown, stages: Stages<Checked, T>): Extraction<T> {
  const found = findCandidates(reply, stages.search);
  if (!found.ok) return found;
  const { candidate, checked } = choose(found.value, stages.check, stages.prefer);
  const repairs = diagnosticsOf(candidate, found.value);
  if (candidate.problem) return fail(repairs);

  const diagnostics = [...repairs, ...stages.leftOut(candidate, found.value), ...(checked?.diagnostics ?? [])];
  if (checked?.ok === false) return fail(capDiagnostics(diagnostics, stages.search.limits.maxDiagnostics));
  const refused = refusedByStrict(diagnostics, stages.strict);
  if (refused) return fail(refused);
  const { place, start, end } = candidate;
  return { ok: true, value: stages.output(candidate, checked), diagnostics, found: { place, start, end } };
}
