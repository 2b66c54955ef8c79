import { capDiagnostics, fail, ok, type Result } from "@kit/core";
import type { JsonCode } from "./codes.js";
import type { Candidate } from "./find/candidate.js";
import { diagnosticsOf, findCandidates } from "./find/find-candidates.js";
import { type LimitOptions, limitsOf } from "./options.js";
import type { JsonLocation } from "./pipeline.js";

export interface JsonSpan extends JsonLocation {
  readonly value: unknown;
  /** Whether the reply ends before this value does. */
  readonly truncated: boolean;
}

/** Every top-level value outside the reasoning, in order. One that cannot be read is left out, with a warning. */
export function extractAllJson(reply: unknown, options: LimitOptions = {}): Result<JsonSpan[], JsonCode> {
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
  options: LimitOptions,
  output: (candidate: Candidate) => T,
): Result<T[], JsonCode> {
  const limits = limitsOf(options);
  const found = findCandidates(reply, { limits });
  if (!found.ok) return found;
  const { candidates } = found.value;
  const diagnostics = capDiagnostics(
    candidates.flatMap((each) => diagnosticsOf(each, found.value)),
    limits.maxDiagnostics,
  );
  const readable = candidates.filter(({ problem }) => !problem);
  if (readable.length === 0) return fail(diagnostics);
  return ok(
    readable.map(output),
    diagnostics.map((each) => (each.severity === "error" ? { ...each, severity: "warning" } : each)),
  );
}
