/** One claim about one place in source code. It is stored and exchanged, so its keys are snake_case. */
export interface Finding {
  /** `file:function:primary rule:floor(line / 2)`. */
  readonly id: string;
  /** The functions from the entry point to the sink; empty when they are not known. */
  readonly chain: readonly string[];
  readonly function: string;
  readonly sink_function: string;
  readonly category: string;
  readonly file: string;
  readonly line: number;
  readonly message: string;
  readonly phase: "start" | "middle" | "end";
  /** The first of `rule_id` is the primary rule. */
  readonly rule_matches: { readonly rule_id: readonly string[]; readonly others: readonly string[] };
  readonly meta: FindingMeta;
}

/** What Kit noted about a finding, and the keys of the model's item that Kit does not know. */
export interface FindingMeta {
  readonly severity?: string;
  /** The code as the model quoted it. */
  readonly code_excerpt?: string;
  /** The code as it stands in the source. */
  readonly code?: { readonly start_line: number; readonly text: string };
  /** The model named no usable file, so `file` is the sink's. */
  readonly file_coerced?: boolean;
  readonly original_file?: unknown;
  /** The model named no usable line, so `line` is the sink's. */
  readonly line_coerced?: boolean;
  readonly original_line?: unknown;
  readonly grounding?: "confirmed" | "moved" | "not-found" | "unchecked";
  /** The line that the model named, when grounding moved the finding. */
  readonly moved_from?: number;
  /** Where each function of the chain calls the next. */
  readonly chain_calls?: readonly { readonly function: string; readonly file: string; readonly line: number }[];
  /** Of all the findings that were merged into this one, itself included. */
  readonly merged_count?: number;
  readonly merged_lines?: readonly number[];
  readonly merged_chains?: readonly (readonly string[])[];
  /** The messages of the merged findings, where they differ from this one's. */
  readonly merged_messages?: readonly string[];
  /** Of a traced finding: the data flow, from where it entered to the finding's line. */
  readonly data_path?: readonly DataStep[];
  /** What a model made of a traced finding. `added` is one that only the model reported. */
  readonly review?: { readonly verdict: "confirmed" | "doubted" | "unreviewed" | "added"; readonly reason?: string };
  /** Of a traced finding: its statement's tokens, with a space between them and no comment. */
  readonly statement?: string;
  /** Of a traced finding: each place from which such data reaches it. */
  readonly origins?: readonly Origin[];
  /** Of a traced finding that a comment at `line` silences. */
  readonly suppression?: { readonly reason: string; readonly line: number };
  /** Whether an earlier analysis that it was compared with had it too. */
  readonly baseline?: "new" | "known";
  readonly [key: string]: unknown;
}

export interface DataStep {
  readonly file: string;
  readonly line: number;
  readonly function: string;
  /** What happens to the data there. */
  readonly note: string;
  /** The statement that starts at that line, as it stands in the source. */
  readonly code: string;
}

export interface Origin {
  /** The function that gives the data, or else `parameter` or `variable`. */
  readonly source: string;
  readonly confidence: string;
  /** The source, and the first and the last call that hand the data down. */
  readonly steps: readonly DataStep[];
  /** The line was known to the baseline, and this was not. */
  readonly is_new?: boolean;
}
