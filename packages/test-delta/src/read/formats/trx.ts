// Visual Studio's test results, as `dotnet test --logger trx` writes them.
import { isFailing, type Outcome, type TestCase, type TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { textOf } from "../fields.js";
import type { Format, Report } from "../format.js";
import { disagreement, totalsOf, unfinished } from "../totals.js";
import { childAt, type Element, readXml } from "../xml.js";

export const trx: Format = { name: "trx", detect: ({ xmlRoot }) => xmlRoot === "testrun", read };

/** A test with any other has not finished. */
const OUTCOMES = new Map<string | undefined, Outcome>([
  ["Passed", "passed"],
  ["Warning", "passed"],
  ["Failed", "failed"],
  ["Timeout", "failed"],
  ["Error", "error"],
  ["Aborted", "error"],
  ["NotRunnable", "error"],
  ["NotExecuted", "skipped"],
  ["Inconclusive", "skipped"],
]);
const ENDED_WELL = /^(?:Completed|Passed|Warning)$/;
const CRASH = /test host process crashed|run was aborted/i;

function read({ text }: Report, root: string): TestRun {
  const run = readXml(text);
  const classes = new Map(
    childAt(run, "testdefinitions")?.children.map((test) => [
      test.attributes.id,
      childAt(test, "testmethod")?.attributes.className?.split(",", 1)[0],
    ]),
  );
  const results = resultsIn(childAt(run, "results"));
  const testIn = (result: Element): TestCase => testOf(result, classes.get(result.attributes.testId) ?? "", root);
  const tests = results.filter(isTest).map(testIn);

  const summary = childAt(run, "resultsummary");
  const { total, failed } = childAt(summary, "counters")?.attributes ?? {};
  // The counters take in the parents of rows.
  const listed = totalsOf(results.map(testIn));
  const gaps = [
    ...unfinished(results.filter(({ attributes }) => !OUTCOMES.has(attributes.outcome)).length),
    ...disagreement({ tests: Number(total), failing: Number(failed) }, listed),
  ];
  const outcome = summary?.attributes.outcome ?? "";
  if (childAt(summary, "runinfos")?.children.some((info) => CRASH.test(childAt(info, "text")?.text ?? "")))
    gaps.push("The test host crashed, or the run was aborted.");
  else if (outcome === "Failed" ? listed.failing === 0 : !ENDED_WELL.test(outcome))
    gaps.push("The run's summary does not say that it ended well, and no test tells why.");
  return { tests, gaps };
}

/** A data-driven test holds its rows. It is a test of its own only where it failed and none of them did. */
function isTest(result: Element): boolean {
  const fails = ({ attributes }: Element): boolean =>
    isFailing({ outcome: OUTCOMES.get(attributes.outcome) ?? "skipped" });
  const rows = resultsIn(childAt(result, "innerresults"));
  return rows.length === 0 || (fails(result) && !rows.some(fails));
}

function resultsIn(parent: Element | undefined): Element[] {
  const results = parent?.children.filter(({ name }) => name !== "#comment") ?? [];
  return results.flatMap((result) => [result, ...resultsIn(childAt(result, "innerresults"))]);
}

function testOf(result: Element, owner: string, root: string): TestCase {
  const { testName = "" } = result.attributes;
  const name = testName.startsWith(`${owner}.`) ? testName.slice(owner.length + 1) : testName;
  const id = [owner, name].filter(Boolean).join("::");
  const outcome = OUTCOMES.get(result.attributes.outcome) ?? "skipped";
  if (outcome === "passed" || outcome === "skipped") return { id, outcome };
  const printed = (...path: string[]): string => textOf(childAt(result, "output", ...path)?.text);
  const message = printed("errorinfo", "message").trim();
  const failure = readFailure(`${message}\n${printed("errorinfo", "stacktrace")}`.trim(), message, "", root);
  const output = printed("stdout") + printed("stderr");
  return { id, outcome, module: owner || id, titles: [name], failure, ...(output && { output }) };
}
