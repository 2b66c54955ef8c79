import { type Diagnostic, fail, ok, type Result } from "@kit/core";
import type { Analysis } from "../../findings/analysis.js";
import { frozen, type Sources } from "../../program/sources.js";
import type { Flow } from "../chains/read-flows.js";
import { hashOf, runChains } from "./analyze-chains.js";
import { type ConversationLog, type RunEntry, readLog } from "./log.js";

interface LoggedRun {
  readonly run: RunEntry;
  readonly log: ConversationLog;
}

/**
 * The analysis of a log's last run, with no model. A file that has changed since is an error in the analysis,
 * and the chains that showed the changed code are inconclusive.
 */
export async function replayLog(path: string, { sources }: { readonly sources: Sources }): Promise<Result<Analysis>> {
  const read = await readLastRun(path);
  return read.ok ? ok(await replayRun(read.value, sources), read.diagnostics) : read;
}

export async function readLastRun(path: string): Promise<Result<LoggedRun>> {
  const read = await readLog(path);
  if (!read.ok) return read;
  const { run, log } = read.value;
  if (!run) return fail({ code: "not-a-log", severity: "error", message: "This log holds no run.", file: path });
  return ok({ run, log }, read.diagnostics);
}

export function replayRun({ run, log }: LoggedRun, given: Sources): Promise<Analysis> {
  const sources = frozen(given);
  const changed = run.sources
    .filter(([file, hash]) => hashOf(sources(file)) !== hash)
    .map(
      ([file]): Diagnostic => ({
        code: "source-changed",
        severity: "error",
        message: "This file has changed, or is missing, since the log was written.",
        file,
      }),
    );

  return runChains({
    flows: run.flows as Flow[],
    functions: run.functions,
    files: run.sources.map(([file]) => file),
    sources,
    prompts: run.prompts,
    rules: run.rules,
    modelName: run.model,
    contextTokens: run.context_tokens,
    diagnostics: [...run.diagnostics, ...changed],
    log,
  });
}
