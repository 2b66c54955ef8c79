import { ok, type Result } from "@kit/core";
import { CASE_LOG, type CaseLog, storedUsage, type Usage } from "../case-log.js";
import type { LogCode } from "../codes.js";
import type { Scalar } from "../fields/compare.js";
import type { Rules } from "../fields/field-rules.js";
import { asJson } from "../fields/flatten.js";
import { gradeReply } from "../fields/grade-fields.js";
import type { Remarks } from "../fields/remarks.js";
import { unusedSecrets } from "../fields/unused-rules.js";
import { parseLog } from "../parse-log.js";
import { type Failure, isUnexpected, loggedField, textOf } from "./logged-fields.js";

/** What was tried on one of your own documents. */
export interface CaseAttempt {
  /** The document's name. */
  readonly case: string;
  /** The variant's name. */
  readonly algo: string;
  /** Anything else to sum up or compare by, such as `{ model: "qwen2.5:7b" }`. */
  readonly labels?: Readonly<Record<string, Scalar>>;
  readonly rules?: Rules;
  /** The paths whose values are hidden in reports and exports. */
  readonly secret?: readonly string[];
  readonly usage?: Usage;
  /** Default 1. `writeLog` sets it to the run's number. */
  readonly iteration?: number;
  /** The text that the model was given, which a judge needs. */
  readonly source?: string;
  /** What the model said. */
  readonly response?: string;
  /** What was changed or guessed in reading that. */
  readonly notes?: readonly string[];
  readonly pattern?: string;
  readonly level?: number;
  readonly method?: string;
  readonly language?: string;
}

export function gradeCase(
  extracted: unknown,
  expected: object,
  attempt: CaseAttempt,
  remarks?: Remarks,
): Result<CaseLog, LogCode> {
  return withFields({ ...headOf(attempt), ...remarks, error: null }, { extracted, expected, rules: attempt.rules });
}

export function failedCaseLog(failure: Failure, expected: object, attempt: CaseAttempt): Result<CaseLog, LogCode> {
  return withFields({ ...headOf(attempt), ...failure }, { extracted: null, expected, rules: attempt.rules });
}

/** The same attempt by other rules, or against another answer. */
export function regrade(
  log: CaseLog,
  rules: Rules | undefined,
  expected: object = log.expected,
): Result<CaseLog, LogCode> {
  const graded = withFields(log, { extracted: log.extracted, expected, rules });
  return graded.ok ? ok(withVerdictsOf(log, graded.value), graded.diagnostics) : graded;
}

/** A judge's verdict stays while its question does. */
export function withVerdictsOf(old: CaseLog | undefined, log: CaseLog): CaseLog {
  const questionOf = (field: CaseLog["expected_fields"][number]): string =>
    JSON.stringify([field.name, field.value, field.expected, field.for_judge]);
  const verdicts = new Map(old?.expected_fields.map((field) => [questionOf(field), field]));
  const fields = log.expected_fields.map((field) => {
    const { status, judge } = (field.for_judge && verdicts.get(questionOf(field))) || field;
    return { ...field, status, ...(judge && { judge }) };
  });
  return { ...log, expected_fields: fields };
}

function headOf(attempt: CaseAttempt): object {
  const { algo, labels, iteration = 1, pattern, level, method, language, secret, usage, notes } = attempt;
  const head = {
    ...CASE_LOG,
    case: attempt.case,
    algo,
    labels,
    iteration,
    pattern,
    level,
    method,
    language,
    secret,
    usage: usage && storedUsage(usage),
    request_content: attempt.source,
    ai_response: attempt.response,
    notes: notes?.length ? notes : undefined,
  };
  return asJson(head) as object;
}

function withFields(
  head: Remarks & { readonly error?: string | null },
  { extracted, expected, rules }: { extracted: unknown; expected: object; rules: Rules | undefined },
): Result<CaseLog, LogCode> {
  const graded = gradeReply(head.error ? {} : extracted, expected, rules, head);
  if (!graded.ok) return graded;
  const { fields, withOddLabel } = graded.value;
  const log = parseLog({
    ...head,
    expected_fields: fields
      .filter((field) => !isUnexpected(field))
      .map((field) => ({
        ...loggedField(field),
        expected: textOf(field.expected),
        ...(field.status === "pending" && { for_judge: true }),
        ...(withOddLabel.has(field) && { odd_label: true }),
      })),
    unexpected_fields: fields.filter(isUnexpected).map(loggedField),
    expected: asJson(expected),
    extracted: asJson(extracted),
  });
  if (!log.ok) return log;
  const made = log.value as CaseLog;
  return ok(made, [...graded.diagnostics, ...unusedSecrets(made.secret, [made.extracted, made.expected])]);
}
