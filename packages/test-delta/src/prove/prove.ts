// Finds for each failing test the smallest set of changes whose undoing makes it pass.
import { describeFileError } from "@tooling/command";
import type { Change } from "../edit/change.js";
import { changesInstalledPackages } from "../edit/dependencies.js";
import type { Finding, Inquiry } from "../edit/explain.js";
import { NoEdit } from "../run/repository.js";
import { OUTSIDE_TESTS } from "../run/run-once.js";
import { counted, span } from "../summary/quote-output.js";
import type { TestCase } from "../test-run.js";
import { OutsideTheCopy } from "./confined-folder.js";
import { MOST_BYTES_COPIED, TooLargeToCopy } from "./copy-project.js";
import { doubtsOf, PASSES_AFRESH } from "./failed-before.js";
import type { Seen } from "./judge.js";
import { linksAmong } from "./links.js";
import { type Reading, readingOf, seenIn } from "./reading.js";
import { searchChanges } from "./search.js";
import { type Original, openWorkbench, type Scope, type Workbench } from "./workbench.js";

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
const NOT_INSTALLED =
  "they fail with the files undone too, but the edit changes dependencies, and what is installed cannot be undone";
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

async function proveOn(workbench: Workbench, changes: readonly Change[], { inquiry, maxRuns }: Task): Promise<Proof> {
  const kept = changesThatMakeTests(inquiry);
  const keptFiles = new Set([...kept].map((at) => changes[at]?.file));
  const candidates = [...changes.keys()].filter((at) => !kept.has(at));
  const links = linksAmong(inquiry.changes, new Set(candidates));
  const changesAt = (indices: readonly number[]): Set<Change> => new Set(indices.map((at) => changes[at] as Change));
  const isOld = (id: string): boolean => !keptFiles.has(inquiry.suspicions.get(id)?.file);
  // A manifest says more than its lock file does.
  const installed = candidates.filter((at) => changesInstalledPackages(changes[at] as Change));
  const dependency = installed.find((at) => changes[at]?.kind === "lines") ?? installed[0];
  const findings = new Map<string, Finding>();
  const reasons = new Map<string, string>();
  let runs = 0;
  const atLimit = (): string => `${counted(runs, "rerun")} were the most (--max-runs)`;

  /** Gives the tests that need more beside them: to fail at all, or to pass without the edit. */
  async function searchIn(
    scope: Scope,
    tests: readonly TestCase[],
  ): Promise<{ passing: TestCase[]; mended: TestCase[] }> {
    const limit = maxRuns === undefined ? changes.length + SPARE_RUNS : maxRuns - runs;
    const rerun = async (some: readonly TestCase[], undone: readonly number[]): Promise<Reading> => {
      runs++;
      return readingOf(
        await workbench.rerun(
          some.map(({ id }) => id),
          scope,
          changesAt(undone),
        ),
        some,
      );
    };
    if (limit < 1) {
      for (const { id } of tests) reasons.set(id, atLimit());
      return { passing: [], mended: [] };
    }
    const first = await rerun(tests, []);
    const passing = tests.filter(({ id }) => first(id) === "passed");
    const reproduced = tests.filter(({ id, failure }) => {
      const again = first(id);
      return typeof again === "object" && again.id === id && again.failure?.type === failure?.type;
    });
    for (const { id } of tests) reasons.set(id, NOT_REPRODUCED);

    const rankings = new Map(reproduced.map(({ id }) => [id, inquiry.rankings.get(id) ?? []]));
    const seenWith = async (undone: readonly number[]): Promise<(id: string) => Seen> => {
      const reading = await rerun(reproduced, undone);
      return (id) => seenIn(reading(id), first(id) as TestCase);
    };
    const searched = await searchChanges(rankings, { candidates, links }, limit, seenWith, isOld);
    const perhapsOld = new Set(searched.runs < limit ? searched.perhapsOld : []);
    const oldTests = reproduced.filter(({ id }) => perhapsOld.has(id));
    const doubts =
      oldTests.length > 0 ? await doubtsOf(oldTests, changesAt(candidates), { workbench, inquiry, first }) : undefined;
    if (doubts) runs++;

    for (const [id, judgement] of searched.judgements) {
      const doubt = doubts?.get(id);
      const failsWithoutEdit = doubts?.has(id) && doubt !== PASSES_AFRESH;
      if (judgement.state === "proved") findings.set(id, { evidence: "proved", changes: judgement.changes });
      else if (judgement.state === "flaky") findings.set(id, { verdict: "flaky" });
      else if (failsWithoutEdit && dependency !== undefined) {
        findings.set(id, { evidence: "suspect", changes: [dependency] });
        reasons.set(id, NOT_INSTALLED);
      } else if (failsWithoutEdit && !doubt) findings.set(id, { verdict: "failing-before" });
      else if (judgement.state === "open") {
        reasons.set(
          id,
          doubt ?? (searched.runs >= limit ? atLimit() : "they did not run with part of the edit undone"),
        );
        if (judgement.suspect !== undefined) findings.set(id, { evidence: "suspect", changes: [judgement.suspect] });
      } else reasons.set(id, isOld(id) ? (doubt ?? atLimit()) : NEW_TEST);
    }
    return {
      passing,
      mended: oldTests.filter(({ id }) => doubts?.get(id) === PASSES_AFRESH && !isSettled(findings.get(id))),
    };
  }

  const failing = inquiry.causes.flatMap(({ members }) => members.map(({ test }) => test));
  const scopes = workbench.scopesFor(failing.map(({ id }) => id));
  let open = failing;
  const forCommand: TestCase[] = [];
  for (const scope of scopes) {
    const tests = scope === "command" ? [...open, ...forCommand] : open;
    const { passing, mended } = tests.length > 0 ? await searchIn(scope, tests) : { passing: [], mended: [] };
    // After the new copy, a test that read what the edit left behind may pass with the edit too.
    for (const test of passing.filter((each) => forCommand.includes(each))) reasons.set(test.id, PASSES_AFRESH);
    open = passing.filter((each) => !forCommand.includes(each));
    forCommand.push(...mended);
  }
  // A command may fail for what the copy lacks or shares, such as git or an installation.
  for (const { id } of open) if (id !== OUTSIDE_TESTS) findings.set(id, { verdict: "flaky" });

  const unproved = [...reasons].flatMap(([id, reason]) => (isSettled(findings.get(id)) ? [] : reason));
  const notes = [...new Set(unproved)].map(
    (reason) => `Not proved for ${counted(unproved.filter((each) => each === reason).length, "test")}: ${reason}.`,
  );
  return { findings, runs, notes };
}

function isSettled(finding: Finding | undefined): boolean {
  return finding !== undefined && ("verdict" in finding || finding.evidence === "proved");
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
