// Runs the tests, and tells which change of the edit broke them.
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { describeFileError } from "@tooling/command";
import { explain, inquire, studyEdit } from "../edit/explain.js";
import { readDiff } from "../edit/read-diff.js";
import { HISTORY_FILE, recordRun } from "../node/history.js";
import { prove } from "../prove/prove.js";
import { type Analysis, analyzeRun, withCauses } from "../summary/analyze-run.js";
import { span } from "../summary/quote-output.js";
import { type RunSummary, type SummaryOptions, summaryOf } from "../summary/summarize-run.js";
import { ownersOf, type TestRun } from "../test-run.js";
import { NoEdit, openRepository, type Repository, UnknownBase } from "./repository.js";
import { runOnce } from "./run-once.js";
import { type Scratch, withScratch } from "./scratch.js";
import { sourcesOnDisk } from "./sources-on-disk.js";
import { canSelect, findCommand, rerunOf, type TestCommand } from "./test-command.js";

export interface RunOptions extends Omit<SummaryOptions, "previous" | "flipping"> {
  /** Default: the current folder. */
  readonly cwd?: string;
  /** The program and its arguments. Default: the project's own. */
  readonly command?: readonly string[];
  /** The file that `command` writes its report to, for a command that Kit does not know. */
  readonly report?: string;
  /** What the working tree is compared with. Default `HEAD`. */
  readonly base?: string;
  /** The ids of the tests, suites or files to run. Default: all. */
  readonly tests?: readonly string[];
  /** Rerun the failing tests in a copy, with parts of the edit undone. */
  readonly prove?: boolean;
  /** The most reruns. Default: the number of changes, plus two. */
  readonly maxRuns?: number;
  /** For each run of the command. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

export interface TestsSummary extends RunSummary {
  /** The runner's. Null when it was stopped. */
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

export async function runTests(options: RunOptions = {}): Promise<Result<TestsSummary>> {
  const result = await runAndAnalyze(options);
  if (!result.ok) return result;
  const { analysis, exitCode, reruns } = result.value;
  return ok({ ...summaryOf(analysis, options), exitCode, reruns }, result.diagnostics);
}

const refuse = (code: string, message: string): Result<never> => fail({ code, severity: "error", message });

export async function runAndAnalyze(options: RunOptions): Promise<Result<Outcome>> {
  const { command: given = [], report, tests, signal } = options;
  if (process.platform === "win32")
    return refuse("cannot-run", "Running tests takes Linux, macOS or WSL. Give a report and --diff instead.");
  try {
    const cwd = await realpath(options.cwd ?? ".");
    const command = findCommand(cwd, given, report);
    if (!command.ok) return command;
    if (tests && !canSelect(command.value, tests))
      return refuse(
        "unknown-test",
        "This command cannot run just these tests. Give ids as a run lists them, or test files.",
      );
    return await withScratch(signal, (scratch) => runIn(cwd, command.value, options, scratch));
  } catch (error) {
    if (signal?.aborted) return refuse("interrupted", "The run was interrupted.");
    if (error instanceof UnknownBase) return refuse("unknown-base", `git knows no commit ${quote(error.message, 80)}.`);
    const { syscall, path = "" } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    return refuse(
      "cannot-run",
      `Cannot ${syscall.startsWith("spawn") ? "start" : "use"} ${quote(path, 200)}: ${describeFileError(error)}.`,
    );
  }
}

async function runIn(
  cwd: string,
  command: TestCommand,
  options: RunOptions,
  scratch: Scratch,
): Promise<Result<Outcome>> {
  const { base, report, tests, timeoutMs } = options;
  const opened = await openRepository(cwd, base, scratch.folder, report).catch((error: unknown) => {
    if (error instanceof NoEdit) return error;
    throw error;
  });
  const repository: Repository | undefined = opened instanceof NoEdit ? undefined : opened;
  const setting = { cwd, env: process.env, isCopy: false, timeoutMs };
  const edit = readDiff(repository?.diff ?? "");
  const changes = edit.ok ? edit.value : [];
  const sources = sourcesOnDisk(repository ?? { root: cwd, folder: "" });
  const startedAt = Date.now();
  const [ran, studied] = await Promise.all([
    runOnce(command, tests, setting, scratch),
    setTimeout(HEAD_START_MS).then(() => studyEdit(changes, sources)),
  ]);
  const reported = tests ? withoutUnchosen(ran.run, tests) : ran.run;
  const history = await recordRun(reported, { file: join(cwd, HISTORY_FILE), revision: repository?.revision });
  const run = ran.unexplained ? { ...reported, tests: [...reported.tests, ran.unexplained] } : reported;
  const plain = analyzeRun(run, history.ok ? history.value : {}, true);
  const warnings = history.diagnostics.map((each): Diagnostic => ({ ...each, severity: "warning" }));

  const inquiry = inquire(run, plain.causes, studied);
  const proof =
    options.prove && repository && edit.ok && plain.failing.length > 0
      ? await prove({
          command,
          setting,
          scratch,
          repository,
          inquiry,
          tests,
          startedAt,
          firstMs: ran.ms,
          maxRuns: options.maxRuns,
        })
      : undefined;
  const noEdit =
    opened instanceof NoEdit
      ? `${opened.message}.`
      : edit.ok
        ? `nothing differs from ${base ?? "HEAD"}.`
        : edit.diagnostics[0]?.message;
  const notes = [
    ...(changes.length === 0 && plain.failing.length > 0 ? [`No suspects: ${noEdit}`] : []),
    ...(proof?.notes ?? []),
    // Only a pass could be taken for a pass of the whole script.
    ...(command.leftOut?.length && plain.failing.length === 0
      ? [`Left out of the script: ${command.leftOut.map((check) => span(check)).join(", ")}.`]
      : []),
  ];
  const explained = withCauses(plain, explain(inquiry, proof?.findings), (ids) => rerunOf(command, ids));
  return ok(
    { run, analysis: { ...explained, notes, ending: ran.ending }, exitCode: ran.exitCode, reruns: proof?.runs ?? 0 },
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
