// One run of the test commands, and what it showed.
import { mkdtemp, open } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { foldersAbove } from "../edit/project.js";
import type { Watched } from "../listen/protocol.js";
import { mergeRuns } from "../merge-runs.js";
import { isFailing, type TestCase, type TestRun } from "../test-run.js";
import { readFailure } from "../trace/read-failure.js";
import { jvmSelection, jvmToolOf } from "./jvm.js";
import { type LaunchReport, readLaunches } from "./launches.js";
import type { Listening } from "./listening.js";
import { watchReports } from "./report-files.js";
import type { Exit, Scratch } from "./scratch.js";
import { selectionOf } from "./selection.js";
import type { Suite } from "./suites.js";

/** A command of the user's, or a runner as one of those started it. */
export interface Step extends Suite {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** The tests to run. Default: all. */
  readonly ids?: readonly string[];
  readonly watched?: Watched;
}

export interface Setting {
  /** Where the paths in ids start. */
  readonly cwd: string;
  readonly scratch: Scratch;
  readonly listening: Listening;
  /** With it, no listener is asked. */
  readonly report: string | undefined;
  /** For each command, and for all of them, by `performance.now()`. */
  readonly timeoutMs: number | undefined;
  readonly endsAt?: number;
}

export interface Ran {
  /** As the reports have it. */
  readonly run: TestRun;
  /** The first that is not 0. */
  readonly exitCode: number | null;
  /** The commands that ran, and the runners that they started. */
  readonly steps: readonly Step[];
  readonly launched: readonly LaunchReport[];
  /** No runner reported, and no report was written. */
  readonly isUnheard: boolean;
  /** Stands for a command that failed where no test did. */
  readonly unexplained?: TestCase;
  /** The end of the console, where the tests do not tell all. */
  readonly ending?: string;
  readonly ms: number;
}

interface StepRan {
  readonly step: Step;
  readonly exit: Exit;
  readonly launched: readonly LaunchReport[];
  readonly runs: readonly TestRun[];
  readonly output: string;
}

export const OUTSIDE_TESTS = "(outside any test)";
const ENDING = { bytesRead: 32_000, lines: 30, longestLine: 200 } as const;
const DEPENDENCY_FRAME = /^\s*(?:at|❯) .*(?:node_modules|node:)/;
/** A task runner must neither answer from its cache, nor keep a run of a few tests as a pass of all. */
export const NO_TASK_CACHE = { TURBO_CACHE: "local:,remote:", NX_SKIP_NX_CACHE: "true" } as const;

/** With the project's own programs on the path, as in a package's script. */
export function environmentOf(cwd: string): NodeJS.ProcessEnv {
  const bins = foldersAbove(join(cwd, "package.json")).map((folder) => `${folder}/node_modules/.bin`);
  // Inside another node:test, `node --test` would report to that.
  return { ...process.env, PATH: [...bins, process.env.PATH].join(delimiter), PWD: cwd, NODE_TEST_CONTEXT: undefined };
}

export async function runOnce(steps: readonly Step[], setting: Setting): Promise<Ran> {
  const started = performance.now();
  const all: StepRan[] = [];
  for (const step of steps) {
    const isDone = all.some(({ launched }) =>
      launched.some(({ launch }) => step.unlessLaunched?.includes(launch.runner)),
    );
    if (!isDone) all.push(await runStep(step, setting));
  }
  const ms = performance.now() - started;
  await setting.scratch.endStrays();

  const runs = all.flatMap((each) => each.runs);
  const stops = all.flatMap(({ exit }) =>
    exit.stopped ? [{ tests: [], gaps: [`The command ${exit.stopped}.`] }] : [],
  );
  const ran = {
    run: mergeRuns([...stops, ...runs]),
    exitCode: (all.find(({ exit }) => exit.code !== 0)?.exit ?? { code: 0 }).code,
    steps: all.map(({ step }) => step),
    launched: all.flatMap(({ launched }) => launched),
    isUnheard: runs.length === 0,
    ms,
  };
  const unexplained = all.find(({ exit, runs }) => exit.code !== 0 && !runs.some(({ tests }) => tests.some(isFailing)));
  const untold =
    unexplained ?? all.find(({ exit, runs }) => exit.stopped || runs.every(({ tests }) => tests.length === 0));
  if (!untold) return ran;
  const ending = endingOf(await tailOf(untold.output), setting.scratch.folder);
  return { ...ran, ending, ...(unexplained && { unexplained: unexplainedOf(unexplained.exit, ending, setting.cwd) }) };
}

async function runStep(
  step: Step,
  { cwd, scratch, listening, report, timeoutMs: most, endsAt }: Setting,
): Promise<StepRan> {
  const { ids } = step;
  const folder = await mkdtemp(join(scratch.folder, "run-"));
  const output = join(folder, "console");
  const tool = jvmToolOf(step.words);
  const words = [...step.words, ...(tool && ids ? jvmSelection(tool, ids, folder) : [])];
  listening.reset(ids && { ...selectionOf(ids, cwd), watched: step.watched });
  const readReports = watchReports(cwd, report, tool !== undefined);
  const env = { ...step.env, ...(ids && NO_TASK_CACHE), ...(step.watched && plainAsserts(step.env)) };
  const timeoutMs =
    endsAt === undefined ? most : Math.min(most ?? Number.POSITIVE_INFINITY, Math.max(0, endsAt - performance.now()));
  const exit = await scratch.execute({ words, cwd: step.cwd, env, output, timeoutMs });
  const launched = await readLaunches(listening.reports, cwd);
  const runs = [...launched.map(({ run }) => run), ...(await readReports())];
  return { step, exit, launched, output, runs };
}

/** Rewriting them under a tracer takes longer than the tests, and coverage needs no message. */
function plainAsserts({ PYTEST_ADDOPTS = "" }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { PYTEST_ADDOPTS: `${PYTEST_ADDOPTS} --assert=plain` };
}

async function tailOf(file: string): Promise<string> {
  const handle = await open(file);
  try {
    const position = Math.max(0, (await handle.stat()).size - ENDING.bytesRead);
    const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(ENDING.bytesRead), position });
    return buffer.toString("utf8", 0, bytesRead);
  } finally {
    await handle.close();
  }
}

function endingOf(printed: string, scratch: string): string {
  return stripVTControlCharacters(printed)
    .split(/\r?\n/)
    .filter((line) => line.trim() && !line.includes(join(scratch, "listen")) && !DEPENDENCY_FRAME.test(line))
    .slice(-ENDING.lines)
    .map((line) => line.slice(0, ENDING.longestLine).toWellFormed())
    .join("\n");
}

function unexplainedOf({ code, stopped }: Exit, ending: string, root: string): TestCase {
  const printed = readFailure(ending, "", "", root);
  const said = { type: "", message: `The command ${stopped ?? `exited with ${code}`}, and no test tells why.` };
  const failure = printed.type && printed.frames.length > 0 ? printed : { ...printed, ...said };
  return { id: OUTSIDE_TESTS, outcome: "error", outside: true, titles: [], failure };
}
