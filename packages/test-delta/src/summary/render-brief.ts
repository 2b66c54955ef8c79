// The brief, at each of its lengths. Step 0 is the headline. Each step adds one cause's line and, once all have
// one, raises one cause's detail. The last step is the whole brief.
import { counted } from "@tooling/text";
import type { Analysis } from "./analyze-run.js";
import { block, span } from "./quote-output.js";
import { type Detail, renderCause } from "./render-cause.js";

export interface Brief {
  readonly lastStep: number;
  readonly render: (step: number) => string;
  /** For a budget that not even step 0 fits, the longest first. */
  readonly lastResorts: readonly string[];
}

const IDS_LISTED = 5;
const LONGEST_COMMAND = 120;

export function briefOf(analysis: Analysis, detail: Detail, maxTokens: number | undefined): Brief {
  const { causes, regressions, status } = analysis;
  const stepsPerDetail = Math.max(1, causes.length);
  const lastStep = detail * stepsPerDetail;

  function leftOut(step: number): string {
    if (causes.length === 0) return "test ids";
    if (step < stepsPerDetail) return `${causes.length - step} of ${causes.length} entries`;
    return `detail of ${Math.min(stepsPerDetail, lastStep - step)} of ${causes.length} entries`;
  }
  function render(step: number): string {
    const isWhole = step === lastStep;
    const idsListed = step === 0 ? 0 : detail === 3 && isWhole ? Number.POSITIVE_INFINITY : IDS_LISTED;
    const detailOf = (index: number): Detail => Math.ceil((step - index) / stepsPerDetail) as Detail;
    return [
      renderOpening(analysis),
      renderLists(analysis, idsListed),
      causes
        .slice(0, step)
        .map((cause, index) => renderCause(cause, index + 1, regressions, detailOf(index)))
        .join("\n"),
      step > 0 && analysis.notes?.join(" "),
      isWhole && analysis.ending && `The console ends with:\n\n${block(analysis.ending)}`,
      isWhole ? "" : `Left out to fit ${maxTokens} tokens: ${leftOut(step)}. Raise the token limit to see them.`,
      isWhole && renderRan(analysis),
    ]
      .filter(Boolean)
      .join("\n\n")
      .trimEnd();
  }
  const lastResorts = [`${renderHeadline(analysis)} Raise the token limit for more.`, status.toUpperCase()];
  return { lastStep, render, lastResorts };
}

function renderRan({ ran }: Analysis): string {
  if (!ran) return "";
  return `Ran ${ran.commands.map((command) => span(command, LONGEST_COMMAND)).join(" and ")}${ran.runners.length > 0 ? ` (${ran.runners.join(", ")})` : ""}.`;
}

function renderHeadline({ status, counts, grouped, causes, hasOnlyExitCode }: Analysis): string {
  if (hasOnlyExitCode && status !== "incomplete")
    return `**${status.toUpperCase()}**: the command ${status === "passed" ? "exited with 0" : "failed"}. No runner reported its tests.`;
  const tally = [
    `${counts.failed} failed`,
    counts.error > 0 && counted(counts.error, "error"),
    `${counts.passed} passed`,
    counts.skipped > 0 && `${counts.skipped} skipped`,
  ];
  const causeCount = grouped && causes.length > 0 ? `; ${counted(causes.length, "cause")}` : "";
  return `**${status.toUpperCase()}**: ${tally.filter(Boolean).join(", ")}${causeCount}.`;
}

function renderOpening(analysis: Analysis): string {
  const { newlyPassed, newlyFailed, regressions, stillFailing } = analysis.delta;
  const newly = `${newlyFailed.length} newly failing (${counted(regressions.length, "regression")})`;
  const change = `Since the last run: ${newlyPassed.length} fixed, ${newly}, ${stillFailing.length} still failing.`;
  return [renderHeadline(analysis), ...analysis.gaps, ...(analysis.compared ? [change] : [])].join(" ");
}

function renderLists({ delta, changedReason, flaky, flipping, causes, dropped }: Analysis, idsListed: number): string {
  const lists: [label: string, ids: readonly string[]][] = [
    // Where each cause has its change, the ids would only say again what to look at.
    [
      "Regressions",
      idsListed <= IDS_LISTED && causes.every(({ explanation }) => explanation?.blame) ? [] : delta.regressions,
    ],
    ["Fixed", delta.newlyPassed],
    ["Failed before and did not run now, which is not a fix", delta.vanished],
    ["Deleted by this edit", dropped?.deleted ?? []],
    ["Skipped by this edit", dropped?.skipped ?? []],
    ["Still failing, for another reason", changedReason],
    ["Passed on a retry", flaky],
    ["Flipping between pass and fail", flipping],
  ];
  return lists
    .filter(([, ids]) => ids.length > 0)
    .map(([label, ids]) => `- ${label}: ${renderIds(ids, idsListed)}`)
    .join("\n");
}

function renderIds(ids: readonly string[], most: number): string {
  if (most === 0) return String(ids.length);
  const shown = ids.slice(0, most).map((id) => span(id));
  return `${shown.join(", ")}${ids.length > most ? ` and ${ids.length - most} more` : ""}`;
}
