// Finds for each failing test the smallest set of changes whose undoing makes it pass. It starts with the test alone.
// One that does not fail so gets more beside it, scope by scope, and is flaky only if it passes in the widest.
import { counted } from "@tooling/text";
import type { Change } from "../edit/change.js";
import { changesInstalledPackages } from "../edit/dependencies.js";
import type { Finding, Inquiry } from "../edit/explain.js";
import { OUTSIDE_TESTS } from "../run/run-once.js";
import type { TestCase } from "../test-run.js";
import { statesWithoutEdit } from "./failed-before.js";
import type { Search } from "./judge.js";
import { linksAmong } from "./links.js";
import { type Reading, readingOf, seenIn } from "./reading.js";
import { FEW_RUNS, firstGuess, searchChanges } from "./search.js";
import type { Seen } from "./trial.js";
import { type Conclusion, conclusionOf } from "./verdict.js";
import { SCOPES, type Scope, Stopped, troubleWithCopy, type Workbench } from "./workbench.js";

export interface Proof {
  readonly findings: ReadonlyMap<string, Finding>;
  readonly runs: number;
  /** For the brief. */
  readonly notes: readonly string[];
}

interface Task {
  readonly inquiry: Inquiry;
  /** The ids of all that the first run came to. */
  readonly ranAtFirst: ReadonlySet<string>;
  /** A crash or a time-out ended it, and the tests that were running then count as failed. */
  readonly wasCutOff: boolean;
  readonly maxRuns: number | undefined;
  readonly onRerun: (message: string) => void;
}

/** Beside one run for each change: one with nothing undone, and one with everything. */
const SPARE_RUNS = 2;
const NOT_REPRODUCED = "they do not fail the same way in a copy of the project";
const BESIDE: Readonly<Record<Scope, string>> = {
  tests: "",
  files: " with their files",
  command: " in the whole command",
  "new-copy": " in the whole command, in a new copy",
};

export async function prove(workbench: Workbench, task: Task): Promise<Proof> {
  try {
    return await new Prover(workbench, task).prove();
  } catch (error) {
    return noProof(`the tests cannot run in the copy: ${troubleWithCopy(error)}`);
  }
}

export function noProof(reason: string): Proof {
  return { findings: new Map(), runs: 0, notes: [`Nothing is proved, as ${reason}.`] };
}

class Prover {
  private readonly changes: readonly Change[];
  private readonly search: Omit<Search, "culprits">;
  private readonly conclusions = new Map<string, Conclusion>();
  private runs = 0;
  /** Why no more may run. */
  private stopped: string | undefined;

  constructor(
    private readonly workbench: Workbench,
    private readonly task: Task,
  ) {
    const { changes, makingTests } = task.inquiry;
    const candidates = [...changes.keys()].filter((at) => !makingTests.has(at));
    this.changes = changes.map(({ change }) => change);
    this.search = { candidates, links: linksAmong(changes, new Set(candidates)) };
  }

  async prove(): Promise<Proof> {
    const failing = this.task.inquiry.causes.flatMap(({ members }) => members.map(({ test }) => test));
    /** The narrowest scope that may still tell something of each test. */
    const waiting = new Map(failing.map((test): [TestCase, Scope] => [test, "tests"]));
    for (const scope of this.workbench.scopesFor(failing.map(({ id }) => id))) {
      const tests = [...waiting].flatMap(([test, from]) => (SCOPES.indexOf(from) <= SCOPES.indexOf(scope) ? test : []));
      for (const test of tests) waiting.delete(test);
      if (tests.length > 0) for (const [test, next] of await this.searchIn(scope, tests)) waiting.set(test, next);
    }
    const findings = new Map(
      [...this.conclusions].flatMap(([id, { finding }]) => (finding ? [[id, finding] as const] : [])),
    );
    const reasons = [...this.conclusions.values()].flatMap(({ reason }) => reason ?? []);
    const notes = [...new Set(reasons)].map(
      (reason) => `Not proved for ${counted(reasons.filter((each) => each === reason).length, "test")}: ${reason}.`,
    );
    return { findings, runs: this.runs, notes };
  }

  /** Gives the tests that need a wider scope, each with the next that may help. */
  private async searchIn(scope: Scope, tests: readonly TestCase[]): Promise<[TestCase, Scope][]> {
    const { conclusions, task } = this;
    const mostRuns = task.maxRuns === undefined ? this.changes.length + SPARE_RUNS : task.maxRuns - this.runs;
    const rankingsOf = (some: readonly TestCase[]): Map<string, readonly number[]> =>
      new Map(some.map(({ id }) => [id, task.inquiry.rankings.get(id) ?? []]));
    // A pass that comes first must be seen again, which a tight limit has no room for.
    const guess = this.runs === 0 && mostRuns > FEW_RUNS ? firstGuess(rankingsOf(tests), this.search) : undefined;
    const guessed = guess && (await this.rerun(scope, tests, guess));
    const first = mostRuns > 0 ? await this.rerun(scope, tests, []) : undefined;
    if (!first) {
      for (const { id } of tests) conclusions.set(id, { reason: this.stopped ?? this.atLimit() });
      return [];
    }
    const wider: [TestCase, Scope][] = [];
    const reproduced = tests.filter((test) => {
      const again = first(test.id);
      if (typeof again === "object" && again.id === test.id && again.failure?.type === test.failure?.type) return true;
      // A command may fail for what the copy lacks or shares, such as git or an installation.
      const isFlaky =
        again === "passed" &&
        scope === "new-copy" &&
        test.id !== OUTSIDE_TESTS &&
        !task.wasCutOff &&
        !conclusions.get(test.id)?.needsNewCopies;
      conclusions.set(test.id, isFlaky ? { finding: { verdict: "flaky" } } : { reason: NOT_REPRODUCED });
      if (again === "passed") wider.push([test, "files"]);
      else if (scope === "tests" || scope === "files") wider.push([test, "command"]);
      return false;
    });

    const seenBy =
      (reading: Reading) =>
      (id: string): Seen =>
        seenIn(reading(id), first(id) as TestCase);
    const seenWith = async (undone: readonly number[]): Promise<((id: string) => Seen) | undefined> => {
      const reading = await this.rerun(scope, reproduced, undone);
      return reading && seenBy(reading);
    };
    const searched = await searchChanges(rankingsOf(reproduced), this.search, mostRuns, seenWith, {
      isOld: (id) => !this.isNew(id),
      opening: guess && guessed && { undone: guess, seenOf: seenBy(guessed) },
    });
    const perhapsOld = reproduced.filter(({ id }) => searched.runs < mostRuns && searched.perhapsOld.includes(id));
    const afresh = perhapsOld.length > 0 ? await this.rerun("new-copy", perhapsOld, this.search.candidates) : undefined;
    const withoutEdit =
      afresh && statesWithoutEdit(perhapsOld, afresh, { workbench: this.workbench, inquiry: task.inquiry, first });
    const limit = this.stopped ?? (searched.runs >= mostRuns - 1 ? this.atLimit() : undefined);
    const dependency = this.dependency();
    for (const test of reproduced) {
      const { id } = test;
      const judgement = searched.judgements.get(id);
      // A test that passes only in the first run of a copy reads what a run leaves there.
      const passedOnlyAtFirst = judgement?.state === "flaky" && guessed?.(id) === "passed";
      const conclusion = passedOnlyAtFirst
        ? { reason: NOT_REPRODUCED, needsNewCopies: true }
        : judgement &&
          conclusionOf({ judgement, withoutEdit: withoutEdit?.get(id), isNew: this.isNew(id), dependency, limit });
      if (conclusion) conclusions.set(id, conclusion);
      if (conclusion?.needsNewCopies) wider.push([test, "new-copy"]);
    }
    return wider;
  }

  /** Undefined once the time is up, or after Ctrl-C. */
  private async rerun(
    scope: Scope,
    tests: readonly TestCase[],
    undone: readonly number[],
  ): Promise<Reading | undefined> {
    if (this.stopped) return undefined;
    this.task.onRerun(
      `Rerun ${this.runs + 1}: ${counted(tests.length, "test")}${BESIDE[scope]}, with ${counted(undone.length, "change")} undone.`,
    );
    try {
      const changes = new Set(undone.map((at) => this.changes[at] as Change));
      const ran = await this.workbench.rerun(
        tests.map(({ id }) => id),
        scope,
        changes,
      );
      this.runs++;
      return readingOf(ran, tests, this.task.ranAtFirst);
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      this.stopped = error.message;
      return undefined;
    }
  }

  private atLimit(): string {
    return `${counted(this.runs, "rerun")} were the most (--max-runs)`;
  }

  private isNew(id: string): boolean {
    const { makingTests, suspicions } = this.task.inquiry;
    return [...makingTests].some((at) => this.changes[at]?.file === suspicions.get(id)?.file);
  }

  /** A manifest says more than its lock file does. */
  private dependency(): number | undefined {
    const all = this.search.candidates.filter((at) => changesInstalledPackages(this.changes[at] as Change));
    return all.find((at) => this.changes[at]?.kind === "lines") ?? all[0];
  }
}
