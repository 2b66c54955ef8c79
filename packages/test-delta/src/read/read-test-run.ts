import { type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { relativeTo } from "../paths.js";
import type { TestRun } from "../test-run.js";
import { withDistinctIds } from "./distinct-ids.js";
import { fieldsOf } from "./fields.js";
import { BadReport, type Report } from "./format.js";
import { READERS } from "./formats/index.js";
import { describeOtherFormat } from "./other-formats.js";
import { rootNameOf } from "./xml.js";

export const FORMATS = [
  "pytest",
  "junit",
  "jest",
  "vitest",
  "ctrf",
  "go",
  "tap",
  "mocha",
  "rspec",
  "trx",
  "nunit",
  "cargo",
] as const;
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

/** Reads a report in any of the formats that the manual lists. JSON may come as text or parsed. */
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
  const { parsed, jsonProblem } = parse(report);
  const reader = READERS.find(({ detect }) => detect(parsed));
  if (!reader) {
    const other = describeOtherFormat(parsed, jsonProblem !== undefined);
    return other
      ? refuse("unknown-format", other)
      : refuse("not-json", `The report is cut off or not JSON: ${jsonProblem}.`);
  }
  if (format && reader.name !== format.replace("vitest", "jest"))
    return refuse("unknown-format", `This is a report of ${reader.name}, not of ${format}.`);
  try {
    return finish(reader.read(parsed, base));
  } catch (error) {
    if (error instanceof BadReport) return refuse("bad-report", error.message, error.place);
    throw error;
  }
}

function parse(report: unknown): { parsed: Report; jsonProblem?: string } {
  const text = typeof report === "string" ? report.trimStart() : "";
  const xmlRoot = rootNameOf(text);
  try {
    return { parsed: { text, xmlRoot, json: fieldsOf(text.startsWith("{") ? JSON.parse(text) : report) } };
  } catch (error) {
    return { parsed: { text, xmlRoot, json: {} }, jsonProblem: (error as Error).message };
  }
}

function finish({ tests, gaps = [], ...rest }: TestRun): Result<TestRun, ReadCode> {
  const diagnostics = gaps.map(
    (message): Diagnostic<ReadCode> => ({ code: "incomplete-run", severity: "warning", message }),
  );
  const { tests: distinct, repeated } = withDistinctIds(tests);
  if (repeated[0] !== undefined)
    diagnostics.push({
      code: "duplicate-id",
      severity: "info",
      message: `${repeated.length} names occur more than once, such as ${quote(repeated[0], 80)}. Later ones got #2 and so on.`,
    });
  const bare = tests.filter(({ failure, follows }) => failure?.frames.length === 0 && !follows).length;
  if (bare > 0)
    diagnostics.push({
      code: "details-missing",
      severity: "info",
      message: `Failures with no traceback are grouped by their messages alone. This report has ${bare}.`,
    });
  return ok({ ...rest, tests: distinct, gaps }, diagnostics);
}
