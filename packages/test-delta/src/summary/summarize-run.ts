// Analyse, render, and fit to the budget.
import { estimateTokens, type TokenCounter } from "@kit/core";
import type { RunDelta } from "../compare-runs.js";
import { type FailureGroup, groupOf } from "../group/group-failures.js";
import type { Outcome, TestRun } from "../test-run.js";
import { type Analysis, analyzeRun } from "./analyze-run.js";
import { longestFitting, sampledTokens } from "./budget.js";
import { briefOf } from "./render-brief.js";

export interface SummaryOptions {
  readonly previous?: TestRun;
  /** 1: a line per group. 2: also its message, place and examples. 3: every failing test in full. Default 2. */
  readonly detail?: 1 | 2 | 3;
  /** Never exceeded. Later groups lose their detail first, and then their line. */
  readonly maxTokens?: number;
  /** Default: `estimateTokens` of `@kit/core`. */
  readonly countTokens?: TokenCounter;
  /** Tests that go back and forth, as `recordRun` gives them. */
  readonly flipping?: readonly string[];
}

export interface RunSummary {
  /** Markdown. */
  readonly text: string;
  /** `incomplete`: nothing fails, but no test ran or the report has gaps. */
  readonly status: "passed" | "failed" | "incomplete";
  readonly counts: Readonly<Record<Outcome, number>>;
  readonly delta: RunDelta;
  /** Those of `stillFailing` that now fail for another reason. */
  readonly changedReason: string[];
  readonly flaky: string[];
  /** In the order of the text: those with regressions first. */
  readonly groups: FailureGroup[];
  /** Of all the failures' traces and output, and of `text`. Long text is counted from samples. */
  readonly tokens: { readonly before: number; readonly after: number };
}

export function summarizeRun(run: TestRun, options: SummaryOptions = {}): RunSummary {
  return summaryOf(analyzeRun(run, { previous: options.previous, flipping: options.flipping }, true), options);
}

export function summaryOf(analysis: Analysis, options: SummaryOptions): RunSummary {
  const { detail = 2, maxTokens, countTokens = estimateTokens } = options;
  if (![1, 2, 3].includes(detail)) throw new RangeError(`summarizeRun: detail must be 1, 2 or 3, got ${detail}.`);
  if (maxTokens !== undefined && !(maxTokens >= 1))
    throw new RangeError(`summarizeRun: maxTokens must be 1 or more, got ${maxTokens}.`);
  const brief = briefOf(analysis, detail, maxTokens);
  const text =
    maxTokens === undefined
      ? brief.render(brief.lastStep)
      : longestFitting(brief, (each) => countTokens(each) <= maxTokens);

  const { status, counts, delta, changedReason, flaky, causes, failing } = analysis;
  const printed = failing.flatMap(({ failure, output = "" }) => [failure?.trace || failure?.message || "", output]);
  const tokens = {
    before: sampledTokens(printed, countTokens),
    after: maxTokens === undefined ? sampledTokens([text], countTokens) : countTokens(text),
  };
  return { text, status, counts, delta, changedReason, flaky, groups: causes.map(groupOf), tokens };
}
