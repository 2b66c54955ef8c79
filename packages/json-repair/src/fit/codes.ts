import type { Diagnostic } from "@kit/core";
import { type JsonCode, REPAIRS, type RepairCode } from "../codes.js";

/** Every change that fitting makes. `info` has one reading; `warning` is a guess or a loss. */
export const CHANGES = {
  "to-number": "info",
  "to-string": "info",
  "to-boolean": "info",
  "to-member": "info",
  "to-null": "info",
  "to-list": "info",
  "to-object": "info",
  "empty-key": "info",
  "renamed-key": "info",
  "dropped-unit": "info",
  unwrapped: "info",
  "json-in-string": "info",
  "guessed-separator": "warning",
  "dropped-currency": "warning",
  "unchecked-unit": "warning",
  "not-applicable": "warning",
  "absent-key": "warning",
  "one-item": "warning",
  "keys-left-behind": "warning",
  "joined-values": "warning",
  "moved-key": "warning",
  "unfinished-item": "warning",
  "answer-in-prose": "warning",
  "does-not-fit": "warning",
  "validator-skipped": "warning",
} as const;

export type ChangeCode = keyof typeof CHANGES;
export type CallCode =
  | "bad-tool-call"
  | "unknown-tool"
  | "fenced-call"
  | "call-in-reasoning"
  | "invented-call"
  | "missing-tag"
  | "mark-in-value"
  | "guessed-type";
export type FitCode = JsonCode | ChangeCode | CallCode | "not-an-answer";
export interface FitDiagnostic extends Diagnostic<FitCode> {
  /** Only with `partial: "keep"`: the part as the reply has it, where it does not fit or was read as another value. */
  readonly got?: unknown;
}

export function severityOf(code: FitCode): Diagnostic["severity"] {
  return Object.hasOwn(CHANGES, code)
    ? CHANGES[code as ChangeCode]
    : Object.hasOwn(REPAIRS, code)
      ? REPAIRS[code as RepairCode][0]
      : "error";
}
