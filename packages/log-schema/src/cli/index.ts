import { parseOptions, runCommand } from "@tooling/command";
import { CONCURRENCY } from "../node/run-experiment.js";
import { DIMENSIONS } from "../stats/dimensions.js";
import { METRICS } from "../stats/rates.js";
import { openBatch, SHARED } from "./batch.js";
import { compare } from "./compare.js";
import { exportRows } from "./export.js";
import { init } from "./init.js";
import { pending, resolve } from "./judging.js";
import { regradeLogs } from "./regrade.js";
import { run } from "./run.js";
import { flag, printJson } from "./shared.js";
import { summarize } from "./summarize.js";

const HELP = `
Tells which prompt or model extracts your documents best. A PATH is a log or a folder of them; - or none is standard input.

kit-log init [FILE] [--force]              Writes a commented experiment file. Default: experiment.yaml
kit-log run EXPERIMENT.yaml --base-url URL Asks, grades, logs and reports. The key is OPENAI_API_KEY
  --dry-run         Check everything, and count the calls to make
  --stop-early      End once one variant is surely the best. --seed N gives another order of the cases
  --model NAME      For the variants that name none
  --folder DIR      For the logs and replies. Default: EXPERIMENT-logs
  --out FILE        The report. Default: EXPERIMENT.html
  --shard I/N  --concurrency N (${CONCURRENCY})  --timeout SECONDS (for one reply)
kit-log summarize PATH… [--by a,b]         By a label, or ${DIMENSIONS.join(", ")}. Default: algo
  --out FILE        Write the report as .html, .md, .csv or .json, and print only its verdict
  --values          Show what was expected and got, and the replies
kit-log compare PATH… --a algo=old --b algo=new
  --fail-on worse   Exit with 1 if b is worse than a, or its logs are incomplete
kit-log regrade PATH… --rules FILE         Applies other rules, with no model
kit-log validate PATH… [--strict]          --strict fails on warnings too
kit-log export PATH… [--format csv|jsonl]  One row per field. Default: csv
kit-log pending PATH…                      The open questions, as JSON Lines
kit-log resolve VERDICTS [PATH…]           Applies those lines, each with "verdict": "correct" or "wrong" added

  --suite FILE      For logs of format 2.0: your own suite, in YAML
  --metric M        For run, summarize and compare: ${METRICS.join(", ")}. Default: accuracy
  --show-secrets    For run, summarize, export and pending
  --json            Print data instead of text

Example: kit-log run experiment.yaml --base-url http://localhost:8080/v1

Exit code: 0 on success, 1 if a file was skipped, there is no log or a request got no reply, 2 for a usage error,
130 when Ctrl-C stopped a run.`;

async function validate(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...SHARED, strict: flag });
  const batch = await openBatch(positionals, values.suite);
  for (const _ of batch.entries());
  if (values.json) await printJson({ ...batch.counts, diagnostics: batch.skipped });
  return Math.max(batch.finish(), Number(values.strict === true && batch.counts.warned > 0));
}

await runCommand("kit-log", HELP, {
  init,
  run,
  summarize,
  compare,
  regrade: regradeLogs,
  validate,
  export: exportRows,
  pending,
  resolve,
});
