// Makes the log of an attempt: a case log when the attempt names its `case`, and else one of format 2.0.
import type { Result } from "@kit/core";
import type { CaseLog } from "../case-log.js";
import { type LogCode, refuse } from "../codes.js";
import type { Log } from "../schema.js";
import { type CaseAttempt, failedCaseLog, gradeCase } from "./grade-case.js";
import { type Attempt, failedSuiteLog, gradeInSuite } from "./grade-in-suite.js";
import { failureOf } from "./logged-fields.js";

const namesCase = (attempt: Attempt | CaseAttempt): attempt is CaseAttempt =>
  "case" in attempt && attempt.case !== undefined;

/** The log of an extraction, held against the right answer as by `gradeFields`. */
export function gradeExtraction(extracted: unknown, expected: object, attempt: CaseAttempt): Result<CaseLog, LogCode>;
export function gradeExtraction(extracted: unknown, expected: object, attempt: Attempt): Result<Log, LogCode>;
export function gradeExtraction(
  extracted: unknown,
  expected: object,
  attempt: Attempt | CaseAttempt,
): Result<Log, LogCode> {
  return namesCase(attempt) ? gradeCase(extracted, expected, attempt) : gradeInSuite(extracted, expected, attempt);
}

/** The log of an attempt that gave no extraction, in which every field is missing. `response` is what the model said. */
export function errorLog(
  error: unknown,
  attempt: CaseAttempt & { readonly expected: object },
): Result<CaseLog, LogCode>;
export function errorLog(error: unknown, attempt: Attempt & { readonly response?: string }): Result<Log, LogCode>;
export function errorLog(
  error: unknown,
  attempt: (Attempt | CaseAttempt) & { readonly response?: string; readonly expected?: object },
): Result<Log, LogCode> {
  if (!namesCase(attempt)) return failedSuiteLog(failureOf(error), attempt);
  if (!attempt.expected)
    return refuse(
      "no-expected-value",
      "Give the case's right answer as `expected`, so that its fields count as missing.",
    );
  return failedCaseLog(failureOf(error), attempt.expected, attempt);
}
