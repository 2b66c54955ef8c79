// One run of the test command, and what it showed.
import { mkdtemp, open, stat } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { formatDiagnostics } from "@kit/core";
import { readText } from "@tooling/command";
import { foldersAbove } from "../edit/project.js";
import { MAX_LENGTH, readTestRun } from "../read/read-test-run.js";
import { isFailing, type TestCase, type TestRun } from "../test-run.js";
import { readFailure } from "../trace/read-failure.js";
import type { Exit, Scratch } from "./scratch.js";
import { argumentsOf, type TestCommand } from "./test-command.js";

export interface Setting {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly isCopy: boolean;
  readonly timeoutMs: number | undefined;
}

export interface Ran {
  /** As the report has it. */
  readonly run: TestRun;
  readonly exitCode: number | null;
  /** Stands for the command, where it failed and no test did. */
  readonly unexplained?: TestCase;
  /** The end of the console, where the tests do not tell all. */
  readonly ending?: string;
  readonly ms: number;
}

export const OUTSIDE_TESTS = "(outside any test)";
const ENDING = { bytesRead: 32_000, lines: 30, longestLine: 200 } as const;
const DEPENDENCY_FRAME = /^\s*(?:at|❯) .*(?:node_modules|node:)/;

export async function runOnce(
  command: TestCommand,
  ids: readonly string[] | undefined,
  setting: Setting,
  scratch: Scratch,
): Promise<Ran> {
  const { runner, start, before } = command;
  const { cwd, timeoutMs } = setting;
  const folder = await mkdtemp(join(scratch.folder, "run-"));
  const output = join(folder, "console");
  const report = command.report ? resolve(cwd, command.report) : runner?.consoleOf ? output : join(folder, "report");
  const stamp = (): Promise<number | undefined> =>
    stat(report).then(
      ({ ctimeMs }) => ctimeMs,
      () => undefined,
    );
  const oldStamp = await stamp();
  const words = [...start, ...(runner?.reporting(report) ?? []), ...argumentsOf(command, ids)];
  const started = performance.now();
  let exit: Exit = { code: 0 };
  for (const step of [...before, { words, env: command.env }]) {
    const env = { ...environmentOf(setting), ...runner?.env?.(scratch.folder, setting.isCopy), ...step.env };
    if (exit.code === 0) exit = await scratch.execute({ words: step.words, cwd, env, output, timeoutMs });
  }
  const ms = performance.now() - started;
  await scratch.endStrays();

  // A report that an earlier run left says nothing of this one.
  const read =
    (await stamp()) === oldStamp ? missing("The command wrote no report.") : await readReport(command, report, cwd);
  const run = { ...read, gaps: [...(exit.stopped ? [`The command ${exit.stopped}.`] : []), ...(read.gaps ?? [])] };
  const isUnexplained = exit.code !== 0 && !run.tests.some(isFailing);
  if (!isUnexplained && !exit.stopped && run.tests.length > 0) return { run, exitCode: exit.code, ms };
  const ending = endingOf(await tailOf(output), command, folder);
  return {
    run,
    exitCode: exit.code,
    ending,
    ms,
    ...(isUnexplained && { unexplained: unexplainedOf(exit, ending, cwd) }),
  };
}

/** With the project's own programs on the path, as in a package's script. */
function environmentOf({ cwd, env }: Setting): NodeJS.ProcessEnv {
  const bins = foldersAbove(join(cwd, "package.json")).map((folder) => `${folder}/node_modules/.bin`);
  // Inside another node:test, `node --test` would report to that.
  return { ...env, PATH: [...bins, env.PATH].join(delimiter), PWD: cwd, NODE_TEST_CONTEXT: undefined };
}

function missing(reason: string): TestRun {
  return { tests: [], gaps: [reason] };
}

async function readReport({ runner }: TestCommand, report: string, root: string): Promise<TestRun> {
  if (runner?.read) return (await runner.read(report, root)) ?? missing("The report could not be read.");
  const text = await readText(report, MAX_LENGTH, true);
  const run = text.ok ? readTestRun(text.value, { root }) : text;
  if (run.ok) return run.value;
  return missing(runner ? "The report could not be read." : formatDiagnostics(run.diagnostics));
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

function endingOf(printed: string, { runner }: TestCommand, ownFolder: string): string {
  return stripVTControlCharacters(runner?.consoleOf?.(printed) ?? printed)
    .split(/\r?\n/)
    .filter((line) => line.trim() && !line.includes(ownFolder) && !DEPENDENCY_FRAME.test(line))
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
