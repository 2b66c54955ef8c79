// What one rerun shows of each failing test.
import { fixedAmong } from "../compare-runs.js";
import { OUTSIDE_TESTS, type Ran } from "../run/run-once.js";
import { isFailing, isOutsideTests, ownersOf, type TestCase } from "../test-run.js";
import type { Seen } from "./trial.js";

/** For a test: that it passed, its failure or that of its file, or nothing if it did not run. */
export type Reading = (id: string) => "passed" | TestCase | undefined;

export function readingOf(
  { run, exitCode, unexplained }: Ran,
  failing: readonly TestCase[],
  ranAtFirst: ReadonlySet<string>,
): Reading {
  const tests = new Map([...run.tests, ...(unexplained ? [unexplained] : [])].map((test) => [test.id, test]));
  const fixed = new Set(fixedAmong(failing.filter(isOutsideTests), run));
  return (id) => {
    const test = tests.get(id);
    if (isFailing(test)) return test;
    if (test?.flaky) return undefined;
    // The tests that a compile error kept from running may fail for other changes.
    const getsFurther =
      id === OUTSIDE_TESTS &&
      (exitCode === 0 ||
        (exitCode !== null &&
          run.tests.some((test) => test.outcome === "passed" && !ranAtFirst.has(test.id)) &&
          !run.gaps?.length));
    if (test?.outcome === "passed" || fixed.has(id) || getsFurther) return "passed";
    return ownersOf(id)
      .map((owner) => tests.get(owner))
      .find((owner) => owner && isFailing(owner) && isOutsideTests(owner));
  };
}

export function seenIn(reading: ReturnType<Reading>, first: TestCase): Seen {
  if (typeof reading !== "object") return reading ?? "absent";
  if (reading.id !== first.id) return "unbuilt";
  const said = ({ failure }: TestCase): string | undefined => failure?.message.replace(/0x[\da-f]+/g, "");
  return said(reading) === said(first) ? "same" : "other";
}
