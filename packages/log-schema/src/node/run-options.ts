import type { CaseLog, Usage } from "../case-log.js";
import type { Metric } from "../stats/rates.js";
import type { ExperimentCase, ExperimentVariant, Plan } from "./plan.js";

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
  /** Takes the cases in a seeded random order, drops each variant that is surely beaten, and ends when one is left. */
  readonly stopEarly?: { readonly metric?: Metric; readonly seed?: number };
  /** Makes the failed attempts of an earlier run again. */
  readonly retryFailed?: boolean;
  /** Starts no more attempts. One that throws after this is not logged. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (done: number, all: number) => void;
  /** Called once if another run has the folder. This one waits for it, so that no attempt is made twice. */
  readonly onWait?: () => void;
}

export interface RunOptions<Input, Variant extends ExperimentVariant> extends ExperimentOptions<Input, Variant> {
  /** Has the last word on each log before it is stored. */
  readonly amend?: (log: CaseLog, testCase: ExperimentCase<Input>) => Promise<CaseLog>;
}
