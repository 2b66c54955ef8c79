// The JSON of Jest, which Vitest writes too.

import { relativeTo } from "../../paths.js";
import type { TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { fieldsOf, listOf, textOf } from "../fields.js";
import { BadReport, type Format, type Report } from "../format.js";

export const jest: Format = { name: "jest", detect: ({ json }) => Array.isArray(json.testResults), read };

function read({ json: report }: Report, root: string): TestRun {
  const tests = listOf(report.testResults).flatMap((given, i): TestCase[] => {
    const file = fieldsOf(given);
    if (typeof file.name !== "string") throw new BadReport("A test file lacks its name.", { path: ["testResults", i] });
    const module = relativeTo(root, file.name);
    const cases = listOf(file.assertionResults).map((each): TestCase => {
      const { ancestorTitles, title, status, failureMessages, invocations } = fieldsOf(each);
      const id = [module, ...listOf(ancestorTitles), title].map(textOf).filter(Boolean).join(" > ");
      const messages = listOf(failureMessages).map(textOf);
      if (status === "failed")
        return { id, outcome: "failed", module, failure: readFailure(messages.join("\n\n"), "", "", root) };
      if (status !== "passed") return { id, outcome: "skipped" };
      return {
        id,
        outcome: "passed",
        ...((messages.length > 0 || (typeof invocations === "number" && invocations > 1)) && { flaky: true }),
      };
    });
    if (file.status !== "failed" || cases.some(({ failure }) => failure)) return cases;
    // The file did not load, or a hook outside its tests threw.
    const trace = textOf(file.message).replace(/^\s*● Test suite failed to run\s*/, "");
    return [...cases, { id: module, outcome: "error", module, failure: readFailure(trace, "", "", root) }];
  });
  const unexplained = report.success === false && !tests.some(({ failure }) => failure);
  return {
    tests,
    gaps: report.wasInterrupted
      ? ["The run was interrupted."]
      : unexplained
        ? ["The runner reports a failure outside any test."]
        : [],
  };
}
