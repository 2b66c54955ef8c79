// Finds for each failing test the smallest set of changes whose undoing makes it pass.
import { describeFileError } from "@tooling/command";
import type { Change } from "../edit/change.js";
import type { Finding, Inquiry } from "../edit/explain.js";
import { NoEdit } from "../run/repository.js";
import { counted, span } from "../summary/quote-output.js";
import type { TestCase } from "../test-run.js";
import { OutsideTheCopy } from "./confined-folder.js";
import { MOST_BYTES_COPIED, TooLargeToCopy } from "./copy-project.js";
import { doubtsOf } from "./failed-before.js";
import type { Seen } from "./judge.js";
import { linksAmong } from "./links.js";
import { type Reading, readingOf, seenIn } from "./reading.js";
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
const NOT_REPRODUCED = "they do not fail the same way in a copy of the project";
const NEW_TEST = "their file gained a failing test, and they fail with the rest of the edit undone";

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
  try {
    return await proveOn(workbench, changes, task);
  } catch (error) {
    if (!(error instanceof OutsideTheCopy) && (error as NodeJS.ErrnoException).syscall === undefined) throw error;
    const reason =
      error instanceof OutsideTheCopy
        ? `a file must be put back under ${span(error.message)}, which is no folder there`
        : describeFileError(error);
    const notes = [`Nothing is proved, as the tests cannot run in the copy: ${reason}.`];
    return { findings: new Map(), runs: 0, notes };
  }
}

async function proveOn(
  workbench: Workbench,
  changes: readonly Change[],
  { inquiry, maxRuns = changes.length + SPARE_RUNS }: Task,
): Promise<Proof> {
  const failing = inquiry.causes.flatMap(({ members }) => members.map(({ test }) => test));
  const changesAt = (indices: readonly number[]): Set<Change> => new Set(indices.map((at) => changes[at] as Change));
  const rerun = async (undone: readonly number[]): Promise<Reading> =>
    readingOf(
      await workbench.rerun(
        failing.map(({ id }) => id),
        changesAt(undone),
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
  const keptFiles = new Set([...kept].map((at) => changes[at]?.file));
  const isOld = (id: string): boolean => !keptFiles.has(inquiry.suspicions.get(id)?.file);
  const seenWith = async (undone: readonly number[]): Promise<(id: string) => Seen> => {
    const reading = await rerun(undone);
    return (id) => seenIn(reading(id), first(id) as TestCase);
  };
  const searched = await searchChanges(rankings, { candidates, links }, maxRuns, seenWith, isOld);
  const perhapsOld = new Set(searched.runs < maxRuns ? searched.perhapsOld : []);
  const oldTests = reproduced.filter(({ id }) => perhapsOld.has(id));
  const doubts =
    oldTests.length > 0 ? await doubtsOf(oldTests, changesAt(candidates), { workbench, inquiry, first }) : undefined;
  const runs = searched.runs + (doubts ? 1 : 0);

  const atLimit = `${counted(runs, "rerun")} were the most (--max-runs)`;
  const reasons = Array.from({ length: failing.length - reproduced.length - findings.size }, () => NOT_REPRODUCED);
  for (const [id, judgement] of searched.judgements) {
    if (judgement.state === "proved") findings.set(id, { evidence: "proved", changes: judgement.changes });
    else if (judgement.state === "flaky") findings.set(id, { verdict: "flaky" });
    else if (doubts?.has(id) && !doubts.get(id)) findings.set(id, { verdict: "failing-before" });
    else if (judgement.state === "open") {
      reasons.push(runs >= maxRuns ? atLimit : "they did not run with part of the edit undone");
      if (judgement.suspect !== undefined) findings.set(id, { evidence: "suspect", changes: [judgement.suspect] });
    } else reasons.push(isOld(id) ? (doubts?.get(id) ?? atLimit) : NEW_TEST);
  }
  const notes = [...new Set(reasons)].map(
    (reason) => `Not proved for ${counted(reasons.filter((each) => each === reason).length, "test")}: ${reason}.`,
  );
  return { findings, runs, notes };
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
