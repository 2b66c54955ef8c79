// Logs of format 2.0, whose suite says which fields there are.
import { isRecord, ok, type Result } from "@kit/core";
import { type LogCode, refuse } from "../codes.js";
import type { Rules } from "../fields/field-rules.js";
import { type Field, gradeFields } from "../fields/grade-fields.js";
import { pathTo, topOf } from "../fields/path.js";
import { parseLog } from "../parse-log.js";
import type { Log } from "../schema.js";
import { fieldsOf, properName, type Suite, type SuiteOption, suiteOf } from "../suite.js";
import { type Failure, isUnexpected, loggedField } from "./logged-fields.js";

/** What was tried on a pattern of a suite. */
export interface Attempt extends SuiteOption {
  readonly pattern: string;
  readonly level: number;
  readonly algo: string;
  readonly method: string;
  readonly language: string;
  readonly rules?: Rules;
  /** Default 1. `writeLog` sets it to the run's number. */
  readonly iteration?: number;
  /** The text that the model was given, which a judge needs. */
  readonly source?: string;
}

/** Stands for the answer of free text that was given none. No text equals it. */
const ANY_TEXT = "\0any text";

export function gradeInSuite(extracted: unknown, expected: object, attempt: Attempt): Result<Log, LogCode> {
  const suite = suiteOf(attempt);
  if (!isRecord(extracted))
    return refuse("not-an-object", "The extraction is not an object of fields. Record it with errorLog.");
  const given = new Map<string, unknown>(Object.entries(expected));
  const names = [...new Set([...namesOf(suite, attempt), ...given.keys()])];
  const isFreeText = (name: string): boolean => suite.free_text?.includes(name) === true;
  const unknown = names.find((name) => !given.has(name) && !isFreeText(name));
  if (unknown !== undefined) return refuse("no-expected-value", `Give the expected value of ${unknown}.`, [unknown]);

  const answers = names.map((name): [string, unknown] => [name, given.has(name) ? given.get(name) : ANY_TEXT]);
  const judged = answers.filter(([name, value]) => isFreeText(name) && typeof value !== "object");
  const rules = {
    ...Object.fromEntries(judged.map(([name]) => [pathTo("", name), "judge" as const])),
    ...attempt.rules,
  };
  const graded = gradeFields(extracted, Object.fromEntries(answers), { rules });
  if (!graded.ok) return graded;

  const { fields } = graded.value;
  const byKey = new Map(names.map((name): [string, Field[]] => [pathTo("", name), []]));
  for (const field of fields) if (!isUnexpected(field)) byKey.get(topOf(field.path))?.push(field);
  const ungraded = names.filter((name) => byKey.get(pathTo("", name))?.length === 0);
  const logged = namedByKey([...names, ...Object.keys(extracted)], fields);
  const log = parseLog(
    {
      ...headOf(attempt, suite),
      expected_fields: [...byKey.values()].flat().map(logged),
      unexpected_fields: fields.filter(isUnexpected).map(logged),
      ...(ungraded.length > 0 && { ungraded_fields: ungraded }),
      error: null,
    },
    { suite },
  );
  return log.ok ? ok(log.value, [...log.diagnostics, ...graded.diagnostics]) : log;
}

/** In this format the field of a key at the top has that key as its name, also with a dot in it. */
function namedByKey(keys: readonly string[], fields: readonly Field[]): (field: Field) => object {
  const paths = new Set(fields.map(({ path }) => path));
  const plain = new Map(keys.filter((key) => key && !paths.has(key)).map((key) => [pathTo("", key), key]));
  return (field) => loggedField({ ...field, path: plain.get(field.path) ?? field.path });
}

export function failedSuiteLog(
  failure: Failure,
  attempt: Attempt & { readonly response?: string },
): Result<Log, LogCode> {
  const suite = suiteOf(attempt);
  const fields = namesOf(suite, attempt).map((name) => ({ name, value: null, status: "missing" }));
  return parseLog(
    {
      ...headOf(attempt, suite),
      expected_fields: fields,
      unexpected_fields: [],
      ...failure,
      ai_response: attempt.response ?? null,
    },
    { suite },
  );
}

function namesOf(suite: Suite, { pattern, level }: Attempt): string[] {
  return fieldsOf(suite, properName(pattern, Object.keys(suite.patterns)) ?? pattern, level) ?? [];
}

function headOf({ pattern, level, algo, method, language, iteration = 1, source }: Attempt, suite: Suite): object {
  const proper = properName(method, suite.methods) ?? method;
  return {
    pattern,
    level,
    iteration,
    method,
    language,
    // The format spells this one method short.
    experiment_pattern: `${algo}_${proper === "generable" ? "gen" : proper}`,
    request_content: source ?? null,
  };
}
