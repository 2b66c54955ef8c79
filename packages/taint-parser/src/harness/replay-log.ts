import { type Diagnostic, fail, ok, type Result } from "@kit/core";
import type { Analysis } from "../analysis.js";
import type { Flow } from "../flows/read-flows.js";
import { frozen, type Sources } from "../sources.js";
import { hashOf, runChains } from "./analyze-chains.js";
import { type RunEntry, readLog } from "./log.js";

/**
 * The analysis of a log's last run, with no model. A file that has changed since is an error in the analysis,
 * and the chains that showed the changed code are inconclusive.
 */
export function replayLog(path: string, { sources }: { readonly sources: Sources }): Promise<Result<Analysis>> {
  return replayWith(path, () => sources);
}

export async function replayWith(path: string, sourcesOf: (run: RunEntry) => Sources): Promise<Result<Analysis>> {
  const read = await readLog(path);
  if (!read.ok) return read;
  const { run } = read.value;
  if (!run) return fail({ code: "not-a-log", severity: "error", message: "This log holds no run.", file: path });
  const sources = frozen(sourcesOf(run));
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

  const analysis = await runChains({
    flows: run.flows as Flow[],
    functions: run.functions,
    files: run.sources.map(([file]) => file),
    sources,
    prompts: run.prompts,
    rules: run.rules,
    modelName: run.model,
    contextTokens: run.context_tokens,
    diagnostics: [...run.diagnostics, ...changed],
    log: read.value.log,
  });
  return ok(analysis, read.diagnostics);
}
