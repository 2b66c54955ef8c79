// What an analysis comes to, and what it leaves open.
import type { Gap, Verdict } from "../report.js";
import { formatCount, formatNumber } from "../wording.js";
import type { Analysis, Chain } from "./analysis.js";
import { reviewOf, suppressionOf } from "./describe-finding.js";
import { countOf } from "./scope.js";

/** The title of their section. */
export const DIAGNOSTICS = "Diagnostics";

export function countVerdict(chains: readonly Chain[], verdict: Chain["verdict"]): number {
  return chains.filter((chain) => chain.verdict === verdict).length;
}

/** "Good" needs something to have been analysed, and nothing to have been left unread. */
export function verdictOf(analysis: Analysis): Verdict {
  const { findings, chains, diagnostics = [], statistics } = analysis;
  if (statistics?.trace) return verdictOfTrace(analysis, statistics.trace);
  const all = chains ?? [];
  const [vulnerable, inconclusive] = [countVerdict(all, "vulnerable"), countVerdict(all, "inconclusive")];
  const errors = diagnostics.reduce((sum, { severity, omitted = 1 }) => sum + (severity === "error" ? omitted : 0), 0);
  const read = (statistics?.replies?.calls ?? 0) - (statistics?.replies?.refused ?? 0);
  const nothing =
    findings.length === 0 &&
    all.length === 0 &&
    read === 0 &&
    (chains !== undefined || statistics?.replies !== undefined);
  const sentences = [
    nothing
      ? "Nothing was analysed."
      : findings.length > 0
        ? `${formatCount(findings.length, "finding")}.`
        : "No findings.",
    vulnerable > 0 && `${formatNumber(vulnerable)} of ${formatCount(all.length, "chain")} judged vulnerable.`,
    inconclusive > 0 &&
      `${formatCount(inconclusive, "chain is", "chains are")} inconclusive, which does not mean safe.`,
    all.length > 0 && vulnerable + inconclusive === 0 && `${formatCount(all.length, "chain")} judged safe.`,
    all.length === 0 && !nothing && findings.length === 0 && "No chain has a verdict.",
    errors > 0 && `${formatCount(errors, "error")} left input unread: see Diagnostics.`,
  ];
  const tone = findings.length + vulnerable > 0 ? "bad" : gapsOf(analysis).length > 0 ? "unsure" : "good";
  return { tone, text: sentences.filter(Boolean).join(" ") };
}

/** A trace clears nothing. It is "good" only in that it found none, and names nothing that it could not follow. */
function verdictOfTrace(analysis: Analysis, { functions, followed }: { functions: number; followed: number }): Verdict {
  const { findings: all, diagnostics = [], scan_scope: scope } = analysis;
  const [inPart, below] = [countOf(analysis, "simplified"), scope?.below_minimum ?? 0];
  const findings = all.filter((finding) => !suppressionOf(finding));
  const reviews = findings.map((finding) => reviewOf(finding)?.verdict);
  const reviewed = (["confirmed", "doubted", "added", "unreviewed"] as const)
    .map((verdict) => [verdict, reviews.filter((each) => each === verdict).length] as const)
    .flatMap(([verdict, count]) => (count > 0 ? `${formatNumber(count)} ${verdict}` : []));
  const fresh = findings.filter(({ meta }) => meta.baseline === "new").length;
  const notes = diagnostics.reduce((sum, { severity, omitted = 1 }) => sum + (severity === "info" ? 0 : omitted), 0);
  const link = { text: `see ${formatCount(notes, "diagnostic")}`, section: DIAGNOSTICS };
  const sentences = [
    `${findings.length > 0 ? formatCount(findings.length, "finding") : "None found"} in ${formatCount(followed, "function")}.`,
    all.length > findings.length && `Ignored by a comment: ${formatNumber(all.length - findings.length)}.`,
    below > 0 && `Left out as below ${scope?.min_confidence} confidence: ${formatNumber(below)}.`,
    findings.some(({ meta }) => meta.baseline) && `New since the baseline: ${formatNumber(fresh)}.`,
    reviewed.length > 0 && `The model's review: ${reviewed.join(", ")}.`,
    followed < functions && `${formatCount(functions - followed, "function was", "functions were")} not followed.`,
    inPart > 0 && `${formatCount(inPart, "function was", "functions were")} followed only in part.`,
    countOf(analysis, "large-program") > 0 && "The program is too large for its numbers to be followed everywhere.",
    notes > 0 && `There may be more: ${link.text}.`,
  ];
  const tone =
    findings.length > 0 ? "bad" : notes + below > 0 || followed === 0 || followed < functions ? "unsure" : "good";
  return { tone, text: sentences.filter(Boolean).join(" "), ...(notes > 0 && { link }) };
}

/** Each error and each inconclusive chain, or that nothing was judged at all. */
export function gapsOf(analysis: Analysis): Gap[] {
  const { findings, chains = [], diagnostics = [] } = analysis;
  const gap = (message: string, { file, line }: Partial<Gap> = {}): Gap => ({
    message,
    ...(typeof file === "string" && { file }),
    ...(typeof line === "number" && { line }),
  });
  return [
    ...(findings.length + chains.length === 0 && !analysis.statistics?.trace ? [gap("No chain has a verdict.")] : []),
    ...diagnostics
      .filter(({ severity }) => severity === "error")
      .map((each) => gap(`${each.code}: ${each.message}`, each)),
    ...chains
      .filter(({ verdict }) => verdict === "inconclusive")
      .map(({ chain, sink, reason }) =>
        gap(
          `${chain?.length ? `The chain ${chain.join(" → ")}` : "A chain"} is inconclusive. ${reason ?? ""}`.trim(),
          sink ?? {},
        ),
      ),
  ];
}
