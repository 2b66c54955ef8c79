// What a run means, as data. Nothing here knows how it is shown.
import { compareRuns, type RunDelta } from "../compare-runs.js";
import type { Dropped } from "../edit/dropped-tests.js";
import { type Cause, findCauses } from "../group/group-failures.js";
import { failsAlike } from "../group/pattern.js";
import { isFailing, isOutsideTests, type Outcome, type TestCase, type TestRun } from "../test-run.js";

export interface AnalysisOptions {
  readonly previous?: TestRun;
  /** Tests that go back and forth, as `recordRun` gives them. */
  readonly flipping?: readonly string[];
  /** A command ran, and nothing in it reported its tests. */
  readonly hasOnlyExitCode?: boolean;
}

export interface Analysis {
  readonly status: "passed" | "failed" | "incomplete";
  readonly counts: Readonly<Record<Outcome, number>>;
  readonly gaps: readonly string[];
  readonly failing: readonly TestCase[];
  /** Whether there was a previous run. */
  readonly compared: boolean;
  readonly delta: RunDelta;
  readonly regressions: ReadonlySet<string>;
  readonly changedReason: string[];
  readonly flaky: string[];
  readonly flipping: readonly string[];
  /** Without it, each failure stands alone as a cause. */
  readonly grouped: boolean;
  /** Those with regressions first. */
  readonly causes: readonly Cause[];
  /** What kept the causes from being put down to the edit. */
  readonly notes?: readonly string[];
  /** The end of the console, where the tests do not tell all. */
  readonly ending?: string;
  readonly dropped?: Dropped;
  /** The commands, and the runners that reported. */
  readonly ran?: { readonly commands: readonly string[]; readonly runners: readonly string[] };
  readonly hasOnlyExitCode: boolean;
}

export function analyzeRun(
  run: TestRun,
  { previous, flipping = [], hasOnlyExitCode = false }: AnalysisOptions,
  grouped: boolean,
): Analysis {
  const counts = { passed: 0, failed: 0, error: 0, skipped: 0 };
  for (const { outcome } of run.tests) counts[outcome]++;
  const failing = run.tests.filter(isFailing);
  const gaps = [
    ...(run.gaps ?? []),
    ...(counts.passed + failing.length === 0 && !hasOnlyExitCode ? ["No test ran."] : []),
  ];
  const delta = compareRuns(run, previous);
  const regressions = new Set(delta.regressions);
  const causes = grouped ? findCauses(run) : findCauses(run).flatMap(oneByOne);
  return {
    status: failing.length > 0 ? "failed" : gaps.length > 0 ? "incomplete" : "passed",
    counts,
    gaps,
    failing,
    compared: previous !== undefined,
    delta,
    regressions,
    changedReason: withAnotherReason(failing, previous),
    flaky: run.tests.filter((test) => test.flaky).map(({ id }) => id),
    flipping,
    grouped,
    hasOnlyExitCode,
    causes: regressionsFirst(causes, regressions),
  };
}

/** With the causes as an edit explains them. */
export function withCauses(
  analysis: Analysis,
  causes: readonly Cause[],
  rerunOf?: (testIds: readonly string[]) => string | undefined,
): Analysis {
  const withRerun = (cause: Cause): Cause => ({
    ...cause,
    explanation: { ...cause.explanation, rerun: rerunOf?.(cause.members.map(({ test }) => test.id)) },
  });
  return { ...analysis, causes: regressionsFirst(causes.map(withRerun), analysis.regressions) };
}

function regressionsFirst(causes: readonly Cause[], regressions: ReadonlySet<string>): Cause[] {
  const regresses = ({ members }: Cause): boolean => members.some(({ test }) => regressions.has(test.id));
  return [...causes.filter(regresses), ...causes.filter((cause) => !regresses(cause))];
}

/** What `--fail-on regression` fails for. */
export function hasRegressed({ gaps, delta, failing }: Analysis): boolean {
  const newlyFailed = new Set(delta.newlyFailed);
  // A file that no longer imports takes passing tests with it, and they show only as its one new error.
  const stopsLoading = (test: TestCase): boolean => isOutsideTests(test) && newlyFailed.has(test.id);
  // A gap may hide a regression, also when other tests were failing already.
  return delta.regressions.length > 0 || gaps.length > 0 || failing.some(stopsLoading);
}

function oneByOne({ members }: Cause): Cause[] {
  return members.map((member) => ({ members: [member], examples: [member] }));
}

function withAnotherReason(failing: readonly TestCase[], previous: TestRun | undefined): string[] {
  const failedBefore = new Map(previous?.tests.filter(isFailing).map((test) => [test.id, test]));
  return failing
    .filter((test) => {
      const before = failedBefore.get(test.id);
      return before && !failsAlike(before, test);
    })
    .map(({ id }) => id);
}
