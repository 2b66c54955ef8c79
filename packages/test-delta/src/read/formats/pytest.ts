// The report of pytest-json-report.

import { relativeTo } from "../../paths.js";
import type { Failure, Outcome, TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { countOf, type Fields, fieldsOf, listOf, textOf } from "../fields.js";
import { BadReport, type Format, type Report } from "../format.js";
import { disagreement, type Totals, totalsOf } from "../totals.js";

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

/** The last is where xdist puts the crash of a worker. */
const STAGES = ["setup", "call", "teardown", "???"] as const;
const WORKER_BANNER = /^\[gw\d+\] .*\n+/;
const HIDDEN_SUBTEST =
  "A subtest may have failed: pytest exited with 1, and pytest-json-report keeps only the last subtest's outcome. --junitxml keeps all.";
const FAILED_SUBTEST = "A subtest failed, and pytest-json-report does not keep its text. --junitxml does.";

function read({ json: report }: Report): TestRun {
  const root = relativeTo("", textOf(report.root));
  const tests = listOf(report.tests).map((given, i): TestCase => {
    const test = fieldsOf(given);
    const { nodeid: id, outcome } = test;
    if (typeof id !== "string" || typeof outcome !== "string")
      throw new BadReport("A test lacks its nodeid or outcome.", { path: ["tests", i] });
    if (outcome === "passed" && test.teardown) return { id, outcome };
    return testOf(id, test, root, report.exitcode === 1);
  });
  // xdist lists a file that fails to import once per worker.
  const unimportable = new Map(
    listOf(report.collectors)
      .map(fieldsOf)
      .filter(({ outcome }) => outcome === "failed")
      .map((each) => [textOf(each.nodeid), each]),
  );
  for (const [id, collector] of unimportable)
    tests.push({ id, outcome: "error", module: id, failure: failureOf(collector, root) });
  return { tests, gaps: gapsOf(report, totalsOf(tests)) };
}

function testOf(id: string, test: Fields, root: string, runFailed: boolean): TestCase {
  const stages = STAGES.map((name) => fieldsOf(test[name]));
  const broken = stages.find(({ outcome }) => outcome === "failed");
  const module = id.split("::", 1)[0];
  const saying = (message: string): Failure => ({ type: "", message, frames: [], trace: "" });
  if (test.outcome === "subtests passed" && runFailed && !broken)
    return { id, outcome: "error", module, failure: saying(HIDDEN_SUBTEST) };
  // A test that was interrupted has passed its setup, and that is all.
  if (test.outcome === "passed" && test.setup && !test.call) return { id, outcome: "skipped" };
  const outcome = OUTCOMES.get(test.outcome) ?? outcomeByStages(stages);
  if (outcome === "passed" || outcome === "skipped")
    return { id, outcome, ...(test.outcome === "rerun" && outcome === "passed" && { flaky: true }) };
  const output = stages.map(outputOf).join("");
  const failure = !broken && stages[1]?.outcome === "passed" ? saying(FAILED_SUBTEST) : failureOf(broken ?? {}, root);
  return { id, outcome, module, failure, ...(output && { output }) };
}

/** For `rerun` and other plugins' outcomes, the last attempt's stages tell. */
function outcomeByStages([setup, call, ...later]: readonly Fields[]): Outcome {
  if (call?.outcome === "failed") return "failed";
  if ([setup, ...later].some((stage) => stage?.outcome === "failed")) return "error";
  if (call?.outcome === "passed") return "passed";
  return [setup, call, ...later].some((stage) => stage?.outcome === "skipped") ? "skipped" : "error";
}

function outputOf({ stdout, stderr, log }: Fields): string {
  const logged = listOf(log).map((entry) => `${textOf(fieldsOf(entry).msg)}\n`);
  return textOf(stdout) + textOf(stderr) + logged.join("");
}

function gapsOf({ summary, exitcode, tests }: Fields, listed: Totals): string[] {
  const { collected, total, deselected, failed, error } = fieldsOf(summary);
  const stopped = EXIT_CODES.get(exitcode);
  if (!Array.isArray(tests)) {
    const counts = `${countOf(failed)} failed and ${countOf(error)} errors`;
    return [
      ...(stopped ? [stopped] : []),
      `The report lists no tests (--json-report-summary). Its summary has ${counts}.`,
    ];
  }
  if (stopped) return [stopped];
  const selected = countOf(collected) - countOf(deselected);
  if (total !== undefined && selected > countOf(total))
    return [`Only ${countOf(total)} of ${selected} collected tests ran.`];
  if (exitcode === 1 && listed.failing === 0)
    return ["pytest failed (exit code 1), but the report shows no failure. --json-report-omit may have left it out."];
  return disagreement({ tests: countOf(total), failing: countOf(failed) + countOf(error) }, listed);
}

function failureOf({ crash, longrepr, traceback }: Fields, root: string): Failure {
  const failure = readFailure(textOf(longrepr).replace(WORKER_BANNER, ""), textOf(fieldsOf(crash).message), "", root);
  if (failure.frames.length > 0) return failure;
  const places = (listOf(traceback).length > 0 ? listOf(traceback) : [crash]).map(fieldsOf).filter(({ path }) => path);
  return {
    ...failure,
    frames: places.map(({ path, lineno }) => ({ file: relativeTo(root, textOf(path)), line: countOf(lineno) })),
  };
}
