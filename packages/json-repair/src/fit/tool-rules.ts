// What holds for a tool call, whether a provider or Kit has read it.

import { fail, type Result } from "@kit/core";
import type { FitCode } from "./codes.js";

/** After these a value may lack its end, or a part. No tool may run on it. */
export const UNSAFE_TO_RUN: readonly FitCode[] = ["truncated", "ellipsis", "missing-quote", "last-resort"];

export function unknownTool(tools: object = {}): Result<never, FitCode> {
  return fail({
    code: "unknown-tool",
    severity: "error",
    message: `There is no such tool. Call one of: ${Object.keys(tools).join(", ").slice(0, 1000)}.`,
  });
}
