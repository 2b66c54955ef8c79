import { fail, type Result } from "@kit/core";

/** Every diagnostic code of this package. docs/reference.md explains each. */
export type LogCode =
  // Reading and writing
  | "not-json"
  | "not-a-log"
  | "newer-version"
  | "other-file"
  | "unreadable-file"
  | "unwritable-file"
  | "not-utf8"
  | "too-large"
  | "too-deep"
  | "invalid-value"
  | "status-mismatch"
  | "duplicate-field"
  | "error-log"
  | "field-list"
  | "name-mismatch"
  | "letter-case"
  | "bad-name"
  | "bad-suite"
  // Grading
  | "not-an-object"
  | "no-expected-value"
  | "bad-rule"
  | "unused-rule"
  | "odd-answer"
  | "cannot-regrade"
  | "bad-verdict"
  | "judge-failed"
  // Comparing
  | "no-logs"
  | "no-shared-cases"
  | "variants-overlap"
  // Running
  | "bad-experiment"
  | "bad-case"
  | "no-reply"
  | "other-logs"
  | "mixed-logs"
  | "interrupted";

/** Also the `error_type` of an attempt that says nothing about its variant. */
export const NO_REPLY = "no-reply";

export function refuse(code: LogCode, message: string, path?: readonly (string | number)[]): Result<never, LogCode> {
  return fail({ code, severity: "error", message, ...(path && { path }) });
}
