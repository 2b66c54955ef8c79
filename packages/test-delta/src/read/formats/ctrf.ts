// The Common Test Report Format.

import { relativeTo } from "../../paths.js";
import type { TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { fieldsOf, listOf, textOf } from "../fields.js";
import { BadReport, type Format, type Report } from "../format.js";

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
    if (status === "other") undecided++;
    if (status !== "failed")
      return status === "passed"
        ? { id, outcome: "passed", ...(flaky === true && { flaky }) }
        : { id, outcome: "skipped" };
    const output = [...listOf(stdout), ...listOf(stderr)].map(textOf).join("\n");
    return {
      id,
      outcome: "failed",
      module: module || suites[0],
      failure: readFailure(textOf(trace), textOf(message), "", root),
      ...(output && { output }),
    };
  });
  return {
    tests,
    gaps: undecided > 0 ? [`${undecided} tests have the status "other", and are counted as skipped.`] : [],
  };
}
