import { capDiagnostics, fail, ok, type Result } from "@kit/core";
import type { JsonCode, JsonDiagnostic } from "./codes.js";
import type { Candidate } from "./find/candidate.js";
import { diagnosticsOf, findCandidates, searchOf } from "./find/find-candidates.js";
import { remainsAround } from "./left-out.js";
import type { RepairOptions } from "./options.js";
import type { JsonLocation } from "./pipeline.js";
import { refusedByStrict } from "./strict.js";

export interface JsonSpan extends JsonLocation {
  readonly value: unknown;
  /** Whether the reply ends before this value does. */
  readonly truncated: boolean;
}

/** Every top-level value outside the reasoning, in order. One that cannot be read is left out, with a warning. */
export function extractAllJson(reply: unknown, options: RepairOptions = {}): Result<JsonSpan[], JsonCode> {
  return extractEach(reply, options, ({ value, counts, place, start, end }) => ({
    value,
    truncated: counts.has("truncated"),
    place,
    start,
    end,
  }));
}

export function extractEach<T>(
  reply: unknown,
  options: RepairOptions,
  output: (candidate: Candidate) => T,
): Result<T[], JsonCode> {
  const search = searchOf({ ...options, marker: undefined });
  const found = findCandidates(reply, search);
  if (!found.ok) return found;
  const { candidates } = found.value;
  const diagnostics = capDiagnostics(
    candidates.flatMap((each, i) => [...diagnosticsOf(each, found.value), ...remainsAround(i, found.value)]),
    search.limits.maxDiagnostics,
  );
  const readable = candidates.filter(({ problem }) => !problem);
  if (readable.length === 0) return fail(diagnostics);
  const warnings = diagnostics.map(
    (each): JsonDiagnostic => (each.severity === "error" ? { ...each, severity: "warning" } : each),
  );
  const refused = refusedByStrict(warnings, options.strict);
  return refused ? fail(refused) : ok(readable.map(output), warnings);
}
