// What a history holds of each test, and how a run changes that.
import { fixedAmong } from "../compare-runs.js";
import { signatureOf } from "../group/pattern.js";
import { isFailing, type Outcome, type TestCase, type TestRun } from "../test-run.js";

/** `outcomes` has the first letter of each of the last outcomes. `lastRun` is the number of the last. */
export type Entry = [id: string, outcomes: string, lastRun: number, signature: string];

export interface History {
  readonly runs: number;
  readonly tests: Entry[];
  /** That of the last run, if it was given, and the number of the first run that had it. */
  readonly revision?: { readonly name: string; readonly since: number };
}

export interface Update {
  readonly history: History;
  readonly previous: TestRun;
  readonly flipping: string[];
}

/** The outcomes kept per test, and the runs for which an absent test still counts as part of the previous run. */
const RECENT = 10;
const OUTCOMES: Readonly<Record<string, Outcome>> = { p: "passed", f: "failed", e: "error", s: "skipped" };
/** With no revision to tell edits by, it takes more changes of outcome than breaking and fixing a test twice. */
const CHANGES_OF_A_FLAKY_TEST = 5;

/** Throws on anything else. Loading a schema library would take longer than all that `run` adds to the tests. */
export function historyOf(stored: object): History {
  const { runs, tests, revision } = stored as History;
  const isEntry = ([id, outcomes, lastRun, signature]: Entry): boolean =>
    [id, outcomes, signature].every((text) => typeof text === "string") &&
    /^[pfes]+$/.test(outcomes) &&
    Number.isInteger(lastRun);
  const hasRevision = revision === undefined || (typeof revision.name === "string" && Number.isInteger(revision.since));
  if (Number.isInteger(runs) && tests.every(isEntry) && hasRevision) return { runs, tests, revision };
  throw new TypeError("This is not a history file.");
}

export function withRun(old: History, run: TestRun, revisionName: string | undefined): Update {
  const runs = old.runs + 1;
  const present = new Set(run.tests.map(({ id }) => id));
  const known = underCurrentIds(old.tests, run, present);
  const previous = [...known.values()].filter(([id, , last]) => present.has(id) || runs - last <= RECENT).map(testOf);
  const errors = previous.filter(({ outcome }) => outcome === "error");
  for (const id of fixedAmong(errors, run)) known.delete(id);
  const revision =
    revisionName === undefined
      ? undefined
      : { name: revisionName, since: old.revision?.name === revisionName ? old.revision.since : runs };
  const flipping: string[] = [];
  for (const test of run.tests) {
    const [, earlier = "", lastRun = 0] = known.get(test.id) ?? [];
    const outcomes = `${earlier}${test.outcome.charAt(0)}`.slice(-RECENT);
    known.set(test.id, [test.id, outcomes, runs, isFailing(test) ? signatureOf(test) : ""]);
    const flips = revision
      ? lastRun >= revision.since && changesIn(outcomes.slice(-2)) > 0
      : changesIn(outcomes) >= CHANGES_OF_A_FLAKY_TEST;
    if (flips) flipping.push(test.id);
  }
  return { history: { runs, tests: [...known.values()], revision }, previous: { tests: previous }, flipping };
}

function testOf([id, outcomes, , signature]: Entry): TestCase {
  return { id, outcome: OUTCOMES[outcomes.slice(-1)] as Outcome, signature };
}

/** Between passing and failing. */
function changesIn(outcomes: string): number {
  return outcomes.match(/ps*(?=[fe])|[fe]s*(?=p)/g)?.length ?? 0;
}

/** The entries by id, after those that a test has under its former id, or as `id #2` for a retry, have moved. */
function underCurrentIds(entries: readonly Entry[], run: TestRun, present: ReadonlySet<string>): Map<string, Entry> {
  const known = new Map(entries.map((entry) => [entry[0], entry]));
  for (const { id, formerId = id } of run.tests) {
    const former = known.get(formerId);
    if (!former || known.has(id) || present.has(formerId)) continue;
    known.delete(formerId);
    // Its failure was read by other rules too.
    known.set(id, [id, former[1], former[2], ""]);
  }
  for (const [id, outcomes, lastRun, signature] of run.retriesShareIds ? entries : []) {
    const first = present.has(id) ? undefined : known.get(id.replace(/ #\d+$/, ""));
    if (!first || first[0] === id) continue;
    known.delete(id);
    if (lastRun === first[2])
      known.set(first[0], [first[0], first[1].slice(0, -1) + outcomes.slice(-1), lastRun, signature]);
  }
  return known;
}
