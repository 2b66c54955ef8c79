// What an attempt asked, by which a run knows the logs that it need not make again.

import { join } from "node:path";
import { isRecord, type Result } from "@kit/core";
import { readText } from "@tooling/command";
import { compareText } from "@tooling/text";
import { type CaseLog, isCaseLog } from "../case-log.js";
import type { LogCode } from "../codes.js";
import { MAX_LENGTH } from "../limits.js";
import { parseLog } from "../parse-log.js";
import type { Log } from "../schema.js";
import { caseLogName, hashOf } from "./case-log-name.js";
import type { ExperimentVariant, Job } from "./plan.js";

const HASH_LENGTH = 16;

/** The order of keys makes no difference, and a function counts by its source. */
export function fingerprintOf(value: unknown): string {
  const text = JSON.stringify(value, (_, each: unknown) => {
    if (typeof each === "function" || typeof each === "bigint" || each instanceof RegExp) return String(each);
    if (each instanceof Map || each instanceof Set) return [...each];
    if (each instanceof ArrayBuffer) return Buffer.from(each).toString("base64");
    return isRecord(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => compareText(a, b))) : each;
  });
  return hashOf(text ?? null, HASH_LENGTH);
}

export function requestKeyOf({ case: { input }, variant }: Job<unknown, ExperimentVariant>): string {
  return `${fingerprintOf(variant)}-${fingerprintOf(input)}`;
}

/** The fingerprint of its variant, for the log of an experiment. */
export function variantKeyOf(log: Log): string | undefined {
  return isCaseLog(log) ? log.request?.split("-")[0] : undefined;
}

export function fileOf({ case: { id }, variant, repeat }: Job<unknown, ExperimentVariant>): string {
  return caseLogName(id, variant.name, repeat);
}

export interface StoredLog {
  readonly parsed: Result<Log, LogCode>;
  readonly log?: CaseLog;
}

export async function storedLog(folder: string, name: string): Promise<StoredLog> {
  const text = await readText(join(folder, name), MAX_LENGTH);
  const parsed = text.ok ? parseLog(text.value) : text;
  return { parsed, log: parsed.ok && isCaseLog(parsed.value) ? parsed.value : undefined };
}

export function isDone(
  log: CaseLog | undefined,
  job: Job<unknown, ExperimentVariant>,
  retryFailed = false,
): log is CaseLog {
  return log?.request === requestKeyOf(job) && !(retryFailed && log.error);
}
