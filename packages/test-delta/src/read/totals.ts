import { isFailing, type TestCase } from "../test-run.js";

export interface Totals {
  readonly tests: number;
  readonly failing: number;
}

export function totalsOf(tests: readonly TestCase[]): Totals {
  return { tests: tests.length, failing: tests.filter(isFailing).length };
}

/** The gap, if a report counts more than it lists. It may list more: retries, hooks and files that did not load. */
export function disagreement(counted: Partial<Totals>, listed: Totals): string[] {
  const { tests = 0, failing = 0 } = counted;
  if (failing > listed.failing)
    return [
      `The report counts failures that none of its cases shows: it says ${failing}, and lists ${listed.failing}.`,
    ];
  return tests > listed.tests ? [`The report counts ${tests} tests, and lists only ${listed.tests}.`] : [];
}

/** The gap for tests that have no outcome. */
export function unfinished(count: number): string[] {
  if (count === 0) return [];
  return [`${count} of the tests never finished, as after a crash or an interrupt. They are counted as skipped.`];
}
