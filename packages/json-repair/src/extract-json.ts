import { capDiagnostics, fail, ok, type Result } from "@kit/core";
import type { JsonCode, JsonDiagnostic } from "./codes.js";
import type { Candidate, JsonPlace } from "./find/candidate.js";
import { findValues, readWhole } from "./find/find-values.js";
import { checkText, type LimitOptions, type Limits, limitsOf } from "./options.js";
import { type Schema, validate } from "./schema.js";

export interface ExtractOptions<T = unknown> extends LimitOptions {
  /** Takes the value after the last `MARKER=` or `MARKER:`, and refuses a reply that has none. */
  readonly marker?: string;
  /** Checks and types the value. Among several values, one that fits wins. */
  readonly schema?: Schema<T>;
  /** Among several values, one for which this holds wins. */
  readonly prefer?: (value: unknown) => boolean;
}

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

/**
 * Finds the JSON in a model's reply, and mends it. An object or array is taken as it is.
 *
 * @example
 * extractJson("Sure! {count: 2,}"); // { ok: true, value: { count: 2 }, diagnostics: [unquoted-key, trailing-comma], … }
 */
export function extractJson<T = unknown>(reply: unknown, options: ExtractOptions<T> = {}): Extraction<T> {
  return extract(reply, options, false) as Extraction<T>;
}

/** As `extractJson`, but the value is JSON text, with numbers spelled as they came. Valid JSON is not reformatted. */
export function extractJsonText(reply: unknown, options: ExtractOptions = {}): Extraction<string> {
  if (typeof reply !== "object" || reply === null) return extract(reply, options, true) as Extraction<string>;
  const result = extract(reply, options, false);
  return result.ok ? { ...result, value: JSON.stringify(reply) } : result;
}

function extract(reply: unknown, options: ExtractOptions, withText: boolean): Extraction<unknown> {
  const limits = limitsOf(options);
  const { marker, schema } = options;
  if (Array.isArray(reply) || Object.prototype.toString.call(reply) === "[object Object]") {
    return accept(reply, undefined, [], { place: "object", start: 0, end: 0 }, schema, limits);
  }
  const text = reply as string;
  const whole = marker === undefined ? readWhole(text, limits) : checkText(text, limits);
  if (whole) {
    if (!whole.ok) return whole;
    return accept(
      whole.value,
      withText ? text : undefined,
      whole.diagnostics,
      { place: "whole", start: 0, end: text.length },
      schema,
      limits,
    );
  }
  const values = findValues(text, limits, withText, marker);
  if (!values.ok) return values;

  const { candidates, lines, describe } = values.value;
  const ranked = marker === undefined ? candidates.toSorted((a, b) => b.rank - a.rank) : candidates.toReversed();
  const chosen = choose(ranked, options);
  const diagnostics = describe(chosen);
  if (chosen.problem) return fail(diagnostics);
  const other = ranked.find((candidate) => candidate !== chosen);
  if (other) {
    const { line } = lines.positionAt(chosen.start);
    const message = `The reply holds ${ranked.length} JSON values. The one on line ${line} was taken.`;
    diagnostics.push({ code: "several-values", severity: "warning", message, ...lines.positionAt(other.start) });
  }
  const { place, start, end } = chosen;
  return accept(chosen.value, withText ? chosen.text : undefined, diagnostics, { place, start, end }, schema, limits);
}

/** The best that both the schema and `prefer` accept; else the best that one does; else the best. */
function choose(ranked: readonly Candidate[], { schema, prefer }: ExtractOptions): Candidate {
  const best = ranked[0] as Candidate;
  if (ranked.length === 1 || (!schema && !prefer)) return best;
  const readable = ranked.filter((candidate) => !candidate.problem);
  const fitting = schema ? readable.filter((candidate) => "value" in validate(schema, candidate.value)) : [];
  const preferred = prefer && (fitting.length > 0 ? fitting : readable).find((candidate) => prefer(candidate.value));
  return preferred ?? fitting[0] ?? best;
}

function accept(
  value: unknown,
  text: string | undefined,
  diagnostics: readonly JsonDiagnostic[],
  found: JsonLocation,
  schema: Schema<unknown> | undefined,
  limits: Limits,
): Extraction<unknown> {
  const checked = schema ? validate(schema, value) : { value };
  if ("issues" in checked) return fail(capDiagnostics([...diagnostics, ...checked.issues], limits.maxDiagnostics));
  return { ok: true, value: text ?? checked.value, diagnostics, found };
}

export interface JsonSpan extends JsonLocation {
  readonly value: unknown;
  /** Whether the reply ends before this value does. */
  readonly truncated: boolean;
}

/** Every top-level value outside the reasoning, in order. One that cannot be read is left out, with a warning. */
export function extractAllJson(reply: unknown, options: LimitOptions = {}): Result<JsonSpan[], JsonCode> {
  return extractAll(reply, options, false);
}

/** With `withText`, each `value` is JSON text. */
export function extractAll(reply: unknown, options: LimitOptions, withText: boolean): Result<JsonSpan[], JsonCode> {
  const limits = limitsOf(options);
  if (typeof reply !== "string") {
    const one = extract(reply, options, false);
    return one.ok ? ok([{ value: one.value, truncated: false, ...one.found }]) : one;
  }
  const whole = readWhole(reply, limits);
  if (whole) {
    if (!whole.ok) return whole;
    return ok(
      [{ value: withText ? reply : whole.value, truncated: false, place: "whole", start: 0, end: reply.length }],
      whole.diagnostics,
    );
  }
  const values = findValues(reply, limits, withText);
  if (!values.ok) return values;
  const { candidates, describe } = values.value;
  const diagnostics = capDiagnostics(candidates.flatMap(describe), limits.maxDiagnostics);
  const spans = candidates
    .filter((candidate) => !candidate.problem)
    .map(({ value, text, counts, place, start, end }) => ({
      value: withText ? text : value,
      truncated: counts.has("truncated"),
      place,
      start,
      end,
    }));
  if (spans.length === 0) return fail(diagnostics);
  return ok(
    spans,
    diagnostics.map((each) => (each.severity === "error" ? { ...each, severity: "warning" } : each)),
  );
}
