import { fail, type Result } from "@kit/core";
import type { LogCode } from "./codes.js";
import { refuseTooDeep } from "./limits.js";
import { parseLog } from "./parse-log.js";
import type { Log, Status } from "./schema.js";
import { AITESTAPP_SUITE, fieldsOf, type SuiteOption } from "./suite.js";

/** What was tried. */
export interface Attempt extends SuiteOption {
  readonly pattern: string;
  readonly level: number;
  readonly algo: string;
  readonly method: string;
  readonly language: string;
  /** Default 1. `writeLog` sets it to the run's number. */
  readonly iteration?: number;
  /** The text that the model was given, which a judge needs. */
  readonly source?: string;
}

function headOf({ pattern, level, algo, method, language, iteration = 1, source }: Attempt): object {
  return {
    pattern,
    level,
    iteration,
    method,
    language,
    experiment_pattern: `${algo}_${method === "generable" ? "gen" : method}`,
    request_content: source ?? null,
  };
}

/** The number 22 is the text "22". Nothing is trimmed or folded. */
function textOf(value: unknown): string | null {
  return value == null ? null : typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** The log of an extraction, held against the expected values. Free text that is not exactly equal is `pending`. */
export function gradeExtraction(
  extracted: unknown,
  expected: Readonly<Record<string, string | number>>,
  attempt: Attempt,
): Result<Log, LogCode> {
  const { suite = AITESTAPP_SUITE } = attempt;
  if (typeof extracted !== "object" || extracted === null || Array.isArray(extracted)) {
    return fail({
      code: "not-an-object",
      severity: "error",
      message: "The extraction is not an object of fields. Record it with errorLog.",
    });
  }
  const tooDeep = refuseTooDeep("The extraction", extracted) ?? refuseTooDeep("The expected value", expected);
  if (tooDeep) return tooDeep;
  const [got, right] = [new Map(Object.entries(extracted)), new Map(Object.entries(expected))];
  const names = new Set([...(fieldsOf(suite, attempt.pattern, attempt.level) ?? []), ...right.keys()]);
  const unknown = [...names].find((name) => !right.has(name) && !suite.free_text?.includes(name));
  if (unknown !== undefined)
    return fail({
      code: "no-expected-value",
      severity: "error",
      message: `Give the expected value of ${unknown}.`,
      path: [unknown],
    });
  const expectedFields = [...names].map((name) => {
    const value = textOf(got.get(name));
    const equal =
      value === textOf(right.get(name)) && typeof got.get(name) !== "object" && typeof got.get(name) !== "boolean";
    const status: Status = value
      ? equal
        ? "correct"
        : suite.free_text?.includes(name)
          ? "pending"
          : "wrong"
      : "missing";
    return { name, value, status };
  });
  const unexpected = [...got]
    .map(([name, value]) => ({ name, value: textOf(value), status: "unexpected" }))
    .filter(({ name, value }) => value && !names.has(name));
  return parseLog(
    { ...headOf(attempt), expected_fields: expectedFields, unexpected_fields: unexpected, error: null },
    { suite },
  );
}

/** The log of an attempt that gave no extraction. `response` is what the model said, if anything. */
export function errorLog(error: unknown, attempt: Attempt & { readonly response?: string }): Result<Log, LogCode> {
  const { suite = AITESTAPP_SUITE, response } = attempt;
  const fields = (fieldsOf(suite, attempt.pattern, attempt.level) ?? []).map((name) => ({
    name,
    value: null,
    status: "missing",
  }));
  const [type, message] = error instanceof Error ? [error.name, error.message] : ["Error", String(error)];
  return parseLog(
    {
      ...headOf(attempt),
      expected_fields: fields,
      unexpected_fields: [],
      error: message || type,
      error_type: type,
      ai_response: response ?? null,
    },
    { suite },
  );
}
