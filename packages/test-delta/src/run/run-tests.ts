// Runs the tests, and tells which change of the edit broke them.
import { realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { describeFileError } from "@tooling/command";
import { quote as shellQuote } from "shell-quote";
import { droppedTests } from "../edit/dropped-tests.js";
import { explain, inquire, studyEdit } from "../edit/explain.js";
import { readDiff } from "../edit/read-diff.js";
import type { Cause } from "../group/group-failures.js";
import { HISTORY_FILE, recordRun } from "../node/history.js";
import { type Analysis, analyzeRun, withCauses } from "../summary/analyze-run.js";
import { type RunSummary, type SummaryOptions, summaryOf } from "../summary/summarize-run.js";
import { ownersOf, splitId, type TestRun } from "../test-run.js";
import { investigate } from "./investigate.js";
import { jvmToolOf } from "./jvm.js";
import { RUNNER_TITLES } from "./launches.js";
import { startListening } from "./listening.js";
import { reportFilesIn } from "./report-files.js";
import { NoEdit, openRepository, type Repository, UnknownBase } from "./repository.js";
import { rerunOf } from "./rerun-command.js";
import { environmentOf, runOnce } from "./run-once.js";
import { type Scratch, withScratch } from "./scratch.js";
import { distinct } from "./selection.js";
import { sourcesOnDisk } from "./sources-on-disk.js";
import { suitesOf } from "./suites.js";

export interface RunOptions extends Omit<SummaryOptions, "previous" | "flipping"> {
  /** Default: the current folder. */
  readonly cwd?: string;
  /** The program and its arguments. Default: the project's own. */
  readonly command?: readonly string[];
  /** The file, folder or glob that `command` writes its reports to, for a runner that Kit has no listener for. */
  readonly report?: string;
  /** The edit starts where this and `HEAD` part. Default `HEAD`. */
  readonly base?: string;
  /** The ids of the tests, suites or files to run. Default: all. */
  readonly tests?: readonly string[];
  /** Rerun the failing tests in a copy, with parts of the edit undone. */
  readonly prove?: boolean;
  /** The most reruns. By default each search may take the number of changes, plus two. */
  readonly maxRuns?: number;
  /** For all that follows the first run. Default: five times that run, and at least a minute. */
  readonly maxTimeMs?: number;
  /** With `prove`: is given the brief of the first run, and then of each rerun as it starts. */
  readonly onProgress?: (text: string) => void;
  /** For each run of the command. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

export interface TestsSummary extends RunSummary {
  /** The command's. Null when it was stopped. */
  readonly exitCode: number | null;
  /** How often `prove` ran it again. */
  readonly reruns: number;
}

export interface Outcome {
  readonly run: TestRun;
  readonly analysis: Analysis;
  readonly exitCode: number | null;
  readonly reruns: number;
}

/** The edit is studied while the tests run, once they have started. */
const HEAD_START_MS = 30;
const NO_MERGE_BASE =
  "The base and HEAD have no commit in common, so what only the base changed counts as part of the edit. Fetch more history.";

export async function runTests(options: RunOptions = {}): Promise<Result<TestsSummary>> {
  const result = await runAndAnalyze(options);
  if (!result.ok) return result;
  const { analysis, exitCode, reruns } = result.value;
  return ok({ ...summaryOf(analysis, options), exitCode, reruns }, result.diagnostics);
}

const refuse = (code: string, message: string): Result<never> => fail({ code, severity: "error", message });

export async function runAndAnalyze(options: RunOptions): Promise<Result<Outcome>> {
  const { command = [], report, tests, signal } = options;
  if (process.platform === "win32")
    return refuse("cannot-run", "Running tests takes Linux, macOS or WSL. Give a report and --diff instead.");
  if (report !== undefined && command.length === 0)
    return refuse("no-runner", "A report file needs the command that writes it.");
  if (tests && report !== undefined && !jvmToolOf(command))
    return refuse("unknown-test", "A command with --report cannot run just some tests.");
  try {
    const cwd = await realpath(options.cwd ?? ".");
    return await withScratch(signal, (scratch) => runIn(cwd, options, scratch));
  } catch (error) {
    if (signal?.aborted) return refuse("interrupted", "The run was interrupted.");
    if (error instanceof UnknownBase) return refuse("unknown-base", error.message);
    const { syscall, code, path = "" } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    if (code === "ENOSPC" || code === "EDQUOT")
      return refuse(
        "cannot-run",
        `The disk of the temporary folder ${quote(tmpdir(), 200)} is full. Free some space, or set TMPDIR.`,
      );
    return refuse(
      "cannot-run",
      `Cannot ${syscall.startsWith("spawn") ? "start" : "use"} ${quote(path, 200)}: ${describeFileError(error)}.`,
    );
  }
}

async function runIn(cwd: string, options: RunOptions, scratch: Scratch): Promise<Result<Outcome>> {
  const { command = [], base, report, tests, timeoutMs } = options;
  const reports = report === undefined ? [] : reportFilesIn(cwd, report);
  const opened = await openRepository(cwd, base, scratch.folder, reports).catch((error: unknown) => {
    if (error instanceof NoEdit) return error;
    throw error;
  });
  const repository: Repository | undefined = opened instanceof NoEdit ? undefined : opened;
  const edit = readDiff(repository?.diff ?? "");
  const changes = edit.ok ? edit.value : [];
  const chosen = tests?.map((id) => resolve(cwd, splitId(id).module)) ?? [];
  const suites =
    command.length > 0 ? [{ words: command }] : suitesOf(cwd, repository && [...repository.changedFiles, ...chosen]);
  if (suites.length === 0) return refuse("no-runner", "Found no tests in this folder. Give the command after --.");

  const listening = startListening(scratch.folder);
  const env = report === undefined ? listening.around(environmentOf(cwd)) : environmentOf(cwd);
  const setting = { cwd, scratch, listening, report, timeoutMs };
  const sources = sourcesOnDisk(repository ?? { root: cwd, folder: "" });
  const startedAt = Date.now();
  const [ran, studied] = await Promise.all([
    runOnce(
      suites.map((suite) => ({ ...suite, cwd, env, ids: tests })),
      setting,
    ),
    setTimeout(HEAD_START_MS).then(() => studyEdit(changes, sources)),
  ]);
  const reported = tests ? withoutUnchosen(ran.run, tests) : ran.run;
  const history = await recordRun(reported, { file: join(cwd, HISTORY_FILE), revision: repository?.revision });
  const known = history.ok ? history.value : { previous: undefined };
  const run = ran.unexplained ? { ...reported, tests: [...reported.tests, ran.unexplained] } : reported;
  const plain = analyzeRun(run, { ...known, hasOnlyExitCode: ran.isUnheard }, true);
  const warnings = history.diagnostics.map((each): Diagnostic => ({ ...each, severity: "warning" }));

  const hasFailures = plain.failing.length > 0;
  const noEdit =
    opened instanceof NoEdit
      ? `${opened.message}.`
      : edit.ok
        ? `nothing differs from ${base ?? "HEAD"}.`
        : edit.diagnostics[0]?.message;
  const notes = [
    ...(changes.length === 0 && hasFailures ? [`No suspects: ${noEdit}`] : []),
    ...(hasFailures && repository?.lacksMergeBase ? [NO_MERGE_BASE] : []),
  ];
  const commands = ran.steps.map(({ words }) => words);
  const analysisOf = (causes: readonly Cause[], more: readonly string[] = []): Analysis => ({
    ...withCauses(plain, causes, (ids) => rerunOf(ids, ran.launched, commands, cwd)),
    notes: [...notes, ...more],
    ending: ran.ending,
    dropped: hasFailures ? undefined : droppedTests(changes, run, tests ? undefined : known.previous, studied.project),
    ran: {
      commands: commands.map((words) => shellQuote([...words])),
      runners: distinct(ran.launched.map(({ launch }) => RUNNER_TITLES[launch.runner])),
    },
  });
  if (!hasFailures || !repository || !edit.ok)
    return ok(
      { run, analysis: analysisOf(explain(inquire(run, plain.causes, studied))), exitCode: ran.exitCode, reruns: 0 },
      warnings,
    );

  const { signal, onProgress } = options;
  const found = await investigate(
    { run, causes: plain.causes, edit: studied, first: ran, startedAt, setting, repository, signal },
    {
      ...options,
      onSuspects: (causes) => onProgress?.(summaryOf(analysisOf(causes), options).text),
      onRerun: (message) => onProgress?.(message),
    },
  );
  if (signal?.aborted)
    warnings.push({ code: "interrupted", severity: "warning", message: "The search was interrupted." });
  return ok(
    { run, analysis: analysisOf(found.causes, found.notes), exitCode: ran.exitCode, reruns: found.runs },
    warnings,
  );
}

/** A runner lists the tests that a filter left out as skipped. A chosen test that it does not list is a gap. */
function withoutUnchosen(run: TestRun, chosen: readonly string[]): TestRun {
  const wanted = new Set(chosen);
  const namesOf = (id: string): string[] => [id, ...ownersOf(id), id.replace(/\[.*/s, "")];
  const tests = run.tests.filter(
    ({ id, outcome }) => outcome !== "skipped" || namesOf(id).some((name) => wanted.has(name)),
  );
  const listed = new Set(tests.flatMap(({ id }) => namesOf(id)));
  const absent = chosen.filter((id) => !listed.has(id)).length;
  return {
    ...run,
    tests,
    gaps: [...(run.gaps ?? []), ...(absent > 0 ? [`${absent} of the chosen tests did not run.`] : [])],
  };
}
