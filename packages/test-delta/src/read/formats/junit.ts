import { SaxesParser } from "saxes";
import { relativeTo } from "../../paths.js";
import type { Outcome, TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { textOf } from "../fields.js";
import { BadReport, type Format, type Report } from "../format.js";

type Attributes = Readonly<Record<string, string | undefined>>;

interface OpenCase {
  readonly attributes: Attributes;
  readonly depth: number;
  outcome: Outcome;
  flaky: boolean;
  problem: Attributes | undefined;
  trace: string;
  output: string;
}

/** Runners put raw colour codes in their XML. An entity of a DTD is left as it was written. */
const HARMLESS = /disallowed character\.|malformed character entity|undefined entity/;

export const junit: Format = { name: "junit", detect: ({ text }) => text.startsWith("<"), read };

function read({ text: xml }: Report, root: string): TestRun {
  const parser = new SaxesParser();
  const tests: TestCase[] = [];
  const elements: string[] = [];
  const suites: Attributes[] = [];
  let open: OpenCase | undefined;
  let declaredFailures = 0;
  const caseOf = (attributes: Attributes): OpenCase => ({
    attributes,
    depth: elements.length,
    outcome: "passed",
    flaky: false,
    problem: undefined,
    trace: "",
    output: "",
  });

  parser.on("error", ({ message }) => {
    if (!HARMLESS.test(message))
      throw new BadReport(`The XML is cut off or malformed: ${message.replace(/^[\d:]+ /, "")}`, {
        line: parser.line,
        column: parser.column + 1,
      });
  });
  parser.on("opentag", (tag) => {
    const name = tag.name.toLowerCase();
    const attributes = tag.attributes as Attributes;
    if (elements.length === 0 && !/^testsuites?$/.test(name))
      throw new BadReport(`This XML starts with <${name.slice(0, 40)}>, not <testsuites>.`);
    const isProblem = name === "failure" || name === "error";
    if (name === "testsuite") {
      suites.push(attributes);
      declaredFailures += Number(attributes.failures) || Number(attributes.errors) || 0;
    } else if (name === "testcase") open = caseOf(attributes);
    // An error of the suite itself counts as a case of its own.
    else if (isProblem && !open) open = caseOf({ name: "(suite)" });
    if (open && isProblem && !open.problem)
      [open.outcome, open.problem] = [name === "error" ? "error" : "failed", attributes];
    else if (open && name === "skipped" && !open.problem) open.outcome = "skipped";
    else if (open && name.startsWith("flaky")) open.flaky = true;
    elements.push(name);
  });
  function onText(text: string): void {
    const name = elements.at(-1);
    if (open && (name === "failure" || name === "error")) open.trace += text;
    else if (open && name?.startsWith("system-")) open.output += text;
  }
  parser.on("text", onText);
  parser.on("cdata", onText);
  parser.on("closetag", () => {
    if (elements.pop() === "testsuite") suites.pop();
    if (open?.depth !== elements.length) return;
    tests.push(testOf(open, suites.at(-1) ?? {}, root));
    open = undefined;
  });
  parser.write(xml.trimStart()).close();
  const unexplained = declaredFailures > 0 && !tests.some(({ failure }) => failure);
  return { tests, gaps: unexplained ? ["A suite counts failures that none of its cases shows."] : [] };
}

function testOf(
  { attributes, outcome, flaky, problem, trace, output }: OpenCase,
  suite: Attributes,
  root: string,
): TestCase {
  const { name = "", classname = "" } = attributes;
  // jest-junit repeats the name as the class.
  const owner = classname && classname !== name ? classname : (suite.name ?? "");
  const id =
    suite.name === "pytest"
      ? nodeId(classname, name)
      : [relativeTo(root, owner), name.trim()].filter(Boolean).join("::");
  if (!problem) return { id, outcome, ...(flaky && outcome === "passed" && { flaky }) };
  const failure = readFailure(textOf(trace).trim(), textOf(problem.message), problem.type ?? "", root);
  return { id, outcome, module: id.split("::", 1)[0], failure, ...(output.trim() && { output: textOf(output) }) };
}

/** `tests.test_cart.TestCart` as `tests/test_cart.py::TestCart`, which can be rerun. */
function nodeId(classname: string, name: string): string {
  const parts = (classname || name).split(".");
  const classes = parts.splice(parts.findLastIndex((part) => !/^[A-Z]/.test(part)) + 1);
  return [...(parts.length > 0 ? [`${parts.join("/")}.py`] : []), ...classes, ...(classname ? [name] : [])].join("::");
}
