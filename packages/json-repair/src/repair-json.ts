import { ok, type Result } from "@kit/core";
import type { JsonCode } from "./codes.js";
import { surroundingText } from "./left-out.js";
import { type LimitOptions, limitsOf } from "./options.js";
import { runPipeline } from "./pipeline.js";

/**
 * Mends text that is meant to be one JSON value. Text around the value is left out, with a warning.
 *
 * @example
 * repairJson("{'on': True}"); // { ok: true, value: { on: true }, diagnostics: [wrong-quotes, foreign-literal] }
 */
export function repairJson(text: string, options: LimitOptions = {}): Result<unknown, JsonCode> {
  const result = runPipeline(text, {
    search: { limits: limitsOf(options), isOneValue: true },
    leftOut: surroundingText,
    output: ({ value }) => value,
  });
  return result.ok ? ok(result.value, result.diagnostics) : result;
}
