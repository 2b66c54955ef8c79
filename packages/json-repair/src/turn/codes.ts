import type { Diagnostic } from "@kit/core";
import type { CallCode, FitCode } from "../fit/codes.js";

/** Warnings about the calls of a turn, which `extractToolCalls` gives too. */
export const CALL_WARNINGS = {
  "only-example": "Left out a call that is only quoted, defined, proposed or given as an example.",
  "fenced-call": "This call is in a code block among text, so it may be an example, and not meant to be run.",
  "call-in-reasoning": "Left out a call that is only in the reasoning.",
  "invented-call": "Left out a call that follows a result or a turn of the user, which the model wrote itself.",
  "missing-tag": "Added a closing tag that is missing here.",
  "mark-in-value": "Read a delimiter of the format as part of this value. It may be a broken call instead.",
  "guessed-type": "The schema takes text here too, but this was read as the JSON that it spells.",
} as const satisfies Partial<Record<CallCode | "only-example", string>>;

/** Warnings about its text alone. */
export const TEXT_WARNINGS = {
  "unopened-reasoning":
    "This delimiter ends reasoning that never started, so the text before it may be reasoning. If the prompt opened it, set startsInReasoning.",
  "invented-result": "Left out a tool's result, or a turn of the user, that the model wrote itself.",
} as const;

export type TurnCode = FitCode | keyof typeof TEXT_WARNINGS | "bad-template" | "unknown-format";
export type TurnDiagnostic = Diagnostic<TurnCode>;
export type WarningCode = keyof typeof CALL_WARNINGS | keyof typeof TEXT_WARNINGS;
