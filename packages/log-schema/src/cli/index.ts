import { type Report, renderReport } from "@kit/report";
import { oneOf, parseOptions, print, printDiagnostics, runCommand, UsageError } from "@tooling/command";
import { formatOf, writeOutput } from "@tooling/command/write";
import { logRows } from "../log-rows.js";
import { experimentReport } from "../report/experiment-report.js";
import { compareVariants, type Variant } from "../stats/compare.js";
import { LOG_DIMENSIONS as CASE_DIMENSIONS, DIMENSIONS } from "../stats/dimensions.js";
import { METRICS } from "../stats/rates.js";
import { summarizeLogs } from "../stats/summarize.js";
import { openBatch, SHARED } from "./batch.js";
import { pending, resolve } from "./judging.js";

const HELP = `
Checks and sums up extraction logs. A PATH is a log or a folder of them; - or none is standard input.

kit-log validate PATH… [--strict]          --strict fails on warnings too
kit-log summarize PATH… [--by a,b]         By ${DIMENSIONS.join(", ")}. Default: algo
  --out FILE        Write the report as .html, .md, .csv or .json, and print only its verdict
kit-log compare PATH… --a algo=abs --b algo=strict
kit-log export PATH… [--format csv|jsonl]  One row per field. Default: csv
kit-log pending PATH…                      The open questions, as JSON Lines
kit-log resolve VERDICTS [PATH…]           Applies those lines, each with "verdict": "correct" or "wrong" added

  --suite FILE      Your own suite, in YAML
  --metric M        For summarize and compare: ${METRICS.join(", ")}. Default: accuracy
  --show-secrets    For export and pending
  --json            Print data instead of text

Example: kit-log summarize logs --by algo,method --out report.html

Exit code: 0 on success, 1 if a JSON file was skipped or there is no log, 2 for a wrong call.`;

const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;
const printJson = (value: unknown): Promise<void> => print(`${JSON.stringify(value)}\n`);

async function validate(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...SHARED, strict: flag });
  const batch = await openBatch(positionals, values.suite);
  for (const _ of batch.entries());
  if (values.json) await printJson({ ...batch.counts, diagnostics: batch.skipped });
  return Math.max(batch.finish(), Number(values.strict === true && batch.counts.warned > 0));
}

async function summarize(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...SHARED, by: text, out: text, metric: text });
  const by = [...new Set((values.by ?? "algo").split(",").map((name) => oneOf("--by", name.trim(), DIMENSIONS)))];
  const metric = oneOf("--metric", values.metric ?? "accuracy", METRICS);
  const format = values.out === undefined ? "md" : formatOf(values.out, ["html", "md", "csv", "json"]);
  if (values.json && values.out !== undefined) throw new UsageError("--json and --out do not go together.");
  const batch = await openBatch(positionals, values.suite, values.out);
  if (values.json) {
    await printJson({ ...summarizeLogs(batch.logs(), { by }), skipped: batch.counts.skipped });
    return batch.finish();
  }
  const summed = experimentReport(batch.logs(), { by, metric });
  const rows = batch.skipped.map(({ file = "", message }) => [file, message]);
  const report: Report =
    rows.length === 0
      ? summed
      : {
          ...summed,
          sections: [
            ...summed.sections,
            { kind: "table", title: `Skipped files: ${batch.counts.skipped}`, columns: ["File", "Why"], rows },
          ],
        };
  const written = values.out === undefined || (await writeOutput(values.out, renderReport(report, format)));
  await print(values.out === undefined ? renderReport(report, format) : `${report.verdict?.text}\n`);
  return Math.max(batch.finish(), Number(!written));
}

function variantOf(option: string, given = ""): Variant {
  const pairs = given.split(",").map((pair) => pair.split("=").map((part) => part.trim()));
  if (pairs.some((pair) => pair.length !== 2))
    throw new UsageError(`Give ${option} as NAME=VALUE, such as algo=strict.`);
  return Object.fromEntries(
    pairs.map(([name = "", value]) => [oneOf(`The name in ${option}`, name, CASE_DIMENSIONS), value]),
  );
}

async function compare(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...SHARED, a: text, b: text, metric: text });
  const options = {
    a: variantOf("--a", values.a),
    b: variantOf("--b", values.b),
    metric: oneOf("--metric", values.metric ?? "accuracy", METRICS),
  };
  const batch = await openBatch(positionals, values.suite);
  const comparison = compareVariants(batch.logs(), options);
  printDiagnostics(comparison.diagnostics);
  if (comparison.ok) await (values.json ? printJson(comparison.value) : print(`${comparison.value.text}\n`));
  return Math.max(batch.finish(), Number(!comparison.ok));
}

async function exportRows(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...SHARED, format: text, "show-secrets": flag });
  const format = oneOf("--format", values.format ?? (values.json ? "jsonl" : "csv"), ["csv", "jsonl"]);
  const batch = await openBatch(positionals, values.suite);
  let headed = false;
  for (const { file, log } of batch.entries()) {
    const rows = logRows(log, { suite: batch.suite, showSecrets: values["show-secrets"] }).map((row) => ({
      file,
      ...row,
    }));
    if (format === "jsonl") for (const row of rows) await printJson(row);
    else if (rows[0]) {
      const csv = renderReport(
        { title: "", sections: [{ kind: "table", columns: Object.keys(rows[0]), rows: rows.map(Object.values) }] },
        "csv",
      );
      await print(headed ? csv.slice(csv.indexOf("\n") + 1) : csv);
      headed = true;
    }
  }
  return batch.finish();
}

await runCommand("kit-log", HELP, { validate, summarize, compare, export: exportRows, pending, resolve });
