import { jsonTextOf } from "./find/candidate.js";
import { searchOf } from "./find/find-candidates.js";
import { otherData } from "./left-out.js";
import type { RepairOptions } from "./options.js";
import { type Extraction, runPipeline, type Stages } from "./pipeline.js";
import { assertSchema, type Schema, validate } from "./schema.js";

export interface ExtractOptions<T = unknown> extends RepairOptions {
  /** Takes the value after the last `MARKER=` or `MARKER:`, and refuses a reply that has none. */
  readonly marker?: string;
  /** Checks and types the value. Among several values, one that fits wins, unless it is only an example. */
  readonly schema?: Schema<T>;
  /** Among several values, one for which this holds wins. */
  readonly prefer?: (value: unknown) => boolean;
  /** Which of several equally likely values wins. Default `first`, but `last` with a marker. */
  readonly pick?: "first" | "last";
}

/**
 * Finds the JSON in a model's reply, and repairs it. An object or array is taken as it is.
 *
 * @example
 * extractJson("Sure! {count: 2,}"); // { ok: true, value: { count: 2 }, diagnostics: [unquoted-key, trailing-comma], … }
 */
export function extractJson<T = unknown>(reply: unknown, options: ExtractOptions<T> = {}): Extraction<T> {
  // With no schema, T is `unknown`.
  return extract(reply, options, (chosen, checked) => (checked ? checked.value : (chosen.value as T)));
}

/** As `extractJson`, but the value is JSON text, with numbers spelled as they came. Valid JSON is not reformatted. */
export function extractJsonText(reply: unknown, options: ExtractOptions = {}): Extraction<string> {
  return extract(reply, options, jsonTextOf);
}

function extract<Checked, T>(
  reply: unknown,
  options: ExtractOptions<Checked>,
  output: Stages<Checked, T>["output"],
): Extraction<T> {
  const { schema, prefer, strict } = options;
  if (schema !== undefined) assertSchema(schema);
  return runPipeline(reply, {
    search: searchOf(options),
    strict,
    prefer,
    check: schema && (({ value }) => validate(schema, value)),
    leftOut: otherData,
    output,
  });
}
