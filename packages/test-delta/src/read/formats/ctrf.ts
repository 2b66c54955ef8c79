// The Common Test Report Format.

import { relativeTo } from "../../paths.js";
import type { TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { countOf, fieldsOf, listOf, textOf } from "../fields.js";
import { BadReport, type Format, type Report } from "../format.js";
import { disagreement, totalsOf } from "../totals.js";

export const ctrf: Format = { name: "ctrf", detect: ({ json }) => Array.isArray(fieldsOf(json.results).tests), read };

function read({ json: report }: Report, root: string): TestRun {
  let undecided = 0;
  const tests = listOf(fieldsOf(report.results).tests).map((given, i): TestCase => {
    const { name, status, message, trace, filePath, suite, flaky, stdout, stderr } = fieldsOf(given);
    if (typeof name !== "string" || typeof status !== "string")
      throw new BadReport("A test lacks its name or status.", { path: ["results", "tests", i] });
    const module = relativeTo(root, textOf(filePath));
    const suites = [suite]
      .flat()
      .flatMap((each) => textOf(each).split(" > "))
      .filter((each) => !module.endsWith(each));
    const id = [module, ...suites, name].filter(Boolean).join(" > ");
    if (!["passed", "failed", "skipped", "pending"].includes(status)) undecided++;
    if (status !== "failed")
      return status === "passed"
        ? { id, outcome: "passed", ...(flaky === true && { flaky }) }
        : { id, outcome: "skipped" };
    const output = [...listOf(stdout), ...listOf(stderr)].map(textOf).join("\n");
    return {
      id,
      outcome: "failed",
      module: module || suites[0],
      titles: [...suites, name],
      failure: readFailure(textOf(trace), textOf(message), "", root),
      ...(output && { output }),
    };
  });
  const summary = fieldsOf(fieldsOf(report.results).summary);
  const gaps = disagreement({ tests: countOf(summary.tests), failing: countOf(summary.failed) }, totalsOf(tests));
  if (undecided > 0)
    gaps.push(`${undecided} tests have the status "other" or an unknown one, and are counted as skipped.`);
  return { tests, gaps };
}
