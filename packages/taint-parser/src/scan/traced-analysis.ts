import type { Diagnostic, Finding } from "@kit/core";
import { tallyResults } from "@kit/json-repair";
import type { Analysis, TraceCounts } from "../findings/analysis.js";
import { helpFor } from "./rules/help.js";

/** To `traceTaint` these are warnings. An analysis that left code out is no all-clear, so there they are errors. */
export function isLeftOut({ code }: Diagnostic): boolean {
  return code === "not-followed" || code === "file-not-followed";
}

export interface Traced {
  readonly findings: readonly Finding[];
  readonly counts?: TraceCounts;
  readonly diagnostics?: readonly Diagnostic[];
}

/** A trace as an `Analysis`, which can be stored, reported and used as a baseline. */
export function analysisOfTrace({ findings, counts, diagnostics = [] }: Traced): Analysis {
  const help = helpFor(findings);
  return {
    format: "kit-analysis",
    version: 1,
    ...(help.length > 0 && { rule_help: help }),
    chains: [],
    findings,
    diagnostics: diagnostics.map((each) => (isLeftOut(each) ? { ...each, severity: "error" } : each)),
    statistics: { replies: tallyResults([]), ...(counts && { trace: counts }) },
  };
}
