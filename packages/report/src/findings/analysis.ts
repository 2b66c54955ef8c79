// What a findings report reads of an analysis. Only `findings` is required.
import type { Diagnostic, Finding } from "@kit/core";
import type { RuleHelp } from "../report.js";
import { lineNumber, list, number, oneOf, record, type Shape, such, text, versionUpTo } from "../shape.js";

export interface Chain {
  readonly verdict: "vulnerable" | "safe" | "inconclusive";
  readonly chain?: readonly string[];
  readonly sink?: { readonly file: string; readonly line: number; readonly name?: string };
  /** Where each function of `chain` is defined. */
  readonly definitions?: readonly { readonly file: string; readonly line: number }[];
  /** Why it is inconclusive. */
  readonly reason?: string;
  readonly details?: unknown;
}

export interface Analysis {
  readonly title?: string;
  readonly generated_at?: string;
  readonly source_folder?: string;
  /** What a scan was told to do. `below_minimum` counts the findings that `min_confidence` left out. */
  readonly scan_scope?: {
    readonly rules: string;
    readonly excluded?: readonly string[];
    readonly disabled?: readonly string[];
    readonly min_confidence?: string;
    readonly below_minimum?: number;
  };
  readonly rule_help?: readonly RuleHelp[];
  readonly findings: readonly Finding[];
  readonly chains?: readonly Chain[];
  readonly diagnostics?: readonly Diagnostic[];
  readonly statistics?: {
    readonly replies?: {
      readonly calls: number;
      readonly repaired: number;
      readonly refused: number;
      readonly repairs?: Record<string, number>;
    };
    readonly tokens?: {
      readonly calls: number;
      readonly input: number;
      readonly output: number;
      readonly estimated?: boolean;
    };
    readonly cache?: { readonly requests: number; readonly hits: number };
    /** The findings were traced, and there are no chains. */
    readonly trace?: { readonly files?: number; readonly functions: number; readonly followed: number };
  };
}

const names = list(text);

export const findingShape: Shape = record({
  file: text,
  line: lineNumber,
  id: text,
  chain: names,
  function: text,
  sink_function: text,
  category: text,
  message: text,
  phase: oneOf("start", "middle", "end"),
  rule_matches: record({ rule_id: names, others: names }),
  meta: record(
    {},
    {
      severity: text,
      code_excerpt: text,
      code: record({ start_line: lineNumber, text }),
      grounding: oneOf("confirmed", "moved", "not-found", "unchecked"),
      moved_from: number,
      chain_calls: list(record({ function: text, file: text, line: lineNumber })),
      merged_count: number,
      merged_lines: list(number),
      merged_chains: list(names),
      merged_messages: names,
    },
  ),
});

export const rulesShape: Shape = list(
  record(
    { id: text, summary: text, description: text, fix: text, faulty: text, right: text, page: text },
    { url: text },
  ),
);

const counts = such(
  "an object of counts",
  (value) => typeof value === "object" && value !== null && Object.values(value).every(Number.isFinite),
);
const version = record({}, { format: oneOf("kit-analysis"), version: versionUpTo(1) });
const content = record(
  { findings: list(findingShape) },
  {
    title: text,
    generated_at: text,
    source_folder: text,
    scan_scope: record(
      { rules: text },
      { excluded: names, disabled: names, min_confidence: text, below_minimum: number },
    ),
    rule_help: rulesShape,
    chains: list(
      record(
        { verdict: oneOf("vulnerable", "safe", "inconclusive") },
        {
          chain: names,
          definitions: list(record({ file: text, line: number })),
          sink: record({ file: text, line: number }, { name: text }),
          reason: text,
        },
      ),
    ),
    diagnostics: list(
      record(
        { code: text, severity: oneOf("error", "warning", "info"), message: text },
        { file: text, line: number, omitted: number },
      ),
    ),
    statistics: record(
      {},
      {
        replies: record({ calls: number, repaired: number, refused: number }, { repairs: counts }),
        tokens: record({ calls: number, input: number, output: number }),
        cache: record({ requests: number, hits: number }),
        trace: record({ functions: number, followed: number }, { files: number }),
      },
    ),
  },
);

export const analysisShape: Shape = (value) => version(value) ?? content(value);
