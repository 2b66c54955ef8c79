import { isFailing, ownersOf, type TestCase, type TestRun } from "./test-run.js";

/** Ids, in the order of their run. Failing means `failed` or `error`. */
export interface RunDelta {
  readonly newlyFailed: string[];
  /** Those of `newlyFailed` that passed before. */
  readonly regressions: string[];
  readonly stillFailing: string[];
  /** With the files and suites that failed outside their tests, and whose tests now run. */
  readonly newlyPassed: string[];
  /** Failing before, and now absent or skipped, which is not a fix. */
  readonly vanished: string[];
  /** (newly passed − newly failed) / the larger of the two failing counts. 0 with no previous run. */
  readonly improvementRate: number;
}

export function compareRuns(current: TestRun, previous?: TestRun): RunDelta {
  const delta = { newlyFailed: [] as string[], regressions: [] as string[], stillFailing: [] as string[] };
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
  const passedNow = failingBefore.size > 0 ? current.tests.filter(({ outcome }) => outcome === "passed") : [];
  const fixed = new Set(passedNow.filter(({ id }) => failingBefore.has(id)).map(({ id }) => id));
  const errors = previous?.tests.filter(({ id, outcome }) => outcome === "error" && !fixed.has(id)) ?? [];
  for (const id of fixedAmong(errors, current)) fixed.add(id);
  const most = Math.max(failingNow.size, failingBefore.size);
  return {
    ...delta,
    newlyPassed: [...fixed],
    vanished: [...failingBefore].filter((id) => !failingNow.has(id) && !fixed.has(id)),
    improvementRate: previous && most > 0 ? (fixed.size - delta.newlyFailed.length) / most : 0,
  };
}

/** Of earlier errors, those of a file or suite that has no error now, and whose tests ran. */
export function fixedAmong(errors: readonly TestCase[], { tests }: TestRun): string[] {
  if (errors.length === 0) return [];
  const present = new Set(tests.map(({ id }) => id));
  const absent = errors.map(({ id }) => id).filter((id) => !present.has(id));
  if (absent.length === 0) return [];
  const ran = new Set(tests.flatMap(({ id, outcome }) => (outcome === "skipped" ? [] : ownersOf(id))));
  return absent.filter((id) => ran.has(id));
}
