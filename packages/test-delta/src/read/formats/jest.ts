// The JSON of Jest, which Vitest writes too.
import { relativeTo } from "../../paths.js";
import type { TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { countOf, type Fields, fieldsOf, listOf, textOf } from "../fields.js";
import { BadReport, type Format, type Report } from "../format.js";
import { disagreement, totalsOf, unfinished } from "../totals.js";

export const jest: Format = { name: "jest", detect: ({ json }) => Array.isArray(json.testResults), read };

const NOT_RUN = new Set<unknown>(["skipped", "todo", "disabled", "focused"]);

function read({ json: report }: Report, root: string): TestRun {
  // Jest calls a skipped test `pending`. Vitest says that of one that it never came to the end of.
  const isVitest = "numPendingTestSuites" in report && !("numRuntimeErrorTestSuites" in report);
  const files = listOf(report.testResults).map(fieldsOf);
  let undecided = 0;
  const tests = files.flatMap((file, i): TestCase[] => {
    if (typeof file.name !== "string") throw new BadReport("A test file lacks its name.", { path: ["testResults", i] });
    const module = relativeTo(root, file.name);
    const cases = listOf(file.assertionResults).map((given) => {
      const result = fieldsOf(given);
      const test = testOf(result, module, root);
      const wasMeantToRun = result.status === "pending" ? isVitest || "meta" in result : !NOT_RUN.has(result.status);
      if (test.outcome === "skipped" && wasMeantToRun) undecided++;
      return test;
    });
    if (file.status !== "failed" || cases.some(({ failure }) => failure)) return cases;
    // The file did not load, or a hook outside its tests threw.
    const trace = textOf(file.message).replace(/^\s*● Test suite failed to run\s*/, "");
    return [...cases, { id: module, outcome: "error", module, failure: readFailure(trace, "", "", root) }];
  });

  const listed = totalsOf(tests);
  const counted = { tests: countOf(report.numTotalTests), failing: countOf(report.numFailedTests) };
  const gaps = [...unfinished(undecided), ...disagreement(counted, listed)];
  const fileCount = "numRuntimeErrorTestSuites" in report ? countOf(report.numTotalTestSuites) : 0;
  if (report.wasInterrupted) gaps.push("The run was interrupted.");
  else if (fileCount > files.length) gaps.push(`Only ${files.length} of ${fileCount} test files ran.`);
  else if (report.success === false && listed.failing === 0)
    gaps.push("The runner reports a failure outside any test.");
  return { tests, gaps };
}

function testOf(
  { ancestorTitles, title, status, failureMessages, invocations }: Fields,
  module: string,
  root: string,
): TestCase {
  const titles = [...listOf(ancestorTitles), title].map(textOf).filter(Boolean);
  const id = [module, ...titles].filter(Boolean).join(" > ");
  const messages = listOf(failureMessages);
  if (status === "failed")
    return {
      id,
      outcome: "failed",
      module,
      titles,
      failure: readFailure(messages.map(textOf).join("\n\n"), "", "", root),
    };
  if (status !== "passed") return { id, outcome: "skipped" };
  return messages.length > 0 || countOf(invocations) > 1
    ? { id, outcome: "passed", flaky: true }
    : { id, outcome: "passed" };
}
