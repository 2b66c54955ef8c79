import { createLineIndex, fail, ok, quote, type Result } from "@kit/core";
import type { JsonCode } from "./codes.js";
import { type Candidate, describe } from "./find/candidate.js";
import { findValues, readScalar, readWhole } from "./find/find-values.js";
import { skipSpace } from "./find/rank.js";
import { type LimitOptions, limitsOf } from "./options.js";

/**
 * Mends text that is meant to be one JSON value. Text around the value is left out, with a warning.
 *
 * @example
 * repairJson("{'on': True}"); // { ok: true, value: { on: true }, diagnostics: [wrong-quotes, foreign-literal] }
 */
export function repairJson(text: string, options: LimitOptions = {}): Result<unknown, JsonCode> {
  const limits = limitsOf(options);
  const whole = readWhole(text, limits);
  if (whole) return whole;
  const scalar = readScalar(text, 0, limits, false);
  if (scalar) return ok(scalar.value, describe(scalar, text, createLineIndex(text), limits));
  const values = findValues(text, limits, false);
  if (!values.ok) return values;

  const best = values.value.candidates.reduce((a: Candidate, b: Candidate) => (b.rank > a.rank ? b : a));
  const diagnostics = values.value.describe(best);
  if (best.problem) return fail(diagnostics);
  for (const [from, to] of [
    [skipSpace(text, 0), best.start],
    [skipSpace(text, best.end), text.length],
  ] as const) {
    if (from >= to) continue;
    const message = `Left out ${quote(text.slice(from, to))}, which is outside the value.`;
    diagnostics.push({
      code: "surrounding-text",
      severity: "warning",
      message,
      ...values.value.lines.positionAt(from),
    });
  }
  return ok(best.value, diagnostics);
}
