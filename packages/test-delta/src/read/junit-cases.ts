// The cases of a JUnit report, and whether its totals agree with them.
import { relativeTo } from "../paths.js";
import { disagreement, type Totals } from "./totals.js";
import type { Element } from "./xml.js";

export interface Case {
  readonly element: Element;
  readonly name: string;
  readonly classname: string;
  /** The outermost first. */
  readonly suites: readonly Element[];
  /** The name of the innermost. */
  readonly suite: string;
}

/** The name of the case that stands for an error of the suite itself. */
export const OF_THE_SUITE = "(suite)";

export function isProblem({ name }: Element): boolean {
  return name === "failure" || name === "error";
}

export function casesIn(element: Element, outer: readonly Element[] = []): Case[] {
  const suites = element.name === "testsuite" ? [...outer, element] : outer;
  const suite = suites.at(-1)?.attributes.name ?? "";
  return element.children.flatMap((child): Case[] => {
    if (isProblem(child))
      return [
        { element: { ...child, attributes: {}, children: [child] }, name: OF_THE_SUITE, classname: "", suites, suite },
      ];
    if (child.name !== "testcase") return casesIn(child, suites);
    const { name = "", classname = "" } = child.attributes;
    return [{ element: child, name, classname, suites, suite }];
  });
}

/** The id by class and name alone. Histories hold these ids, so it must not change. */
export function plainIdOf({ name, classname, suite }: Case, root: string): string {
  if (suite === "pytest") return nodeId(classname, name);
  // jest-junit repeats the name as the class.
  const owner = classname && classname !== name ? classname : suite;
  return [relativeTo(root, owner), name.trim()].filter(Boolean).join("::");
}

/** `tests.test_cart.TestCart` as `tests/test_cart.py::TestCart`, which can be rerun. */
export function nodeId(classname: string, name: string): string {
  const parts = (classname || name).split(".");
  const classes = parts.splice(parts.findLastIndex((part) => !/^[A-Z]/.test(part)) + 1);
  return [...(parts.length > 0 ? [`${parts.join("/")}.py`] : []), ...classes, ...(classname ? [name] : [])].join("::");
}

/** Some runners count skipped tests and leave them out. */
export function countedBy({ attributes }: Element): Totals {
  const count = (name: string): number => Number(attributes[name]) || 0;
  return { tests: count("tests") - count("skipped") - count("disabled"), failing: count("failures") + count("errors") };
}

/** The first suite, if any, that counts more than it lists. A retry is listed too. */
export function totalsGaps(report: Element, counted: (suite: Element) => Partial<Totals> = countedBy): string[] {
  let gaps: string[] = [];
  function listedIn(element: Element): Totals {
    const isRetry = /^(?:flaky|rerun)/.test(element.name);
    let tests = Number(element.name === "testcase" || isRetry);
    let failing = Number(isProblem(element) || isRetry || /^fail/i.test(element.attributes.status ?? ""));
    for (const listed of element.children.map(listedIn)) {
      tests += listed.tests;
      failing += listed.failing;
    }
    if (gaps.length === 0 && element.name.startsWith("testsuite"))
      gaps = disagreement(counted(element), { tests, failing });
    return { tests, failing };
  }
  listedIn(report);
  return gaps;
}
