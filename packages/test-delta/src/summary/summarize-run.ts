import { estimateTokens, type TokenCounter } from "@kit/core";
import { compareRuns, type RunDelta } from "../compare-runs.js";
import { type Cause, describeCause, type FailureGroup, findCauses } from "../group/group-failures.js";
import { signatureOf } from "../group/pattern.js";
import { isFailing, type Outcome, type TestRun } from "../test-run.js";
import { causeText, counted } from "./describe-cause.js";
import { span } from "./quote-output.js";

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

const IDS_LISTED = 5;
const SAMPLE = 20_000;

export function summarizeRun(run: TestRun, options: SummaryOptions = {}): RunSummary {
  return summarize(run, options, true);
}

/** Without `grouped`, each failure stands alone. */
export function summarize(run: TestRun, options: SummaryOptions, grouped: boolean): RunSummary {
  const { previous, detail = 2, maxTokens, countTokens = estimateTokens, flipping = [] } = options;
  if (![1, 2, 3].includes(detail)) throw new RangeError(`summarizeRun: detail must be 1, 2 or 3, got ${detail}.`);
  if (maxTokens !== undefined && !(maxTokens >= 1))
    throw new RangeError(`summarizeRun: maxTokens must be 1 or more, got ${maxTokens}.`);
  const counts = { passed: 0, failed: 0, error: 0, skipped: 0 };
  for (const { outcome } of run.tests) counts[outcome]++;
  const failing = run.tests.filter(isFailing);
  const gaps = [...(run.gaps ?? []), ...(counts.passed + failing.length === 0 ? ["No test ran."] : [])];
  const status = failing.length > 0 ? "failed" : gaps.length > 0 ? "incomplete" : "passed";

  const delta = compareRuns(run, previous);
  const failedBefore = new Map(previous?.tests.filter(isFailing).map((test) => [test.id, test]));
  const changedReason = failing
    .filter((test) => failedBefore.has(test.id) && signatureOf(failedBefore.get(test.id) ?? test) !== signatureOf(test))
    .map(({ id }) => id);
  const flaky = run.tests.filter((test) => test.flaky).map(({ id }) => id);
  const regressions = new Set(delta.regressions);
  const found = findCauses(run).flatMap((cause): Cause[] =>
    grouped ? [cause] : cause.members.map((member) => ({ members: [member], examples: [member] })),
  );
  const regresses = ({ members }: Cause): boolean => members.some(({ test }) => regressions.has(test.id));
  const causes = [...found.filter(regresses), ...found.filter((cause) => !regresses(cause))];

  const tally = `${counts.failed} failed, ${counts.error ? `${counted(counts.error, "error")}, ` : ""}${counts.passed} passed${counts.skipped ? `, ${counts.skipped} skipped` : ""}`;
  const headline = `**${status.toUpperCase()}**: ${tally}${grouped && causes.length > 0 ? `; ${counted(causes.length, "cause")}` : ""}.`;
  const change =
    previous &&
    `Since the last run: ${delta.newlyPassed.length} fixed, ${delta.newlyFailed.length} newly failing (${counted(regressions.size, "regression")}), ${delta.stillFailing.length} still failing.`;
  const lists: [string, readonly string[]][] = [
    ["Regressions", delta.regressions],
    ["Fixed", delta.newlyPassed],
    ["Failed before and did not run now, which is no fix", delta.vanished],
    ["Still failing, for another reason", changedReason],
    ["Passed on a retry", flaky],
    ["Flipping between pass and fail", flipping],
  ];

  // Each step adds one group's line, and once all have one, raises one group's detail. The last lists every id.
  const size = Math.max(1, causes.length);
  const lastStep = detail * size;
  function render(step: number): string {
    const listed = step === 0 ? 0 : detail === 3 && step === lastStep ? Number.POSITIVE_INFINITY : IDS_LISTED;
    const idLines = lists
      .filter(([, ids]) => ids.length > 0)
      .map(([label, ids]) => {
        const shown = ids.slice(0, listed).map((id) => span(id));
        return `- ${label}: ${shown.length > 0 ? `${shown.join(", ")}${ids.length > listed ? ` and ${ids.length - listed} more` : ""}` : ids.length}`;
      });
    const detailOf = (i: number): number => Math.ceil((step - i) / size);
    const items = causes.slice(0, step).map((cause, i) => causeText(cause, i + 1, regressions, detailOf(i)));
    const lacking =
      step < size
        ? `${causes.length - step} of ${causes.length} entries`
        : `detail of ${step < lastStep - size ? size : lastStep - step} of ${causes.length} entries`;
    const note =
      step < lastStep &&
      `Left out to fit ${maxTokens} tokens: ${causes.length > 0 ? lacking : "test ids"}. Raise the token limit to see them.`;
    return [[headline, ...gaps, change].filter(Boolean).join(" "), idLines.join("\n"), items.join("\n"), note]
      .filter(Boolean)
      .join("\n\n")
      .trimEnd();
  }
  const text =
    maxTokens === undefined
      ? render(lastStep)
      : longestFitting(render, lastStep, (each) => countTokens(each) <= maxTokens, [
          `${headline} Raise the token limit for more.`,
          status.toUpperCase(),
        ]);

  const before = sampledTokens(
    failing.flatMap(({ failure, output = "" }) => [failure?.trace || failure?.message || "", output]),
    countTokens,
  );
  const after = maxTokens === undefined ? sampledTokens([text], countTokens) : countTokens(text);
  return {
    text,
    status,
    counts,
    delta,
    changedReason,
    flaky,
    groups: causes.map(describeCause),
    tokens: { before, after },
  };
}

/** Doubling first keeps the work in proportion to the budget. */
function longestFitting(
  render: (step: number) => string,
  last: number,
  fits: (text: string) => boolean,
  fallbacks: readonly string[],
): string {
  let [fitting, tooMuch] = [-1, 0];
  while (tooMuch <= last && fits(render(tooMuch)))
    [fitting, tooMuch] = [tooMuch, tooMuch === last ? last + 1 : Math.min(last, 2 * tooMuch + 1)];
  // The whole text has no note of what was left out, so it can fit where a shorter one does not.
  if (fitting < last && last <= 2 * tooMuch + 2 && fits(render(last))) return render(last);
  while (tooMuch - fitting > 1) {
    const middle = (fitting + tooMuch) >> 1;
    if (fits(render(middle))) fitting = middle;
    else tooMuch = middle;
  }
  return fitting >= 0 ? render(fitting) : (fallbacks.find(fits) ?? "");
}

function sampledTokens(texts: readonly string[], count: TokenCounter): number {
  const length = texts.reduce((sum, text) => sum + text.length, 0);
  if (length <= SAMPLE) return count(texts.join(""));
  const stride = length / 20;
  let [sample, next] = ["", 0];
  for (const text of texts) {
    for (; next < text.length; next += stride) sample += text.slice(next, next + 400);
    next -= text.length;
  }
  return Math.round((count(sample) * length) / sample.length);
}
