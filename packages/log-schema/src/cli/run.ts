// `run`: an experiment from its file to its report.
import { join, parse } from "node:path";
import { estimateTokens } from "@kit/core";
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
import type { CaseLog } from "../case-log.js";
import { counted } from "../counted.js";
import { createAsker } from "../experiment/ask.js";
import { type Experiment, readExperiment } from "../experiment/read-experiment.js";
import { type Request, requestOf, storedReply } from "../experiment/replies.js";
import { jobsOf } from "../node/plan.js";
import { fileOf, isDone, storedLog } from "../node/request.js";
import { runExperiment } from "../node/run-experiment.js";
import { reportOn } from "../report/experiment-report.js";
import { Secrets } from "../secrets/secrets.js";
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

  const read = await readExperiment(file, values.model);
  printDiagnostics([...read.diagnostics, ...(read.ok ? read.value.badCases : [])]);
  if (!read.ok) return 1;
  const experiment = { ...read.value, shard };
  const { title, badCases } = experiment;
  protectInputs(experiment.files, [out]);
  const due = await dueRequests(experiment, folder);
  if (values["dry-run"]) {
    await printEstimate(experiment, due, values.json);
    return Number(badCases.length > 0);
  }
  if (due.length > 0 && baseUrl === undefined)
    throw new UsageError(
      `${counted(due.length, "request")} must be sent. Give --base-url, such as http://localhost:8080/v1.`,
    );

  const onWait = (seconds: number, reason: string): void =>
    showProgress(`Waiting ${Math.ceil(seconds)} s: ${JSON.stringify(reason)}`);
  const secrets = new Secrets({ showSecrets: values["show-secrets"] });
  for (const { expected } of experiment.cases) secrets.addDocument(expected, experiment.secret ?? []);
  const { extract, stop, tally } = await createAsker(
    experiment,
    secrets,
    folder,
    baseUrl && due.length > 0 ? { baseUrl, timeoutSeconds, onWait } : undefined,
  );
  let isInterrupted = false;
  process.once("SIGINT", () => {
    isInterrupted = true;
    console.error("Waiting for the replies under way, which are paid for. Ctrl-C again ends at once.");
    stop.abort();
  });
  const { signal } = stop;
  const tellProgress = progressOfLongJob();
  // A failed attempt whose reply is stored costs nothing to make again.
  const result = await runExperiment({
    ...experiment,
    extract,
    signal,
    folder,
    concurrency,
    retryFailed: true,
    onProgress: (done, all) => tellProgress(`${done} of ${all} attempts`),
    onWait: () => console.error(`Another run is using ${folder}. Waiting for it to end.`),
  });
  showProgress("");
  const failures = [...new Map(tally.unanswered.map((each) => [each.message, each])).values()];
  printDiagnostics([
    ...failures.slice(0, FAILURES_LISTED),
    ...result.diagnostics.filter(({ code }) => code !== "unused-rule"),
  ]);
  if (!result.ok) return isInterrupted ? EXIT_INTERRUPTED : 1;

  const logs = result.value;
  const summed = reportOn(logs, secrets, { title, metric, values: true });
  const gaps = [
    shard && `This is shard ${shard.index} of ${shard.count}.`,
    badCases.length > 0 && "Some cases could not be read, and are left out.",
    tally.unanswered.length > 0 &&
      `${counted(tally.unanswered.length, "request")} got no reply, which counts as all fields missing. Run again to send them.`,
  ].filter(Boolean);
  const verdict =
    gaps.length > 0 ? { tone: "unsure" as const, text: [...gaps, summed.verdict?.text].join(" ") } : summed.verdict;
  const written = await writeOutput(out, renderReport(withSkipped({ ...summed, verdict }, badCases), format));
  const counts = { attempts: logs.length, calls: tally.calls, failed: logs.filter(({ error }) => error).length };
  console.error(
    `Attempts: ${counts.attempts}. Calls: ${counts.calls}. Failed: ${counts.failed}${causesOf(logs)}. Logs: ${folder}.${written ? ` Report: ${out}.` : ""}`,
  );
  await (values.json ? printJson({ ...counts, verdict, folder, report: out }) : print(`${verdict?.text}\n`));
  return Number(!written || badCases.length > 0 || tally.unanswered.length > 0);
}

function shardOf(given: string | undefined): Experiment["shard"] {
  if (given === undefined) return undefined;
  const [index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(given)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new UsageError(`--shard must be like 1/4; got "${given}".`);
}

/** Each distinct request that has no stored reply, and no log of a success. */
async function dueRequests(experiment: Experiment, folder: string): Promise<Request[]> {
  const due = new Map<string, Request>();
  for (const job of jobsOf(experiment)) {
    const request = requestOf(job, folder);
    const isLogged = async (): Promise<boolean> => isDone((await storedLog(folder, fileOf(job))).log, job, true);
    if (!(await storedReply(request)) && !(await isLogged())) due.set(request.file, request);
  }
  return [...due.values()];
}

async function printEstimate(
  experiment: Experiment,
  due: readonly Request[],
  asJson: boolean | undefined,
): Promise<void> {
  const attempts = jobsOf(experiment).length;
  const inputTokens = due
    .flatMap(({ messages }) => messages)
    .reduce((sum, { content }) => sum + estimateTokens(content), 0);
  const [cases, variants] = [experiment.cases.length, experiment.variants.length];
  if (asJson) return printJson({ cases, variants, attempts, calls: due.length, inputTokens });
  await print(
    `${counted(cases, "case")}, ${counted(variants, "variant")}, ${counted(attempts, "attempt")}: ${counted(due.length, "call")} to make, with about ${inputTokens} tokens of input.\n`,
  );
}

function causesOf(logs: readonly CaseLog[]): string {
  const counts = new Map<string, number>();
  for (const { error_type: type } of logs) if (type) counts.set(type, (counts.get(type) ?? 0) + 1);
  return counts.size > 0 ? ` (${[...counts].map(([type, count]) => `${count} ${type}`).join(", ")})` : "";
}
