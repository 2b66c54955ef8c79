import type { Diagnostic, Finding } from "@kit/core";
import type { Tally } from "@kit/json-repair";
import type { RuleHelp } from "@kit/report";
import type { Sink } from "../reply/step.js";

/** Plain JSON. It is stored, so its keys are snake_case. */
export interface Analysis {
  readonly format: "kit-analysis";
  readonly version: 1;
  /** The folder that paths start from, as a path from the repository's root. The command sets it. */
  readonly source_folder?: string;
  /** What a scan was told to do. The command sets it. */
  readonly scan_scope?: ScanScope;
  /** What the built-in rules of a scan's findings mean. */
  readonly rule_help?: readonly RuleHelp[];
  readonly chains: readonly ChainVerdict[];
  readonly findings: readonly Finding[];
  readonly diagnostics: readonly Diagnostic[];
  readonly statistics: {
    readonly replies: Tally;
    readonly tokens?: TokenTotals;
    readonly cache?: CacheStatistics;
    /** Of an analysis that was traced. It has no chains. */
    readonly trace?: TraceCounts;
  };
}

export interface ScanScope {
  readonly rules: string;
  /** The globs of `--exclude`, and the rules and sinks that are turned off. */
  readonly excluded?: readonly string[];
  readonly disabled?: readonly string[];
  readonly min_confidence?: string;
  /** How many findings that left out. */
  readonly below_minimum?: number;
}

export interface TraceCounts {
  readonly files: number;
  readonly functions: number;
  /** The functions whose bodies could be read. */
  readonly followed: number;
}

export interface ChainVerdict {
  readonly chain: readonly string[];
  readonly sink: Sink;
  /** Where each function of the chain is defined, since names repeat. */
  readonly definitions?: readonly { readonly file: string; readonly line: number }[];
  readonly verdict: "vulnerable" | "safe" | "inconclusive";
  /** Why it is inconclusive. */
  readonly reason?: string;
  /** The model's second object, as it came. */
  readonly details?: object;
  readonly conversation?: ConversationCounts;
}

export interface ConversationCounts {
  readonly messages: number;
  readonly characters: number;
  readonly tokens: number;
}

export interface TokenTotals {
  readonly calls: number;
  readonly input: number;
  readonly output: number;
  readonly total: number;
  /** Per call. */
  readonly mean: number;
  /** Whether any call lacked the provider's own count. */
  readonly estimated: boolean;
}

export interface CacheStatistics {
  readonly requests: number;
  readonly hits: number;
  readonly hit_rate: number;
  readonly entries: number;
  readonly bytes: number;
}
