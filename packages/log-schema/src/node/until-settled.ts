// The order of an experiment that may stop early, and its logs as the scores that decide that.
import { compareText } from "@tooling/text";
import type { CaseLog } from "../case-log.js";
import { NO_REPLY } from "../codes.js";
import { caseRate } from "../stats/case-rate.js";
import { gatherEvidence } from "../stats/evidence.js";
import type { Group } from "../stats/groups.js";
import type { Metric } from "../stats/rates.js";
import { runUntilSettled, type Scores } from "../stats/stop-early.js";
import { hashOf } from "./case-log-name.js";
import type { ExperimentVariant, Job } from "./plan.js";
import type { ExperimentOptions } from "./run-options.js";

const HASH_LENGTH = 16;

export function plannedIn({
  stopEarly,
  cases,
  variants,
  repeats = 1,
}: Omit<ExperimentOptions<unknown, ExperimentVariant>, "extract">): CaseLog["stop_early"] {
  return stopEarly && { cases: cases.length, attempts: cases.length * variants.length * repeats };
}

function scoresOf(variant: string, ofCase: readonly CaseLog[], metric: Metric): Scores {
  const gathered = gatherEvidence();
  for (const log of ofCase) if (log.algo === variant) gathered.add(log);
  const { groups, withoutOddLabels = groups } = gathered.evidence();
  const rateOf = (some: readonly Group[], isPendingWrong = false): number | undefined =>
    some.length > 0
      ? caseRate(
          metric,
          some.map((group) => ({ ...group, weight: 1 })),
          isPendingWrong,
        )
      : undefined;
  return {
    asItStands: rateOf(groups),
    ifPendingWrong: rateOf(groups, true),
    withoutOddLabels: rateOf(withoutOddLabels),
    // A server that was down says nothing of its variant.
    ifAnswered: ofCase.some((log) => log.error_type === NO_REPLY) ? undefined : rateOf(groups),
  };
}

export async function untilSettled<Input, Variant extends ExperimentVariant>(
  jobs: readonly Job<Input, Variant>[],
  { variants, stopEarly: { metric = "accuracy", seed = 1 } = {} }: ExperimentOptions<Input, Variant>,
  run: (jobs: readonly Job<Input, Variant>[]) => Promise<CaseLog[] | undefined>,
): Promise<void> {
  // By a hash of its id, so that a case keeps its place when others are added.
  const byHash = new Map<string, Job<Input, Variant>[]>();
  for (const job of jobs) {
    const hash = hashOf([seed, job.case.id], HASH_LENGTH);
    byHash.set(hash, [...(byHash.get(hash) ?? []), job]);
  }
  const cases = [...byHash].sort(([a], [b]) => compareText(a, b)).map(([, ofCase]) => ofCase);
  await runUntilSettled(cases, variants, async (next, left) => {
    const logs = await run(next.flat().filter(({ variant }) => left.includes(variant)));
    if (!logs) return undefined;
    const byCase = new Map<string, CaseLog[]>();
    for (const log of logs) byCase.set(log.case, [...(byCase.get(log.case) ?? []), log]);
    return left.map(({ name }) => [...byCase.values()].map((ofCase) => scoresOf(name, ofCase, metric)));
  });
}
