// `kit-test-delta REPORT…`
import type { Result } from "@kit/core";
import {
  distinctPaths,
  inputName,
  oneOf,
  parseOptions,
  print,
  printDiagnostics,
  protectInputs,
  readText,
  UsageError,
} from "@tooling/command";
import { mergeRuns } from "../merge-runs.js";
import { FORMATS, MAX_LENGTH, type ReadOptions, readTestRun } from "../read/read-test-run.js";
import { analyzeRun, hasRegressed } from "../summary/analyze-run.js";
import { type RunSummary, type SummaryOptions, summaryOf } from "../summary/summarize-run.js";
import type { TestRun } from "../test-run.js";
import { BRIEF_FLAGS, briefOptionsOf, flag, text } from "./flags.js";

/** A shard that cannot be read is a gap in the run. `run` is absent when none can. */
async function readShards(
  files: readonly string[],
  format: ReadOptions["format"],
): Promise<{ run?: TestRun; whole: boolean }> {
  const runs: TestRun[] = [];
  for (const file of files) {
    const input = await readText(file, MAX_LENGTH, true);
    const run = input.ok ? readTestRun(input.value, { format, root: process.cwd() }) : undefined;
    printDiagnostics([...input.diagnostics, ...(run?.diagnostics ?? [])], inputName(file));
    if (run?.ok) runs.push(run.value);
  }
  const lost = files.length - runs.length;
  if (runs.length === 0) return { whole: lost === 0 };
  return {
    run: mergeRuns(
      lost > 0 ? [...runs, { tests: [], gaps: [`${lost} of ${files.length} reports could not be read.`] }] : runs,
    ),
    whole: lost === 0,
  };
}

async function summarizeWithDiff(run: TestRun, file: string, options: SummaryOptions): Promise<Result<RunSummary>> {
  const diff = await readText(file, MAX_LENGTH, true);
  const summary = diff.ok ? await (await import("@kit/test-delta/node")).summarizeDiff(run, diff.value, options) : diff;
  printDiagnostics(summary.diagnostics, inputName(file));
  return summary;
}

export async function reports(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, {
    previous: { type: "string", multiple: true },
    history: flag,
    revision: text,
    diff: text,
    ...BRIEF_FLAGS,
    "fail-on": text,
    format: text,
  });
  if (values.previous && values.history) throw new UsageError("--previous and --history do not go together.");
  const brief = briefOptionsOf(values);
  const failOn =
    values["fail-on"] === undefined ? undefined : oneOf("--fail-on", values["fail-on"], ["regression", "failure"]);
  if (failOn === "regression" && !values.previous && !values.history)
    throw new UsageError("--fail-on regression needs --previous or --history.");
  const format = values.format === undefined ? undefined : oneOf("--format", values.format, FORMATS);

  const files = positionals.length > 0 ? distinctPaths(positionals) : ["-"];
  const previous = distinctPaths(values.previous ?? []);
  if (values.diff === "-" && [...files, ...previous].includes("-"))
    throw new UsageError("Only one input can be standard input.");
  protectInputs([...files, ...previous, ...(values.diff === undefined ? [] : [values.diff])]);

  const { run, whole } = await readShards(files, format);
  if (!run) return 1;
  const before = await readShards(previous, format);
  const history = values.history
    ? await (await import("@kit/test-delta/node")).recordRun(run, { revision: values.revision })
    : undefined;
  printDiagnostics(history?.diagnostics ?? []);
  const options = { ...brief, previous: before.run, ...(history?.ok && history.value) };
  const analysis = analyzeRun(run, options, true);
  const withSuspects = values.diff === undefined ? undefined : await summarizeWithDiff(run, values.diff, options);
  const summary = withSuspects?.ok ? withSuspects.value : summaryOf(analysis, options);
  const exitCode = Number(
    !whole ||
      !before.whole ||
      history?.ok === false ||
      withSuspects?.ok === false ||
      (failOn === "failure" ? summary.status !== "passed" : failOn === "regression" && hasRegressed(analysis)),
  );
  await print(`${values.json ? JSON.stringify(summary) : summary.text}\n`);
  return exitCode;
}
