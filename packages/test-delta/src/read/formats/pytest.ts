// The report of pytest-json-report.

import { relativeTo } from "../../paths.js";
import type { Failure, Outcome, TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { countOf, type Fields, fieldsOf, listOf, textOf } from "../fields.js";
import { BadReport, type Format, type Report } from "../format.js";

const OUTCOMES = new Map<unknown, Outcome>([
  ["passed", "passed"],
  ["xpassed", "passed"],
  ["failed", "failed"],
  ["error", "error"],
  ["skipped", "skipped"],
  ["xfailed", "skipped"],
]);
const EXIT_CODES = new Map<unknown, string>([
  [2, "pytest was interrupted (exit code 2), so some tests did not run."],
  [3, "pytest had an internal error (exit code 3)."],
  [4, "pytest was called wrongly (exit code 4)."],
]);

export const pytest: Format = {
  name: "pytest",
  detect: ({ json }) => Array.isArray(json.tests) || (json.exitcode !== undefined && Boolean(json.summary)),
  read,
};

function read({ json: report }: Report): TestRun {
  const root = relativeTo("", textOf(report.root));
  const tests = listOf(report.tests).map((given, i): TestCase => {
    const test = fieldsOf(given);
    const { nodeid: id } = test;
    if (typeof id !== "string" || typeof test.outcome !== "string")
      throw new BadReport("A test lacks its nodeid or outcome.", { path: ["tests", i] });
    if (test.outcome === "passed") return { id, outcome: "passed" };
    const stages = [test.setup, test.call, test.teardown].map(fieldsOf);
    const broken = stages.findIndex(({ outcome }) => outcome === "failed");
    // For `rerun` and other plugins' outcomes, the last attempt's stages tell.
    const byStages =
      broken === 1
        ? "failed"
        : broken < 0 && stages[1]?.outcome === "passed"
          ? "passed"
          : broken < 0 && stages.some(({ outcome }) => outcome === "skipped")
            ? "skipped"
            : "error";
    const outcome = OUTCOMES.get(test.outcome) ?? byStages;
    if (outcome === "passed" || outcome === "skipped")
      return { id, outcome, ...(test.outcome === "rerun" && outcome === "passed" && { flaky: true }) };
    const output = stages
      .map(
        ({ stdout, stderr, log }) =>
          textOf(stdout) +
          textOf(stderr) +
          listOf(log)
            .map((entry) => `${textOf(fieldsOf(entry).msg)}\n`)
            .join(""),
      )
      .join("");
    return {
      id,
      outcome,
      module: id.split("::", 1)[0],
      failure: failureOf(stages[broken] ?? {}, root),
      ...(output && { output }),
    };
  });

  const { collected, total, deselected, failed, error } = fieldsOf(report.summary);
  const gaps = [EXIT_CODES.get(report.exitcode)];
  if (!Array.isArray(report.tests))
    gaps.push(
      `The report lists no tests (--json-report-summary). Its summary has ${countOf(failed)} failed and ${countOf(error)} errors.`,
    );
  else if (!gaps[0] && countOf(collected) - countOf(deselected) > countOf(total) && total !== undefined) {
    gaps.push(`Only ${countOf(total)} of ${countOf(collected) - countOf(deselected)} collected tests ran.`);
  }
  // xdist lists a file that fails to import once per worker.
  const unimportable = new Map(
    listOf(report.collectors)
      .map(fieldsOf)
      .filter(({ outcome }) => outcome === "failed")
      .map((each) => [textOf(each.nodeid), each]),
  );
  for (const [id, collector] of unimportable)
    tests.push({ id, outcome: "error", module: id, failure: failureOf(collector, root) });
  if (report.exitcode === 1 && Array.isArray(report.tests) && !tests.some(({ failure }) => failure)) {
    gaps.push("pytest failed (exit code 1), but the report shows no failure. --json-report-omit may have left it out.");
  }
  return { tests, gaps: gaps.filter((gap) => gap !== undefined) };
}

function failureOf({ crash, longrepr, traceback }: Fields, root: string): Failure {
  const failure = readFailure(textOf(longrepr), textOf(fieldsOf(crash).message), "", root);
  if (failure.frames.length > 0) return failure;
  const places = (listOf(traceback).length > 0 ? listOf(traceback) : [crash]).map(fieldsOf).filter(({ path }) => path);
  return {
    ...failure,
    frames: places.map(({ path, lineno }) => ({ file: relativeTo(root, textOf(path)), line: countOf(lineno) })),
  };
}
