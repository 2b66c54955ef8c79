// The logs in an experiment's folder that are not of its plan.

import { mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import type { Diagnostic } from "@kit/core";
import { counted } from "@tooling/text";
import type { LogCode } from "../codes.js";
import { type ExperimentVariant, jobsOf, type Plan } from "./plan.js";
import { LOG_FILE } from "./read-logs.js";
import { fileOf, fingerprintOf, storedLog, variantKeyOf } from "./request.js";

const OUTDATED = ".outdated";

/** Sets aside those that an earlier form of one of its variants made, as they would be pooled with today's. */
export async function sortOutOthers(
  folder: string,
  names: readonly string[],
  plan: Plan<unknown, ExperimentVariant>,
): Promise<Diagnostic<LogCode>[]> {
  const own = new Set(jobsOf({ ...plan, shard: undefined }).map(fileOf));
  const keys = new Map(plan.variants.map((variant) => [variant.name, fingerprintOf(variant)]));
  const others = names.filter((name) => LOG_FILE.test(name) && !own.has(name));
  let moved = 0;
  for (const name of others) {
    const { log } = await storedLog(folder, name);
    if (!log?.request || !keys.has(log.algo) || keys.get(log.algo) === variantKeyOf(log)) continue;
    await mkdir(join(folder, OUTDATED), { recursive: true });
    await rename(join(folder, name), join(folder, OUTDATED, name));
    moved++;
  }
  return [
    moved > 0 && `Moved ${counted(moved, "log")} of variants that have since changed to ${OUTDATED}.`,
    others.length > moved &&
      `The folder also holds ${counted(others.length - moved, "file")} of other cases, variants or repeats. A command on the whole folder counts those too.`,
  ].flatMap((message) => (message ? { code: "other-logs", severity: "warning", message, file: folder } : []));
}
