// Runs every variant on every case. Each attempt has a file of its own, so a run goes on where another ended.
import { mkdir, readdir } from "node:fs/promises";
import { type Diagnostic, fail, ok, type Result } from "@kit/core";
import { unwritable } from "@tooling/command";
import { type Lock, lockFolder } from "@tooling/command/write";
import pMap from "p-map";
import type { CaseLog } from "../case-log.js";
import { type LogCode, refuse } from "../codes.js";
import { sortOutOthers } from "./other-logs.js";
import { checkPlan, type ExperimentVariant, type Job, jobsOf } from "./plan.js";
import { fileOf, storedLog } from "./request.js";
import { runJob } from "./run-job.js";
import type { ExperimentOptions, RunOptions } from "./run-options.js";
import { untilSettled } from "./until-settled.js";

export const CONCURRENCY = 4;

/** Gives the logs of all attempts. One that `folder` holds already is graded again, and not made again. */
export async function runExperiment<Input, Variant extends ExperimentVariant>(
  options: ExperimentOptions<Input, Variant>,
): Promise<Result<CaseLog[], LogCode>> {
  const { folder, concurrency = CONCURRENCY, signal, onWait } = options;
  if (!(concurrency >= 1)) throw new RangeError(`concurrency must be 1 or more, got ${concurrency}.`);
  if (options.stopEarly && (options.shard || options.variants.length < 2))
    throw new RangeError("stopEarly needs two variants or more, and no shard.");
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
  const logs = await runAll(jobs, options, lock).finally(lock.release);
  return logs.ok ? ok(logs.value, [...checked.diagnostics, ...aboutOthers]) : logs;
}

function stoppedAfter(done: number, jobs: readonly unknown[]): Result<never, LogCode> {
  return refuse("interrupted", `Stopped after ${done} of ${jobs.length} attempts. Run again to go on.`);
}

async function runAll<Input, Variant extends ExperimentVariant>(
  all: readonly Job<Input, Variant>[],
  options: RunOptions<Input, Variant>,
  lock: Lock,
): Promise<Result<CaseLog[], LogCode>> {
  const { folder, concurrency = CONCURRENCY, retryFailed = false, signal, onProgress, stopEarly } = options;
  const logs = new Map<Job<Input, Variant>, CaseLog>();
  const faults: Diagnostic<LogCode>[] = [];
  let isStopped = false;

  /** Undefined when not all were done. */
  async function run(jobs: readonly Job<Input, Variant>[]): Promise<CaseLog[] | undefined> {
    const putOff: Job<Input, Variant>[] = [];
    async function work(job: Job<Input, Variant>, mayPutOff: boolean): Promise<void> {
      if (signal?.aborted || lock.isLost() || faults.length > 0) return;
      const stored = await storedLog(folder, fileOf(job));
      if (mayPutOff && stored.log?.error) return void putOff.push(job);
      const log = await runJob(job, stored, options);
      if (!log?.ok) return void faults.push(...(log?.diagnostics ?? []));
      logs.set(job, log.value);
      onProgress?.(logs.size, all.length);
    }
    // What failed before comes last, so that it cannot stop every run at the same place.
    const pool = { concurrency: Math.floor(concurrency) };
    await pMap(jobs, (job) => work(job, retryFailed), pool);
    await pMap(putOff, (job) => work(job, false), pool);
    isStopped = jobs.some((job) => !logs.has(job));
    return isStopped ? undefined : jobs.map((job) => logs.get(job) as CaseLog);
  }

  await (stopEarly ? untilSettled(all, options, run) : run(all));
  if (faults.length > 0) return fail(faults);
  return isStopped ? stoppedAfter(logs.size, all) : ok(all.flatMap((job) => logs.get(job) ?? []));
}
