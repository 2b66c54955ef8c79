// What every format says about one finding.
import type { DataStep, Finding, Origin } from "@kit/core";
import type { Code } from "../report.js";
import { lineNumber, list, oneOf, record, text } from "../shape.js";
import { outline } from "../wording.js";

const SEVERITIES: readonly string[] = ["critical", "high", "medium", "low", "info"];
const SHOWN_ELSEWHERE: ReadonlySet<string> = new Set([
  ...["severity", "code", "code_excerpt", "grounding", "moved_from", "chain_calls"],
  ...["file_coerced", "original_file", "line_coerced", "original_line"],
  ...["merged_count", "merged_lines", "merged_chains", "merged_messages"],
]);
const OF_A_TRACE: ReadonlySet<string> = new Set(["data_path", "confidence", "suppression", "statement", "origins"]);
const MOST_CHAINS = 5;
const MOST_ORIGINS = 10;
const PHASES = { start: "at the entry point", middle: "at a step of the chain", end: "in the verdict" } as const;

// In a stored analysis these keys may be a model's own, and hold anything. Then they are shown as they are.
const pathShape = list(record({ file: text, line: lineNumber, function: text, note: text, code: text }));
const reviewShape = record({ verdict: oneOf("confirmed", "doubted", "unreviewed", "added") }, { reason: text });
const originsShape = list(record({ confidence: text, steps: pathShape }));
const suppressionShape = record({ reason: text, line: lineNumber });
const REVIEWS = {
  confirmed: "confirmed by a model",
  doubted: "doubted by a model",
  unreviewed: "not reviewed",
  added: "added by a model",
} as const;

/** The data flow, for a finding that was traced. */
export function pathOf({ meta }: Finding): readonly DataStep[] | undefined {
  return meta.data_path && !pathShape(meta.data_path) ? meta.data_path : undefined;
}

export function reviewOf({ meta }: Finding): Finding["meta"]["review"] {
  return meta.review && !reviewShape(meta.review) ? meta.review : undefined;
}

/** Only a traced finding can be silenced: a model does not get to silence its own. */
export function suppressionOf(finding: Finding): Finding["meta"]["suppression"] {
  const { suppression } = finding.meta;
  return suppression && !suppressionShape(suppression) && pathOf(finding) ? suppression : undefined;
}

/** Words that stand before its message. */
export function marksOf(finding: Finding): string[] {
  const verdict = reviewOf(finding)?.verdict;
  return [
    suppressionOf(finding) ? "ignored" : finding.meta.baseline === "new" && "new",
    verdict && verdict !== "confirmed" && REVIEWS[verdict],
    finding.meta.grounding === "not-found" && "not found in the source",
  ].filter((mark) => typeof mark === "string");
}

export function sourceLine({ meta: { code }, line }: Finding): string | undefined {
  return code?.text.split("\n")[line - code.start_line]?.trimEnd();
}

export function ruleOf(finding: Finding): string {
  return finding.rule_matches.rule_id[0] || finding.category || "other";
}

export function severityOf(finding: Finding): string {
  return finding.meta.severity?.toLowerCase() || "unrated";
}

/** What `severityOf` tells of these findings. A scan rates how sure it is, and not how grave a fault is. */
export function ratingOf(findings: readonly Finding[]): "Confidence" | "Severity" {
  return findings.some(pathOf) ? "Confidence" : "Severity";
}

/** 0 is the gravest. A severity that we do not know comes last. */
export function severityRank(severity: string): number {
  const rank = SEVERITIES.indexOf(severity);
  return rank < 0 ? SEVERITIES.length : rank;
}

/** The source around the finding or, without that, the model's quotation. */
export function codeOf({ meta, line }: Finding): Omit<Code, "kind"> | undefined {
  if (meta.code) return { text: meta.code.text, start_line: meta.code.start_line, marked_line: line };
  return meta.code_excerpt ? { text: meta.code_excerpt, note: "As the model quoted it:" } : undefined;
}

/** Labelled facts, without those that the finding lacks. */
export function factsOf(finding: Finding): [label: string, text: string][] {
  const { meta, rule_matches: rules } = finding;
  const facts: [string, string][] = [];
  const add = (label: string, fact: string | undefined | false): void => {
    if (fact) facts.push([label, fact]);
  };
  add("Function", finding.function);
  add("Sink", finding.sink_function);
  const chains = meta.merged_chains ?? [finding.chain];
  for (const chain of chains.slice(0, MOST_CHAINS)) add("Chain", chain.join(" → "));
  add("Chain", chains.length > MOST_CHAINS && `and ${chains.length - MOST_CHAINS} more`);
  add("Rules", rules.rule_id.length > 1 && rules.rule_id.join(", "));
  add("Category", finding.category !== ruleOf(finding) && finding.category);
  add("Tags", rules.others.join(", "));
  const [path, review, suppression] = [pathOf(finding), reviewOf(finding), suppressionOf(finding)];
  add("Ignored", suppression && `${suppression.reason} (line ${suppression.line})`);
  add("Reported", !path && !review && `${PHASES[finding.phase]}${timesOf(finding)}`);
  add("Confidence", path && outline(meta.confidence ?? ""));
  add("Also on lines", path && meta.merged_lines?.filter((line) => line !== finding.line).join(", "));
  const origins = (path && !originsShape(meta.origins) && meta.origins) || [];
  add("New data", describeOrigins(origins.filter((origin) => origin.is_new)));
  add("Reached from", origins.length > 1 && describeOrigins(origins));
  add("Review", review && [REVIEWS[review.verdict], review.reason].filter(Boolean).join(": "));
  add("Source check", groundingOf(finding));
  add("File", meta.file_coerced && `assumed, as the model gave ${given(meta.original_file)}`);
  add("Line", meta.line_coerced && `assumed, as the model gave ${given(meta.original_line)}`);
  add("Also said", meta.merged_messages?.join("\n"));
  const isShown = (key: string): unknown =>
    SHOWN_ELSEWHERE.has(key) || (key === "review" && review) || (path && OF_A_TRACE.has(key));
  for (const key in meta) if (!isShown(key) && meta[key] != null) add(key, outline(meta[key]));
  return facts;
}

function describeOrigins(origins: readonly Origin[]): string {
  const lines = origins
    .slice(0, MOST_ORIGINS)
    .map(({ steps }) => steps.map(({ file, line, note }) => `${note} (${file}:${line})`).join(" → "));
  return [...lines, ...(origins.length > lines.length ? [`and ${origins.length - lines.length} more`] : [])].join("\n");
}

function timesOf({ meta: { merged_count: count = 1, merged_lines: lines = [] } }: Finding): string {
  return count > 1 ? `; ${count} times in all${lines.length > 1 ? `, on lines ${lines.join(", ")}` : ""}` : "";
}

function given(original: unknown): string {
  return original === undefined ? "none" : JSON.stringify(original);
}

function groundingOf({ meta }: Finding): string | undefined {
  if (meta.grounding === "moved") return `moved here from line ${meta.moved_from}`;
  if (meta.grounding === "not-found") return "not found: the source does not show what the model says here";
  return meta.grounding;
}
