import { capDiagnostics, type Finding, fail, ok, type Result } from "@kit/core";
import type { TraceCounts } from "../findings/analysis.js";
import { defaultRules } from "../program/default-rules.js";
import { indexProgram } from "../program/program.js";
import { frozen } from "../program/sources.js";
import { callGraphOf } from "./call-graph/call-graph.js";
import { findCallees } from "./call-graph/callees.js";
import { findingsOf } from "./findings.js";
import { gapsOf, largeProgram, libraryAssumed, type TraceCode } from "./gaps.js";
import { followProgram } from "./labels/follow-program.js";
import { describeHits } from "./labels/match/describe-hit.js";
import { checkNumbers } from "./numbers/check-numbers.js";
import { loadGrammar } from "./parse/grammar.js";
import { type Build, readProgram } from "./parse/read-program.js";
import type { OnProgress, TraceProgress } from "./progress.js";
import { compileRules, type RulesOption } from "./rules/compile-rules.js";
import { withoutDisabled } from "./rules/disabled.js";
import { librarySources } from "./rules/library.js";
import { lackOfSinks, programsOfOtherRules, unusedRules } from "./rules/unfit-rules.js";
import { applySuppressions } from "./suppressions.js";

export interface TraceOptions extends Build {
  /** Default: `optee` if the code uses `TEE_Param`, or else `c`. */
  readonly rules?: RulesOption;
  /** Per code; one more counts the rest. Default 100. */
  readonly maxDiagnostics?: number;
  /** Is called for each function of each stage. The scan does not yield, so a timer cannot show it. */
  readonly onProgress?: (progress: TraceProgress) => void;
}

export interface Trace {
  /** By file and line. None means that none were found, and not that the code is safe. */
  readonly findings: Finding[];
  readonly counts: TraceCounts;
}

/**
 * Follows untrusted and secret data through C, with no model and no build. `files` maps a path to its text.
 * What could not be followed is in the diagnostics, and never ends the run.
 */
export async function traceTaint(
  files: Readonly<Record<string, string>> | ReadonlyMap<string, string>,
  options: TraceOptions = {},
): Promise<Result<Trace, TraceCode>> {
  const texts = new Map<string, string>(files instanceof Map ? files : Object.entries(files));
  for (const [file, text] of texts)
    if (typeof text !== "string")
      throw new TypeError(`traceTaint: the text of ${file} must be a string, got ${typeof text}.`);
  const chosen = options.rules ?? defaultRules(texts.values());
  const rules = compileRules(chosen);
  if (!rules.ok) return rules;
  const parse = await loadGrammar().catch(() => undefined);
  if (!parse) {
    const message = "Tracing needs two more packages. Run: npm install web-tree-sitter tree-sitter-c";
    return fail({ code: "missing-peer", severity: "error", message });
  }

  const inStage =
    (stage: TraceProgress["stage"]): OnProgress =>
    (done, total) =>
      options.onProgress?.({ stage, done, total });
  const program = indexProgram(
    frozen((file) => texts.get(file)),
    [...texts.keys()].sort(),
  );
  const parsed = readProgram(
    program,
    parse,
    (name) => rules.value.forCall(name, true) !== undefined,
    options,
    inStage("parsing"),
  );
  const callees = findCallees(program, parsed, rules.value);
  const graph = callGraphOf(callees, rules.value);
  const assumed = librarySources(graph, rules.value);
  const all = { ...rules.value, parameters: [...rules.value.parameters, ...assumed] };
  const labels = followProgram(graph, all, inStage("following text"));
  const numbers = checkNumbers(graph, all, parsed.initialised.keys(), {
    summing: inStage("following numbers"),
    settling: inStage("checking bounds"),
  });
  const hits = [
    ...describeHits(
      labels.hits.filter(({ kind }) => kind !== "escape"),
      all,
    ),
    ...numbers.hits,
  ];
  const followed = { ...labels, simplified: new Set([...labels.simplified, ...numbers.simplified]) };
  const { findings, diagnostics: ofComments } = applySuppressions(
    findingsOf(withoutDisabled(hits, all)),
    program.files,
  );
  const unfit = [
    ...ofComments,
    ...lackOfSinks(rules.value),
    ...libraryAssumed(assumed.length),
    ...largeProgram(numbers.leftOut),
    ...unusedRules(rules.value, callees, program.files),
    ...(chosen === "optee" && !options.rules ? programsOfOtherRules(callees) : []),
  ];
  const counts = {
    files: texts.size,
    functions: parsed.bodies.size + parsed.unread.length,
    followed: parsed.bodies.size,
  };
  return ok(
    { findings, counts },
    capDiagnostics([...gapsOf(program, parsed, callees, followed), ...unfit], options.maxDiagnostics),
  );
}
