// Mocha's `--reporter json`.
import { append } from "../../append.js";
import { printedPath } from "../../paths.js";
import type { TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { countOf, type Fields, fieldsOf, listOf, textOf } from "../fields.js";
import { BadReport, type Format, type Report } from "../format.js";
import { MOCHA_HOOK } from "../hooks.js";
import { disagreement, totalsOf } from "../totals.js";

export const mocha: Format = {
  name: "mocha",
  detect: ({ json }) => "stats" in json && Array.isArray(json.passes) && Array.isArray(json.failures),
  read,
};

/** The list `tests` tells no outcome and lacks the hooks, so the tests come from these. */
const OUTCOMES = { passes: "passed", failures: "failed", pending: "skipped" } as const;

function read({ json: report }: Report, root: string): TestRun {
  // Tests with one title are told apart by their order, which must not depend on which of them fails.
  const positions = new Map<string, number[]>();
  for (const [at, given] of [...listOf(report.tests).entries()].reverse()) append(positions, keyOf(given), at);
  const tests = Object.entries(OUTCOMES)
    .flatMap(([list, outcome]) =>
      listOf(report[list]).map((given, i) => ({
        test: testOf(fieldsOf(given), outcome, root, [list, i]),
        at: positions.get(keyOf(given))?.pop() ?? Number.MAX_SAFE_INTEGER,
      })),
    )
    .sort((a, b) => a.at - b.at)
    .map(({ test }) => test);
  const stats = fieldsOf(report.stats);
  return {
    tests,
    gaps: disagreement({ tests: countOf(stats.tests), failing: countOf(stats.failures) }, totalsOf(tests)),
  };
}

function keyOf(given: unknown): string {
  const { file, fullTitle, duration, err } = fieldsOf(given);
  return [textOf(file), textOf(fullTitle), typeof duration, textOf(fieldsOf(err).message)].join("\n");
}

function testOf(given: Fields, outcome: TestCase["outcome"], root: string, path: [string, number]): TestCase {
  const { title, fullTitle, file, err, currentRetry } = given;
  if (typeof title !== "string" || typeof fullTitle !== "string")
    throw new BadReport("A test lacks its title.", { path });
  const module = printedPath(root, textOf(file));
  const suite = fullTitle.slice(0, fullTitle.length - title.length).trim();
  const outside = MOCHA_HOOK.test(title);
  const titles = [suite, outside ? "" : title].filter(Boolean);
  const id = [module, ...titles].filter(Boolean).join(" > ") || title;
  if (outcome !== "failed") return { id, outcome, ...(countOf(currentRetry) > 0 && { flaky: true }) };
  const failure = failureOf(fieldsOf(err), root);
  return {
    id,
    outcome: outside ? "error" : outcome,
    module: module || suite,
    titles,
    failure,
    ...(outside && { outside }),
  };
}

function failureOf({ stack, message, name, expected, actual }: Fields, root: string): TestCase["failure"] {
  const failure = readFailure(textOf(stack) || textOf(message), "", textOf(name), root);
  return typeof expected === "string" && typeof actual === "string" ? { ...failure, expected, actual } : failure;
}
