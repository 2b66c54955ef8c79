// Runs every variant on every case. Each attempt has a file of its own, so a run goes on where another ended.
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { capDiagnostics, type Diagnostic, fail, formatDiagnostics, isRecord, ok, type Result } from "@kit/core";
import { unwritable } from "@tooling/command";
import { type Lock, lockFolder, replaceFile } from "@tooling/command/write";
import pMap from "p-map";
import type { CaseLog, Usage } from "../case-log.js";
import { type LogCode, refuse } from "../codes.js";
import { type Remarks, remarksOf } from "../fields/remarks.js";
import { failedCaseLog, gradeCase, regrade, withVerdictsOf } from "../grade/grade-case.js";
import { type Failure, failureOf } from "../grade/logged-fields.js";
import { formatLog } from "../parse-log.js";
import { sortOutOthers } from "./other-logs.js";
import { checkPlan, type ExperimentCase, type ExperimentVariant, type Job, jobsOf, type Plan } from "./plan.js";
import { fileOf, isDone, requestKeyOf, type StoredLog, storedLog } from "./request.js";
import { withinLimit } from "./within-limit.js";

export interface ExtractContext {
  /** From 1. */
  readonly repeat: number;
  /** Puts the raw reply and the usage into the log, also if `extract` then throws. Latency is measured unless given. */
  readonly record: (facts: { readonly response?: string; readonly usage?: Usage }) => void;
}

export interface ExperimentOptions<Input, Variant extends ExperimentVariant> extends Plan<Input, Variant> {
  /** Gives the extraction, or a `Result` of it as `fitJson` does. A refusal or a throw is a failed attempt. */
  readonly extract: (testCase: ExperimentCase<Input>, variant: Variant, context: ExtractContext) => unknown;
  /** For the logs. */
  readonly folder: string;
  /** Default 4. */
  readonly concurrency?: number;
  /** Makes the failed attempts of an earlier run again. */
  readonly retryFailed?: boolean;
  /** Starts no more attempts. One that throws after this is not logged. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (done: number, all: number) => void;
  /** Called once if another run has the folder. This one waits for it, so that no attempt is made twice. */
  readonly onWait?: () => void;
}

export const CONCURRENCY = 4;

/** Gives the logs of all attempts. One that `folder` holds already is graded again, and not made again. */
export async function runExperiment<Input, Variant extends ExperimentVariant>(
  options: ExperimentOptions<Input, Variant>,
): Promise<Result<CaseLog[], LogCode>> {
  const { folder, concurrency = CONCURRENCY, signal, onWait } = options;
  if (!(concurrency >= 1)) throw new RangeError(`concurrency must be 1 or more, got ${concurrency}.`);
  const checked = checkPlan(options);
  if (!checked.ok) return checked;
  const jobs = jobsOf(options);
  let aboutOthers: Diagnostic<LogCode>[];
  let lock: Lock | undefined;
  try {
    await mkdir(folder, { recursive: true });
    lock = await lockFolder(folder, "run", { signal, onWait });
    aboutOthers = await sortOutOthers(folder, await readdir(folder), options);
  } catch (error) {
    await lock?.release();
    return signal?.aborted ? stoppedAfter(0, jobs) : fail(unwritable("use the folder", folder, error));
  }
  const logs = await runJobs(jobs, options, lock).finally(lock.release);
  return logs.ok ? ok(logs.value, [...checked.diagnostics, ...aboutOthers]) : logs;
}

function stoppedAfter(done: number, jobs: readonly unknown[]): Result<never, LogCode> {
  return refuse("interrupted", `Stopped after ${done} of ${jobs.length} attempts. Run again to go on.`);
}

async function runJobs<Input, Variant extends ExperimentVariant>(
  jobs: readonly Job<Input, Variant>[],
  options: ExperimentOptions<Input, Variant>,
  lock: Lock,
): Promise<Result<CaseLog[], LogCode>> {
  const { folder, concurrency = CONCURRENCY, retryFailed, signal, onProgress } = options;
  const logs: CaseLog[] = [];
  const faults: Diagnostic<LogCode>[] = [];
  const putOff: number[] = [];
  let done = 0;
  async function work(at: number, mayPutOff: boolean): Promise<void> {
    if (signal?.aborted || lock.isLost() || faults.length > 0) return;
    const job = jobs[at] as Job<Input, Variant>;
    const stored = await storedLog(folder, fileOf(job));
    if (mayPutOff && stored.log?.error) return void putOff.push(at);
    const log = await runJob(job, stored, options);
    if (!log?.ok) return void faults.push(...(log?.diagnostics ?? []));
    logs[at] = log.value;
    done++;
    onProgress?.(done, jobs.length);
  }
  // What failed before comes last, so that it cannot stop every run at the same place.
  const pool = { concurrency: Math.floor(concurrency) };
  await pMap(jobs.keys(), (at) => work(at, retryFailed === true), pool);
  await pMap(putOff, (at) => work(at, false), pool);
  if (faults.length > 0) return fail(faults);
  return done < jobs.length ? stoppedAfter(done, jobs) : ok(logs);
}

/** Undefined when the run was stopped under it. */
async function runJob<Input, Variant extends ExperimentVariant>(
  job: Job<Input, Variant>,
  { parsed, log: old }: StoredLog,
  options: ExperimentOptions<Input, Variant>,
): Promise<Result<CaseLog, LogCode> | undefined> {
  const { folder, rules, secret, retryFailed } = options;
  const file = join(folder, fileOf(job));
  if (parsed.diagnostics[0]?.code === "newer-version") return fail({ ...parsed.diagnostics[0], file });
  const made = isDone(old, job, retryFailed)
    ? regrade({ ...old, secret }, rules, job.case.expected)
    : await attempt(job, options);
  if (!made?.ok) return made;
  const fitted = withinLimit({ ...withVerdictsOf(old, made.value), request: requestKeyOf(job) }, rules);
  if (!fitted.ok) return fitted;
  try {
    const { log, text } = fitted.value;
    if (!old || formatLog(old) !== text) await replaceFile(file, text);
    return ok(log);
  } catch (error) {
    return fail(unwritable("write the log", file, error));
  }
}

async function attempt<Input, Variant extends ExperimentVariant>(
  { case: testCase, variant, repeat }: Job<Input, Variant>,
  { extract, rules, secret, signal }: ExperimentOptions<Input, Variant>,
): Promise<Result<CaseLog, LogCode> | undefined> {
  let recorded: Parameters<ExtractContext["record"]>[0] = {};
  const record: ExtractContext["record"] = (facts) => {
    recorded = { ...recorded, ...facts };
  };
  const started = performance.now();
  let outcome: Outcome;
  try {
    outcome = outcomeOf(await extract(testCase, variant, { repeat, record }));
  } catch (error) {
    if (signal?.aborted) return undefined;
    outcome = { failure: failureOf(error) };
  }
  const { id, input, expected } = testCase;
  const facts = {
    case: id,
    algo: variant.name,
    labels: variant.labels,
    iteration: repeat,
    rules,
    secret,
    notes: outcome.notes,
    source: typeof input === "string" ? input : undefined,
    response: recorded.response,
    usage: { latencyMs: Math.round(performance.now() - started), ...recorded.usage },
  };
  if (outcome.failure) return failedCaseLog(outcome.failure, expected, facts);
  const graded = gradeCase(outcome.value, expected, facts, outcome.remarks);
  return graded.ok ? graded : failedCaseLog(refusalOf(graded.diagnostics), expected, facts);
}

interface Outcome {
  readonly value?: unknown;
  readonly notes?: string[];
  readonly remarks?: Remarks;
  readonly failure?: Failure;
}

function outcomeOf(returned: unknown): Outcome {
  if (!isRecord(returned) || typeof returned.ok !== "boolean" || !Array.isArray(returned.diagnostics))
    return { value: returned };
  const result = returned as unknown as Result<unknown>;
  if (!result.ok) return { failure: refusalOf(result.diagnostics) };
  const notes = capDiagnostics(result.diagnostics).map((each) => formatDiagnostics([each]));
  return { value: result.value, notes, remarks: remarksOf(result.diagnostics) };
}

function refusalOf(diagnostics: readonly Diagnostic[]): Failure {
  const code = diagnostics.find(({ severity }) => severity === "error")?.code ?? "refused";
  return { error: formatDiagnostics(diagnostics) || code, error_type: code };
}
