// The XML of NUnit 3 and later.
import type { Failure, TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { textOf } from "../fields.js";
import type { Format, Report } from "../format.js";
import { disagreement, totalsOf } from "../totals.js";
import { childAt, type Element, readXml } from "../xml.js";

export const nunit: Format = {
  name: "nunit",
  detect: ({ xmlRoot }) => xmlRoot === "test-run" || xmlRoot === "test-suite",
  read,
};

function read({ text }: Report, root: string): TestRun {
  const run = readXml(text);
  const tests = testsIn(run, root);
  const { total, failed, result, label } = run.attributes;
  const listed = totalsOf(tests);
  const gaps = disagreement({ tests: Number(total), failing: Number(failed) }, listed);
  if (label === "Cancelled") gaps.push("The run was cancelled.");
  else if (result === "Failed" && listed.failing === 0) gaps.push("The runner reports a failure outside any test.");
  return { tests, gaps };
}

function testsIn(element: Element, root: string): TestCase[] {
  const { name = "", fullname = name, classname = "", result, label, site } = element.attributes;
  if (element.name === "test-case") {
    const id = classname ? `${classname}::${name}` : fullname;
    if (result !== "Failed")
      return [{ id, outcome: result === "Passed" || result === "Warning" ? "passed" : "skipped" }];
    const output = textOf(childAt(element, "output")?.text);
    const outcome = label === undefined ? "failed" : "error";
    return [
      {
        id,
        outcome,
        module: classname || id,
        titles: [name],
        failure: failureOf(element, root),
        ...(output && { output }),
      },
    ];
  }
  const tests = element.children.flatMap((child) => (child.name.startsWith("test-") ? testsIn(child, root) : []));
  // A failed set-up shows in the tests. A failed tear-down, or an assembly that does not load, shows only here.
  const failsAlone = result === "Failed" && (site === "TearDown" || !tests.some(({ failure }) => failure));
  if (element.name !== "test-suite" || !failsAlone) return tests;
  return [...tests, { id: fullname, outcome: "error", module: fullname, failure: failureOf(element, root) }];
}

function failureOf(element: Element, root: string): Failure {
  const part = (name: string): string =>
    textOf((childAt(element, "failure", name) ?? childAt(element, "reason", name))?.text);
  const message = part("message").trim();
  return readFailure(`${message}\n${part("stack-trace")}`.trim(), message, "", root);
}
