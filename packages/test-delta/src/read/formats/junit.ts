// JUnit XML. What differs between the runners that write it is in `junit-dialects.ts`.
import type { TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { withDistinctIds } from "../distinct-ids.js";
import { textOf } from "../fields.js";
import type { Format, Report } from "../format.js";
import { type Case, casesIn, isProblem, plainIdOf, totalsGaps } from "../junit-cases.js";
import { dialectOf, type JunitDialect } from "../junit-dialects.js";
import { unfinished } from "../totals.js";
import { childAt, readXml } from "../xml.js";

export const junit: Format = {
  name: "junit",
  // XML that ends before its root is taken for a report that is cut off.
  detect: ({ text, xmlRoot }) => /^testsuites?$/.test(xmlRoot) || (text.startsWith("<") && xmlRoot === ""),
  read,
};

/** GoogleTest and CTest tell an outcome by an attribute. */
const STATUS = {
  skipped: /^(?:notrun|disabled|skipped|suppressed)$/i,
  failed: /^(?:fail|failed|failure|error)$/i,
} as const;

function read({ text }: Report, root: string): TestRun {
  const report = readXml(text);
  const cases = casesIn(report);
  const dialect = dialectOf(report, cases);
  const neverFinished = dialect.neverFinished?.(report, cases) ?? (() => false);
  const former = withDistinctIds(
    cases.map((each): TestCase => ({ id: plainIdOf(each, root), outcome: "skipped" })),
  ).tests;
  const tests = withSuitesOfTwins(
    cases.map((each) => testOf(each, dialect, neverFinished(each), root)),
    cases,
  ).map((test, i) => (test.id === former[i]?.id ? test : { ...test, formerId: former[i]?.id }));
  const run = dialect.settle?.(tests) ?? { tests };
  const gaps = [...unfinished(cases.filter(neverFinished).length), ...(run.gaps ?? [])];
  return { ...run, gaps: [...gaps, ...(dialect.totalsGaps ?? totalsGaps)(report)] };
}

function testOf(given: Case, dialect: JunitDialect, neverFinished: boolean, root: string): TestCase {
  const { element } = given;
  const { id, module, titles, outside } = dialect.name(given, root);
  const { status = "", result = "" } = element.attributes;
  const skipped = childAt(element, "skipped");
  const problems = skipped?.attributes.type === "todo" ? [] : element.children.filter(isProblem);
  const [problem] = problems;
  if (!problem && !STATUS.failed.test(status)) {
    if (skipped || neverFinished || STATUS.skipped.test(status) || STATUS.skipped.test(result))
      return { id, outcome: "skipped" };
    const isFlaky = element.children.some(({ name }) => name.startsWith("flaky"));
    return { id, outcome: "passed", ...(isFlaky && { flaky: true }) };
  }
  const output = textOf(element.children.map(({ name, text }) => (name.startsWith("system-") ? text : "")).join(""));
  const printed = {
    trace: textOf(problems.map(({ text }) => text).join("\n")).trim(),
    message: textOf(problem?.attributes.message),
    type: problem?.attributes.type ?? "",
  };
  const { trace, message, type } = dialect.tidy?.(printed, output) ?? printed;
  const failure = readFailure(trace, message, type, root);
  // Vitest prints `name path`, so the first word of a path with a space passes for a name.
  const frames = failure.frames.map((frame) =>
    `${frame.function} ${frame.file}` === module ? { file: module, line: frame.line } : frame,
  );
  return {
    id,
    outcome: outside || problem?.name === "error" ? "error" : "failed",
    module,
    titles,
    ...(outside && { outside }),
    failure: { ...failure, frames },
    ...(output.trim() && { output }),
  };
}

/** Tests of one id in different suites get their suites into it, so that order does not decide which is which. */
function withSuitesOfTwins(tests: readonly TestCase[], cases: readonly Case[]): TestCase[] {
  const suites = cases.map((each) => each.suites.map(({ attributes }) => attributes.name).join(" > "));
  const firstSuite = new Map<string, string | undefined>();
  const twins = new Set<string>();
  for (const [i, { id }] of tests.entries()) {
    if (!firstSuite.has(id)) firstSuite.set(id, suites[i]);
    else if (firstSuite.get(id) !== suites[i]) twins.add(id);
  }
  return tests.map((test, i) =>
    twins.has(test.id) && !test.outside ? { ...test, id: `${test.id} (${suites[i]})` } : test,
  );
}
