import { isFailing, type TestCase, type TestRun } from "./test-run.js";

/** Ids, in the order of their run. Failing means `failed` or `error`. */
export interface RunDelta {
  readonly newlyFailed: string[];
  /** Those of `newlyFailed` that passed before. */
  readonly regressions: string[];
  readonly stillFailing: string[];
  readonly newlyPassed: string[];
  /** Failing before, and now absent or skipped, which is no fix. */
  readonly vanished: string[];
  /** (newly passed − newly failed) / the larger of the two failing counts. 0 with no previous run. */
  readonly improvementRate: number;
}

export function compareRuns(current: TestRun, previous?: TestRun): RunDelta {
  const delta = {
    newlyFailed: [] as string[],
    regressions: [] as string[],
    stillFailing: [] as string[],
    newlyPassed: [] as string[],
  };
  const failingNow = new Set(current.tests.filter(isFailing).map(({ id }) => id));
  const failingBefore = new Set<string>();
  const passedBefore = new Set<string>();
  for (const test of previous?.tests ?? ([] as TestCase[])) {
    if (isFailing(test)) failingBefore.add(test.id);
    else if (test.outcome === "passed" && failingNow.has(test.id)) passedBefore.add(test.id);
  }
  for (const id of failingNow) {
    delta[failingBefore.has(id) ? "stillFailing" : "newlyFailed"].push(id);
    if (passedBefore.has(id)) delta.regressions.push(id);
  }
  if (failingBefore.size > 0)
    delta.newlyPassed = current.tests
      .filter(({ id, outcome }) => outcome === "passed" && failingBefore.has(id))
      .map(({ id }) => id);
  const fixed = new Set(delta.newlyPassed);
  const most = Math.max(failingNow.size, failingBefore.size);
  return {
    ...delta,
    vanished: [...failingBefore].filter((id) => !failingNow.has(id) && !fixed.has(id)),
    improvementRate: previous && most > 0 ? (fixed.size - delta.newlyFailed.length) / most : 0,
  };
}
