import { ok, type Result } from "@kit/core";
import { analyzeRun, withCauses } from "../summary/analyze-run.js";
import { type RunSummary, type SummaryOptions, summaryOf } from "../summary/summarize-run.js";
import type { TestRun } from "../test-run.js";
import { explain, inquire, studyEdit } from "./explain.js";
import type { Sources } from "./project.js";
import { type DiffCode, readDiff } from "./read-diff.js";

export interface EditOptions extends SummaryOptions, Sources {
  /** For each group, the command that runs just these tests, if there is one. */
  readonly rerunOf?: (testIds: readonly string[]) => string | undefined;
}

/** As `summarizeRun`, with the likeliest `change` of the diff for each group. Groups that have the same one are joined. */
export function summarizeEdit(run: TestRun, diff: string, options: EditOptions = {}): Result<RunSummary, DiffCode> {
  const edit = readDiff(diff);
  if (!edit.ok) return edit;
  const analysis = analyzeRun(run, options, true);
  const causes = explain(inquire(run, analysis.causes, studyEdit(edit.value, options)));
  const notes = edit.value.length === 0 && causes.length > 0 ? ["No suspects: the diff holds no change."] : [];
  return ok(summaryOf({ ...withCauses(analysis, causes, options.rerunOf), notes }, options));
}
