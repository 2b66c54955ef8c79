// `run`: an experiment from its file to its report.

import { join, parse } from "node:path";
import { renderReport } from "@kit/report";
import {
  EXIT_INTERRUPTED,
  parseOptions,
  print,
  printDiagnostics,
  progressOfLongJob,
  protectInputs,
  showProgress,
  UsageError,
  wholeNumber,
} from "@tooling/command";
import { formatOf, writeOutput } from "@tooling/command/write";
import { BASE_URL_IS, isBaseUrl } from "@tooling/model";
import { counted } from "@tooling/text";
import type { CaseLog } from "../case-log.js";
import { Caller } from "../experiment/caller.js";
import { type Experiment, readExperiment } from "../experiment/read-experiment.js";
import type { Endpoint } from "../experiment/read-variant.js";
import { requestOf } from "../experiment/replies.js";
import { runWithModels } from "../experiment/run-with-models.js";
import { caseLogName } from "../node/case-log-name.js";
import { jobsOf } from "../node/plan.js";
import { reportOn } from "../report/experiment-report.js";
import { Secrets } from "../secrets/secrets.js";
import { dueRequests, printEstimate } from "./estimate.js";
import { createLogFiles } from "./log-files.js";
import { flag, metricOf, printJson, REPORT_FORMATS, text, withSkipped } from "./shared.js";

const OPTIONS = {
  "base-url": text,
  model: text,
  folder: text,
  out: text,
  metric: text,
  shard: text,
  concurrency: text,
  timeout: text,
  "stop-early": flag,
  seed: text,
  "dry-run": flag,
  "show-secrets": flag,
  json: flag,
} as const;
const FAILURES_LISTED = 5;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, OPTIONS, 1);
  const [file] = positionals;
  if (file === undefined) throw new UsageError("Give the experiment's file, such as experiment.yaml.");
  const { dir, name } = parse(file);
  const { folder = join(dir, `${name}-logs`), out = join(dir, `${name}.html`), "base-url": baseUrl } = values;
  const [format, metric, shard] = [formatOf(out, REPORT_FORMATS), metricOf(values.metric), shardOf(values.shard)];
  const [concurrency, timeoutSeconds] = [
    wholeNumber("--concurrency", values.concurrency),
    wholeNumber("--timeout", values.timeout),
  ];
  if (baseUrl !== undefined && !isBaseUrl(baseUrl)) throw new UsageError(`--base-url must be ${BASE_URL_IS}.`);
  const seed = wholeNumber("--seed", values.seed, 0);
  const stopEarly = values["stop-early"] ? { metric, seed } : undefined;
  if (stopEarly && shard) throw new UsageError("--stop-early looks at all cases so far, so it takes no --shard.");
  if (seed !== undefined && !stopEarly) throw new UsageError("--seed is the order of --stop-early. Give that too.");

  const read = await readExperiment(file, values.model);
  printDiagnostics([...read.diagnostics, ...(read.ok ? read.value.badCases : [])]);
  if (!read.ok) return 1;
  const experiment = { ...read.value, shard };
  const { title, badCases } = experiment;
  if (stopEarly && experiment.variants.length < 2) throw new UsageError("--stop-early needs two variants or more.");
  protectInputs(experiment.files, [out]);
  const due = await dueRequests(experiment, folder);
  if (values["dry-run"]) {
    await printEstimate(experiment, due, values);
    return Number(badCases.length > 0);
  }

  const onWait = (seconds: number, reason: string): void =>
    showProgress(`Waiting ${Math.ceil(seconds)} s: ${JSON.stringify(reason)}`);
  const caller = new Caller({ baseUrl, timeoutSeconds, onWait });
  // A missing address or key is told before anything is paid. A run that stopped early may need no more calls.
  const isBegun = stopEarly && due.length < new Set(jobsOf(experiment).map((job) => requestOf(job, folder).file)).size;
  const needed =
    isBegun || due.length === 0 ? [] : [...due.map(({ variant }) => variant), experiment.judge ?? []].flat();
  for (const endpoint of new Set(needed)) await caller.connect(endpoint);
  const secrets = new Secrets({ showSecrets: values["show-secrets"] });
  for (const { expected } of experiment.cases) secrets.addDocument(expected, experiment.secret ?? []);
  let isInterrupted = false;
  process.once("SIGINT", () => {
    isInterrupted = true;
    console.error("Waiting for the replies under way, which are paid for. Ctrl-C again ends at once.");
    caller.stop.abort();
  });
  const tellProgress = progressOfLongJob();
  const result = await runWithModels(experiment, caller, secrets, {
    folder,
    concurrency,
    stopEarly,
    onProgress: (done, all) => tellProgress(`${done} of ${all} attempts`),
    onWait: () => console.error(`Another run is using ${folder}. Waiting for it to end.`),
  });
  showProgress("");
  const failures = [...new Map(caller.unanswered.map(({ diagnostic }) => [diagnostic.message, diagnostic])).values()];
  printDiagnostics([
    ...failures.slice(0, FAILURES_LISTED),
    ...result.diagnostics.filter(({ code }) => code !== "unused-rule"),
  ]);
  if (!result.ok) return isInterrupted ? EXIT_INTERRUPTED : 1;

  const logs = result.value;
  const files = createLogFiles(out);
  for (const log of logs) files.add(log, join(folder, caseLogName(log.case, log.algo, log.iteration)));
  const summed = reportOn(logs, secrets, { title, metric, values: true }, files);
  const gaps = gapsOf(experiment, caller);
  const verdict =
    gaps.length > 0 ? { tone: "unsure" as const, text: [...gaps, summed.verdict?.text].join(" ") } : summed.verdict;
  const written = await writeOutput(out, renderReport(withSkipped({ ...summed, verdict }, badCases), format));
  const callsOf = (endpoints: readonly Endpoint[]): number =>
    endpoints.reduce((sum, each) => sum + (caller.calls.get(each) ?? 0), 0);
  const counts = {
    attempts: logs.length,
    calls: callsOf(experiment.variants),
    ...(experiment.judge && { judgeCalls: callsOf([experiment.judge]) }),
    failed: logs.filter(({ error }) => error).length,
  };
  const ofJudge = experiment.judge ? `, and ${counts.judgeCalls} of the judge` : "";
  console.error(
    `Attempts: ${counts.attempts}. Calls: ${counts.calls}${ofJudge}. Failed: ${counts.failed}${causesOf(logs)}. Logs: ${folder}.${written ? ` Report: ${out}.` : ""}`,
  );
  await (values.json ? printJson({ ...counts, verdict, folder, report: out }) : print(`${verdict?.text}\n`));
  return Number(!written || badCases.length > 0 || caller.unanswered.length > 0);
}

/** Why the verdict is not the whole experiment's. */
function gapsOf({ shard, badCases, judge }: Experiment, { unanswered }: Caller): string[] {
  const ofJudge = unanswered.filter(({ endpoint }) => endpoint === judge).length;
  const ofVariants = unanswered.length - ofJudge;
  return [
    shard && `This is shard ${shard.index} of ${shard.count}.`,
    badCases.length > 0 && "Some cases could not be read, and are left out.",
    ofVariants > 0 &&
      `${counted(ofVariants, "request")} got no reply, which counts as all fields missing. Run again to send them.`,
    ofJudge > 0 && `${counted(ofJudge, "question")} got no reply from the judge. Run again to ask them.`,
  ].filter((gap) => typeof gap === "string");
}

function shardOf(given: string | undefined): Experiment["shard"] {
  if (given === undefined) return undefined;
  const [index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(given)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new UsageError(`--shard must be like 1/4; got "${given}".`);
}

function causesOf(logs: readonly CaseLog[]): string {
  const counts = new Map<string, number>();
  for (const { error_type: type } of logs) if (type) counts.set(type, (counts.get(type) ?? 0) + 1);
  return counts.size > 0 ? ` (${[...counts].map(([type, count]) => `${count} ${type}`).join(", ")})` : "";
}
