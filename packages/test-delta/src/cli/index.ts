import {
  distinctPaths,
  inputName,
  oneOf,
  parseOptions,
  print,
  printDiagnostics,
  protectInputs,
  readText,
  runCommand,
  UsageError,
  wholeNumber,
} from "@tooling/command";
import { mergeRuns } from "../merge-runs.js";
import { FORMATS, MAX_LENGTH, type ReadOptions, readTestRun } from "../read/read-test-run.js";
import { analyzeRun, hasRegressed } from "../summary/analyze-run.js";
import { summaryOf } from "../summary/summarize-run.js";
import type { TestRun } from "../test-run.js";

const HELP = `
Tells the few causes of a failing test run, and what changed. It prints Markdown.

kit-test-delta [REPORT…] [options]      Several reports are shards of one run. - or none is standard input.
  --previous FILE    The run to compare with. May be repeated, for shards
  --history          Compare with earlier runs, and keep this one, in .kit/test-history.json.gz
  --revision NAME    For --history: the code that was tested, such as its commit. It tells flaky from edited
  --detail N         1, 2 or 3. Default: 2
  --max-tokens N     The most that the text may take
  --fail-on WHAT     Exit with 1 on a regression, or on any failure (or an incomplete run)
  --format F         ${FORMATS.join(", ")}. Default: told from the content
  --json             Print the summary as data

kit-test-delta mcp                      Serves MCP over stdio, for the current folder.

Example: kit-test-delta report.xml --history --fail-on regression

Exit code: 0 on success, 1 if a report was refused or --fail-on applies, 2 for a wrong call.`;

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

await runCommand("kit-test-delta", HELP, async (args: string[]): Promise<number> => {
  if (args[0] === "mcp") {
    parseOptions(args, {}, 1);
    const [{ createServer }, { StdioServerTransport }] = await Promise.all([
      import("@kit/test-delta/mcp"),
      import("@modelcontextprotocol/server/stdio"),
    ]);
    await createServer({ root: process.cwd() }).connect(new StdioServerTransport());
    return 0;
  }
  const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;
  const { values, positionals } = parseOptions(args, {
    previous: { type: "string", multiple: true },
    history: flag,
    revision: text,
    json: flag,
    detail: text,
    "max-tokens": text,
    "fail-on": text,
    format: text,
  });
  if (values.previous && values.history) throw new UsageError("--previous and --history do not go together.");
  const detail = Number(oneOf("--detail", values.detail ?? "2", ["1", "2", "3"])) as 1 | 2 | 3;
  const maxTokens = wholeNumber("--max-tokens", values["max-tokens"]);
  const failOn =
    values["fail-on"] === undefined ? undefined : oneOf("--fail-on", values["fail-on"], ["regression", "failure"]);
  if (failOn === "regression" && !values.previous && !values.history)
    throw new UsageError("--fail-on regression needs --previous or --history.");
  const format = values.format === undefined ? undefined : oneOf("--format", values.format, FORMATS);

  const reports = positionals.length > 0 ? distinctPaths(positionals) : ["-"];
  const previous = distinctPaths(values.previous ?? []);
  protectInputs([...reports, ...previous]);

  const { run, whole } = await readShards(reports, format);
  if (!run) return 1;
  const before = await readShards(previous, format);
  const history = values.history
    ? await (await import("@kit/test-delta/node")).recordRun(run, { revision: values.revision })
    : undefined;
  printDiagnostics(history?.diagnostics ?? []);
  const analysis = analyzeRun(run, { previous: before.run, ...(history?.ok && history.value) }, true);
  const summary = summaryOf(analysis, { detail, maxTokens });
  const exitCode = Number(
    !whole ||
      !before.whole ||
      history?.ok === false ||
      (failOn === "failure" ? summary.status !== "passed" : failOn === "regression" && hasRegressed(analysis)),
  );
  await print(`${values.json ? JSON.stringify(summary) : summary.text}\n`);
  return exitCode;
});
