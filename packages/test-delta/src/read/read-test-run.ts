import { type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import type { TestCase, TestRun } from "../test-run.js";
import { readCtrf } from "./ctrf.js";
import { BadReport, type Fields, fieldsOf, relativeTo } from "./fields.js";
import { readJest } from "./jest.js";
import { readJunit } from "./junit.js";
import { readPytest } from "./pytest.js";

export const FORMATS = ["pytest", "junit", "jest", "vitest", "ctrf"] as const;
export const MAX_LENGTH: number = 256 * 2 ** 20;

export type ReadCode =
  "too-large" | "not-json" | "unknown-format" | "bad-report" | "incomplete-run" | "details-missing" | "duplicate-id";

export interface ReadOptions {
  /** Default: told from the content. */
  readonly format?: (typeof FORMATS)[number];
  /** Cut from the start of absolute paths, so that ids are the same on every machine. pytest's JSON names its own. */
  readonly root?: string;
  /** In UTF-16 code units. Default 256 Mi. */
  readonly maxLength?: number;
}

/** Reads a report of pytest-json-report, Jest, Vitest or CTRF, as text or parsed, or JUnit XML. */
export function readTestRun(
  report: unknown,
  { format, root = "", maxLength = MAX_LENGTH }: ReadOptions = {},
): Result<TestRun, ReadCode> {
  const refuse = (code: ReadCode, message: string, place = {}): Result<never, ReadCode> =>
    fail({ code, severity: "error", message, ...place });
  const text = typeof report === "string" ? report : undefined;
  if (text !== undefined && text.length > maxLength)
    return refuse("too-large", `The report is over the limit of ${maxLength} characters (option maxLength).`);
  const base = relativeTo("", root).replace(/\/$/, "");
  const start = text?.trimStart() ?? "";
  const expected = "Expected JUnit XML, or the JSON of pytest-json-report, Jest, Vitest or CTRF";
  try {
    if (start.startsWith("<") && (format ?? "junit") === "junit") return finish(readJunit(start, base));
    if (text !== undefined && !start.startsWith("{"))
      return refuse("unknown-format", `${expected}; got ${start ? quote(start) : "empty text"}.`);
    const fields = fieldsOf(text === undefined ? report : JSON.parse(start));
    const found = formatOf(fields);
    if (!found)
      return refuse(
        "unknown-format",
        `${expected}; got the keys ${quote(Object.keys(fields).slice(0, 8).join(", "), 80)}.`,
      );
    if (format && found !== format.replace("vitest", "jest"))
      return refuse("unknown-format", `This is a report of ${found}, not of ${format}.`);
    return finish(
      found === "pytest" ? readPytest(fields) : found === "jest" ? readJest(fields, base) : readCtrf(fields, base),
    );
  } catch (error) {
    if (error instanceof BadReport) return refuse("bad-report", error.message, error.place);
    if (error instanceof SyntaxError) return refuse("not-json", `The report is cut off or not JSON: ${error.message}.`);
    throw error;
  }
}

function formatOf({ testResults, results, tests, exitcode, summary }: Fields): "pytest" | "jest" | "ctrf" | undefined {
  if (Array.isArray(testResults)) return "jest";
  if (Array.isArray(fieldsOf(results).tests)) return "ctrf";
  return Array.isArray(tests) || (exitcode !== undefined && summary) ? "pytest" : undefined;
}

function finish({ tests, gaps = [] }: TestRun): Result<TestRun, ReadCode> {
  const diagnostics = gaps.map(
    (message): Diagnostic<ReadCode> => ({ code: "incomplete-run", severity: "warning", message }),
  );
  const ids = new Set<string>();
  const repeats = new Map<string, number>();
  const distinct = tests.map((test): TestCase => {
    let { id } = test;
    while (ids.size === ids.add(id).size) {
      repeats.set(test.id, (repeats.get(test.id) ?? 1) + 1);
      id = `${test.id} #${repeats.get(test.id)}`;
    }
    return id === test.id ? test : { ...test, id };
  });
  const [repeated] = repeats.keys();
  if (repeated !== undefined)
    diagnostics.push({
      code: "duplicate-id",
      severity: "info",
      message: `${repeats.size} names occur more than once, such as ${quote(repeated, 80)}. Later ones got #2 and so on.`,
    });
  const bare = tests.filter(({ failure }) => failure && failure.frames.length === 0).length;
  if (bare > 0)
    diagnostics.push({
      code: "details-missing",
      severity: "info",
      message: `${bare} failures have no traceback, so they are grouped by their messages alone.`,
    });
  return ok({ tests: distinct, gaps }, diagnostics);
}
