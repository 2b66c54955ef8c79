// Finds for each failing test the smallest set of changes whose undoing makes it pass.
import { describeFileError } from "@tooling/command";
import { mendedAmong } from "../compare-runs.js";
import type { Change } from "../edit/change.js";
import type { Finding, Inquiry } from "../edit/explain.js";
import { patternOf } from "../group/pattern.js";
import { NoEdit } from "../run/repository.js";
import { OUTSIDE_TESTS, type Ran } from "../run/run-once.js";
import { counted } from "../summary/quote-output.js";
import { isFailing, isOutsideTests, ownersOf, type TestCase } from "../test-run.js";
import { MOST_BYTES_COPIED, TooLargeToCopy } from "./copy-project.js";
import type { Seen } from "./judge.js";
import { linksAmong } from "./links.js";
import { searchChanges } from "./search.js";
import { type Original, openWorkbench, type Workbench } from "./workbench.js";

export interface Proof {
  readonly findings: ReadonlyMap<string, Finding>;
  readonly runs: number;
  /** For the brief. */
  readonly notes: readonly string[];
}

interface Task extends Original {
  readonly inquiry: Inquiry;
  readonly maxRuns: number | undefined;
}

/** Beside one run for each change: one with nothing undone, and one with everything. */
const SPARE_RUNS = 2;

export async function prove(task: Task): Promise<Proof> {
  const changes = task.inquiry.changes.map(({ change }) => change);
  let workbench: Workbench;
  try {
    workbench = await openWorkbench(task, changes);
  } catch (error) {
    const reason =
      error instanceof TooLargeToCopy
        ? `it is over ${MOST_BYTES_COPIED / 1e9} GB without its dependencies`
        : error instanceof NoEdit
          ? error.message
          : describeFileError(error);
    return {
      findings: new Map(),
      runs: 0,
      notes: [`Nothing is proved, as the project could not be copied: ${reason}.`],
    };
  }
  return proveOn(workbench, changes, task);
}

async function proveOn(
  workbench: Workbench,
  changes: readonly Change[],
  { inquiry, maxRuns = changes.length + SPARE_RUNS }: Task,
): Promise<Proof> {
  const failing = inquiry.causes.flatMap(({ members }) => members.map(({ test }) => test));
  const rerun = async (undone: readonly number[]): Promise<Reading> =>
    readingOf(
      await workbench.rerun(
        failing.map(({ id }) => id),
        new Set(undone.map((at) => changes[at] as Change)),
      ),
      failing,
    );
  const findings = new Map<string, Finding>();
  const first = await rerun([]);
  const reproduced = failing.filter((test) => {
    const again = first(test.id);
    if (again === "passed") findings.set(test.id, { verdict: "flaky" });
    return typeof again === "object" && again.id === test.id && again.failure?.type === test.failure?.type;
  });

  const kept = changesThatMakeTests(inquiry);
  const candidates = [...changes.keys()].filter((at) => !kept.has(at));
  const links = linksAmong(inquiry.changes, new Set(candidates));
  const rankings = new Map(reproduced.map(({ id }) => [id, inquiry.rankings.get(id) ?? []]));
  let withoutEdit = candidates.length === 0 ? first : undefined;
  const { judgements, runs } = await searchChanges(rankings, { candidates, links }, maxRuns, async (undone) => {
    const reading = await rerun(undone);
    if (undone.length === candidates.length) withoutEdit = reading;
    return (id) => seenIn(reading(id), first(id) as TestCase);
  });

  const left = { open: 0, leaking: 0, unreproduced: failing.length - reproduced.length - findings.size };
  const keptFiles = new Set([...kept].map((at) => changes[at]?.file));
  for (const [id, judgement] of judgements) {
    if (judgement.state === "proved") findings.set(id, { evidence: "proved", changes: judgement.changes });
    else if (judgement.state === "flaky") findings.set(id, { verdict: "flaky" });
    else if (judgement.state === "open") {
      left.open++;
      if (judgement.suspect !== undefined) findings.set(id, { evidence: "suspect", changes: [judgement.suspect] });
    } else if (
      keptFiles.has(inquiry.suspicions.get(id)?.file) ||
      !failedItself(withoutEdit?.(id), first(id) as TestCase)
    )
      continue;
    else if (workbench.leak()) left.leaking++;
    else findings.set(id, { verdict: "failing-before" });
  }
  const tests = (count: number): string => `Not proved for ${counted(count, "test")}`;
  const notes = [
    left.open > 0 &&
      `${tests(left.open)}: ${runs >= maxRuns ? `${counted(runs, "rerun")} were the most (--max-runs)` : "they did not run with part of the edit undone"}.`,
    left.leaking > 0 && `${tests(left.leaking)}: they fail with the edit undone too, but ${workbench.leak()}.`,
    left.unreproduced > 0 && `${tests(left.unreproduced)}: they do not fail the same way in a copy of the project.`,
  ];
  return { findings, runs, notes: notes.filter((note) => note !== false) };
}

/** Undoing these would take a failing test away, so they stay. */
function changesThatMakeTests({ changes, suspicions }: Inquiry): Set<number> {
  const kept = new Set<number>();
  for (const [at, { change }] of changes.entries()) {
    const { kind, line, added, removed } = change;
    for (const { file, definition, titles } of suspicions.values()) {
      if (file !== change.file) continue;
      const startsHere = definition !== undefined && definition.line >= line && definition.line < line + added.length;
      const wasThere = removed.some((old) => old.includes(definition?.name || (titles.at(-1) ?? "")));
      if (kind === "new" || kind === "renamed" || (startsHere && !wasThere)) kept.add(at);
    }
  }
  return kept;
}

/** For a test: that it passed, its failure or that of its file, or nothing if it did not run. */
type Reading = (id: string) => "passed" | TestCase | undefined;

function readingOf({ run, exitCode, unexplained }: Ran, failing: readonly TestCase[]): Reading {
  const tests = new Map([...run.tests, ...(unexplained ? [unexplained] : [])].map((test) => [test.id, test]));
  const mended = new Set(mendedAmong(failing.filter(isOutsideTests), run));
  return (id) => {
    const test = tests.get(id);
    if (isFailing(test)) return test;
    if (test?.flaky) return undefined;
    // The tests that a compile error kept from running may fail for other changes.
    const getsFurther =
      id === OUTSIDE_TESTS &&
      (exitCode === 0 ||
        (exitCode !== null && run.tests.some(({ outcome }) => outcome === "passed") && !run.gaps?.length));
    if (test?.outcome === "passed" || mended.has(id) || getsFurther) return "passed";
    return ownersOf(id)
      .map((owner) => tests.get(owner))
      .find((owner) => owner && isFailing(owner) && isOutsideTests(owner));
  };
}

function seenIn(reading: ReturnType<Reading>, first: TestCase): Seen {
  if (typeof reading !== "object") return reading ?? "absent";
  const said = ({ failure }: TestCase): string | undefined => failure?.message.replace(/0x[\da-f]+/g, "");
  return said(reading) === said(first) ? "same" : "other";
}

/** A file or a command can fail for any reason, so it must be the same one. */
function failedItself(reading: ReturnType<Reading>, first: TestCase): boolean {
  if (typeof reading !== "object" || reading.id !== first.id) return false;
  return !isOutsideTests(first) || patternOf(reading.failure) === patternOf(first.failure);
}
