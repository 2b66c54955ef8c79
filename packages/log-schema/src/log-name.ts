import { type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { isCaseLog } from "./case-log.js";
import type { LogCode } from "./codes.js";
import type { Log } from "./schema.js";
import { type Suite, type SuiteOption, suiteOf, testcaseOf, withdrawn } from "./suite.js";

export interface LogName {
  readonly testcase: string;
  readonly algo: string;
  readonly method: string;
  readonly language: string;
  readonly level: number;
  readonly run: number;
  readonly error: boolean;
}

const NAME = /^([^_]+)_([^_]+)_([^_]+)_([^_]+)_level(\d{1,6})_run(\d{1,15})(_error)?\.json$/;

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** Reads `{testcase}_{algo}_{method}_{language}_level{level}_run{run}.json`, in any letter case, with or without its folder. */
export function parseLogName(name: string, options: SuiteOption = {}): Result<LogName, LogCode> {
  const suite = suiteOf(options);
  const problem = (message: string): Diagnostic<LogCode> => ({ code: "bad-name", severity: "error", message });
  const match = typeof name === "string" ? NAME.exec(baseName(name).toLowerCase()) : null;
  if (!match)
    return fail(
      problem(`Expected a name such as chat_strict_json_ja_level2_run1.json, got ${quote(String(name), 80)}.`),
    );
  const [, testcase = "", algo = "", method = "", language = "", level = "", run, error] = match;
  const patterns = Object.keys(suite.patterns);
  const levels = suite.patterns[patterns.find((pattern) => testcaseOf(suite, pattern) === testcase) ?? ""]?.levels;
  const parts = [
    ["testcase", testcase, patterns.map((pattern) => testcaseOf(suite, pattern))],
    ["algo", algo, suite.algos],
    ["method", method, suite.methods],
    ["language", language, suite.languages],
    ["level", String(Number(level)), levels && Object.keys(levels)],
  ] as const;
  const problems = parts
    .filter(([, given, allowed]) => allowed && !allowed.includes(given))
    .map(([part, given, allowed]) =>
      problem(
        `${part === "method" ? withdrawn(suite, given) : ""}The ${part} must be one of ${allowed?.join(", ")}, got ${quote(given)}.`,
      ),
    );
  if (Number(run) < 1) problems.push(problem("The run counts from 1."));
  return problems.length > 0
    ? fail(problems)
    : ok({ testcase, algo, method, language, level: Number(level), run: Number(run), error: error !== undefined });
}

export function formatLogName({ testcase, algo, method, language, level, run, error }: LogName): string {
  return `${testcase}_${algo}_${method}_${language}_level${level}_run${run}${error ? "_error" : ""}.json`;
}

export function algoOf(log: Log): string {
  if (isCaseLog(log)) return log.algo;
  const pattern = log.experiment_pattern;
  const end = pattern.lastIndexOf("_");
  return end < 0 ? pattern : pattern.slice(0, end);
}

export function nameOf(log: Log, suite: Suite): LogName {
  const { pattern, method, language, level, iteration: run } = log;
  return {
    testcase: testcaseOf(suite, pattern),
    algo: algoOf(log),
    method,
    language,
    level,
    run,
    error: typeof log.error === "string",
  };
}
