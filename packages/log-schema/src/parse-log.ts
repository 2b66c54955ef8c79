import { capDiagnostics, type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import type { ZodError } from "zod";
import { asStored, CASE_LOG, caseLogShape, isCaseLog, withEveryKey } from "./case-log.js";
import { type LogCode, refuse } from "./codes.js";
import { isWithin, pathTo } from "./fields/path.js";
import { MAX_LENGTH, refuseTooDeep } from "./limits.js";
import { baseName, formatLogName, nameOf, parseLogName } from "./log-name.js";
import { breachesOf } from "./rules.js";
import { type Log, shapeOf } from "./schema.js";
import { fieldsOf, properName, type Suite, type SuiteOption, suiteOf } from "./suite.js";

export interface LogOptions extends SuiteOption {
  /** With it, the name is held against the content. */
  readonly fileName?: string;
  /** In UTF-16 code units. Default 16 Mi. */
  readonly maxLength?: number;
  /** Per code; one more counts the rest. Default 100. */
  readonly maxDiagnostics?: number;
}

/** Checks a log, as text or parsed, and tells all its errors at once. Unknown keys are kept. */
export function parseLog(input: unknown, options: LogOptions = {}): Result<Log, LogCode> {
  const { fileName, maxLength = MAX_LENGTH, maxDiagnostics } = options;
  const suite = suiteOf(options);
  let value = input;
  if (typeof input === "string") {
    if (input.length > maxLength)
      return refuse("too-large", `The log is over the limit of ${maxLength} characters (option maxLength).`);
    try {
      value = JSON.parse(input.charCodeAt(0) === 0xfeff ? input.slice(1) : input);
    } catch (error) {
      // The engine's message can quote the text, and with it a secret.
      const place = / at position \d+/.exec((error as Error).message)?.[0] ?? "";
      return refuse("not-json", input.trim() ? `The log is cut off or not JSON${place}.` : "The log is empty.");
    }
  }
  if (
    typeof value !== "object" ||
    value === null ||
    !("expected_fields" in value || "pattern" in value || "experiment_pattern" in value || isCaseLog(value as Log))
  ) {
    return refuse("not-a-log", "This JSON is not an extraction log: it has no pattern and no expected_fields.");
  }
  const tooDeep = refuseTooDeep("The log", value);
  if (tooDeep) return tooDeep;
  const log = value as Log;
  const checked = isCaseLog(log) ? checkCaseLog(log) : checkInSuite(log, suite, fileName);
  return checked.ok ? checked : fail(capDiagnostics(checked.diagnostics, maxDiagnostics));
}

function issuesOf(error: ZodError | undefined): Diagnostic<LogCode>[] {
  return (error?.issues ?? []).map(({ message, path }) => ({
    code: "invalid-value",
    severity: "error",
    message: `${message}.`,
    path: path as string[],
  }));
}

function checkCaseLog(stored: Log): Result<Log, LogCode> {
  if (typeof stored.version === "number" && stored.version > CASE_LOG.version)
    return refuse(
      "newer-version",
      `This is a case log of version ${stored.version}. Update @kit/log-schema to read it.`,
    );
  const log = withEveryKey(stored);
  const errors = [...issuesOf(caseLogShape().safeParse(log).error), ...breachesOf(log, undefined)];
  return errors.length > 0 ? fail(errors) : ok(log);
}

/** A nested field stands for its key at the top, and `ungraded_fields` are rightly empty or ignored. */
function listsJust(wanted: readonly string[], { expected_fields: fields, ungraded_fields: ungraded }: Log): boolean {
  if (wanted.length === fields.length && fields.every(({ name }) => wanted.includes(name))) return true;
  const names: unknown[] = [...fields.map(({ name }) => name), ...(Array.isArray(ungraded) ? ungraded : [])];
  const keys = new Set(
    names.map((name) => wanted.find((key) => key === name || isWithin(String(name), pathTo("", key)))),
  );
  return keys.size === wanted.length && !keys.has(undefined);
}

function checkInSuite(given: Log, suite: Suite, fileName: string | undefined): Result<Log, LogCode> {
  const diagnostics: Diagnostic<LogCode>[] = [];
  let log = given;
  let { error } = shapeOf(suite).safeParse(log);
  if (error) {
    log = inProperCase(log, suite, diagnostics);
    ({ error } = shapeOf(suite).safeParse(log));
  }
  const errors = breachesOf(log, suite);
  if (error || errors.length > 0) return fail([...issuesOf(error), ...errors, ...diagnostics]);

  const wanted = fieldsOf(suite, log.pattern, log.level) ?? [];
  if (!listsJust(wanted, log)) {
    const listed = quote(log.expected_fields.map(({ name }) => name).join(", "), 200);
    diagnostics.push({
      code: "field-list",
      severity: "warning",
      message: `${log.pattern} at level ${log.level} expects ${wanted.join(", ")}, but the log lists ${listed}.`,
      path: ["expected_fields"],
    });
  }
  const proper = nameOf(log, suite);
  if (fileName !== undefined && baseName(fileName) !== formatLogName(proper)) {
    const named = parseLogName(fileName, { suite });
    // An error log may go without `_error`.
    if (
      !named.ok ||
      formatLogName({ ...named.value, error: named.value.error || proper.error }) !== formatLogName(proper)
    ) {
      diagnostics.push({
        code: "name-mismatch",
        severity: "warning",
        message: `The file name disagrees with the content, which is that of ${quote(formatLogName(proper), 120)}.`,
      });
    }
  }
  return ok(log, diagnostics);
}

function inProperCase(log: Log, suite: Suite, diagnostics: Diagnostic<LogCode>[]): Log {
  let result = log;
  for (const [key, allowed] of [
    ["pattern", Object.keys(suite.patterns)],
    ["method", suite.methods],
    ["language", suite.languages],
  ] as const) {
    const given: unknown = log[key];
    const proper = properName(given, allowed);
    if (proper === undefined || proper === given) continue;
    result = { ...result, [key]: proper };
    diagnostics.push({
      code: "letter-case",
      severity: "warning",
      message: `Read ${quote(String(given))} as ${quote(proper)}.`,
      path: [key],
    });
  }
  return result;
}

/** The text of a log's file. */
export function formatLog(log: Log): string {
  return `${JSON.stringify(isCaseLog(log) ? asStored(log) : log, null, 2)}\n`;
}
