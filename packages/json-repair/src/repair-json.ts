import { ok, type Result } from "@kit/core";
import type { JsonCode } from "./codes.js";
import { searchOf } from "./find/find-candidates.js";
import { surroundingText } from "./left-out.js";
import type { RepairOptions } from "./options.js";
import { runPipeline } from "./pipeline.js";

/**
 * Repairs text that is meant to be one JSON value. Text around the value is left out, with a warning.
 *
 * @example
 * repairJson("{'on': True}"); // { ok: true, value: { on: true }, diagnostics: [wrong-quotes, foreign-literal] }
 */
export function repairJson(text: string, options: RepairOptions = {}): Result<unknown, JsonCode> {
  const result = runPipeline(text, {
    search: searchOf({ ...options, marker: undefined }, true),
    strict: options.strict,
    leftOut: surroundingText,
    output: ({ value }) => value,
  });
  return result.ok ? ok(result.value, result.diagnostics) : result;
}
