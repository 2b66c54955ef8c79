import type { Diagnostic, Finding } from "@kit/core";
import type { Tally } from "@kit/json-repair";
import type { Sink } from "./reply/options.js";

/** Plain JSON. It is stored, so its keys are snake_case. */
export interface Analysis {
  readonly format: "kit-analysis";
  readonly version: 1;
  readonly chains: readonly ChainVerdict[];
  readonly findings: readonly Finding[];
  readonly diagnostics: readonly Diagnostic[];
  readonly statistics: { readonly replies: Tally };
}

export interface ChainVerdict {
  readonly chain: readonly string[];
  readonly sink: Sink;
  readonly verdict: "vulnerable" | "safe" | "inconclusive";
  /** Why it is inconclusive. */
  readonly reason?: string;
  /** The model's second object, as it came. */
  readonly details?: object;
}
