import { join } from "node:path";
import { capDiagnostics, type Diagnostic, fail, formatDiagnostics, isRecord, ok, type Result } from "@kit/core";
import { unwritable } from "@tooling/command";
import { replaceFile } from "@tooling/command/write";
import type { CaseLog } from "../case-log.js";
import type { LogCode } from "../codes.js";
import { type Remarks, remarksOf } from "../fields/remarks.js";
import { failedCaseLog, gradeCase, regrade, withVerdictsOf } from "../grade/grade-case.js";
import { type Failure, failureOf } from "../grade/logged-fields.js";
import { formatLog } from "../parse-log.js";
import type { ExperimentVariant, Job } from "./plan.js";
import { fileOf, isDone, requestKeyOf, type StoredLog } from "./request.js";
import type { ExperimentOptions, ExtractContext, RunOptions } from "./run-options.js";
import { plannedIn } from "./until-settled.js";
import { withinLimit } from "./within-limit.js";

/** Undefined when the run was stopped under it. */
export async function runJob<Input, Variant extends ExperimentVariant>(
  job: Job<Input, Variant>,
  { parsed, log: old }: StoredLog,
  options: RunOptions<Input, Variant>,
): Promise<Result<CaseLog, LogCode> | undefined> {
  const { folder, rules, secret, retryFailed, amend } = options;
  const file = join(folder, fileOf(job));
  if (parsed.diagnostics[0]?.code === "newer-version") return fail({ ...parsed.diagnostics[0], file });
  const isOld = isDone(old, job, retryFailed);
  const made = isOld ? regrade({ ...old, secret }, rules, job.case.expected) : await attempt(job, options);
  if (!made?.ok) return made;
  const planned = plannedIn(options);
  // The log of a full run stays one on disk, where it keeps the narrower intervals.
  const stored = isOld && !old.stop_early ? undefined : planned;
  const graded = { ...withVerdictsOf(old, made.value), request: requestKeyOf(job), stop_early: stored };
  const fitted = withinLimit((await amend?.(graded, job.case)) ?? graded, rules);
  if (!fitted.ok) return fitted;
  try {
    const { log, text } = fitted.value;
    if (!old || formatLog(old) !== text) await replaceFile(file, text);
    return ok({ ...log, stop_early: planned });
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
