import type { TestCase, TestRun } from "./test-run.js";

const GRAVITY = { skipped: 0, passed: 1, failed: 2, error: 3 } as const;

/** The shards of one run as one. A test that is in several counts once, with its worst outcome. */
export function mergeRuns(runs: readonly TestRun[]): TestRun {
  if (runs.length === 1) return runs[0] as TestRun;
  const tests = new Map<string, TestCase>();
  for (const test of runs.flatMap((run) => run.tests)) {
    const known = tests.get(test.id);
    if (!known || GRAVITY[test.outcome] > GRAVITY[known.outcome]) tests.set(test.id, test);
  }
  return {
    tests: [...tests.values()],
    gaps: [...new Set(runs.flatMap((run) => run.gaps ?? []))],
    ...(runs.some((run) => run.retriesShareIds) && { retriesShareIds: true }),
  };
}
