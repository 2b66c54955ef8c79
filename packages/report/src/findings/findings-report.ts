import { type Finding, ok, type Result } from "@kit/core";
import type { Bars, Figures, Report, Section, Tone } from "../report.js";
import { check, type ReadOptions, type ReportCode, readInput } from "../shape.js";
import { formatCount, formatNumber } from "../wording.js";
import { type Analysis, analysisShape } from "./analysis.js";
import { chainTable } from "./chain-table.js";
import { ratingOf, ruleOf, severityOf, severityRank, suppressionOf } from "./describe-finding.js";
import { diagnosticTable } from "./diagnostic-table.js";
import { cost, reliability } from "./model-figures.js";
import { countVerdict, gapsOf, verdictOf } from "./outcome.js";
import { countOf, describeScope } from "./scope.js";

const MOST_BARS = 12;

/**
 * The report of an analysis, given as an object or as JSON text. Only `findings` is required,
 * and the parts that it lacks are left out.
 */
export function findingsReport(analysis: unknown, options: ReadOptions = {}): Result<Report, ReportCode> {
  const input = readInput(analysis, options);
  return input.ok ? reportOfAnalysis(input.value) : input;
}

export function reportOfAnalysis(value: unknown): Result<Report, ReportCode> {
  const checked = check<Analysis>(value, analysisShape, "an analysis");
  if (!checked.ok) return checked;
  const analysis = checked.value;
  const { chains = [], diagnostics = [], statistics = {}, source_folder: folder } = analysis;
  const findings = analysis.findings.filter((finding) => !suppressionOf(finding));
  const bySeverity = analysis.findings
    .map((finding) => ({ finding, last: Number(!!suppressionOf(finding)), rank: severityRank(severityOf(finding)) }))
    .sort((a, b) => a.last - b.last || a.rank - b.rank)
    .map(({ finding }) => finding);
  const any = findings.length > 0;
  const sections: (Section | false)[] = [
    headline({ ...analysis, findings }),
    any && countBars("By rule", countBy(findings, ruleOf)),
    any &&
      countBars(
        "By file",
        countBy(findings, (finding) => finding.file),
      ),
    findings.some((finding) => finding.meta.severity) &&
      countBars(
        `By ${ratingOf(findings).toLowerCase()}`,
        countBy(findings, severityOf).sort(([a], [b]) => severityRank(a) - severityRank(b)),
      ),
    {
      kind: "findings",
      title: "Findings",
      findings: bySeverity,
      ...(folder && { source_folder: folder }),
      gaps: gapsOf(analysis),
      ...(analysis.rule_help && { rules: analysis.rule_help }),
    },
    chains.length > 0 && chainTable(chains),
    reliability(analysis),
    cost(statistics),
    diagnostics.length > 0 && diagnosticTable(diagnostics),
  ];
  return ok({
    title: analysis.title ?? "Findings report",
    verdict: verdictOf(analysis),
    ...(analysis.generated_at !== undefined && { generated_at: analysis.generated_at }),
    sections: sections.filter((section) => section !== false),
  });
}

function headline(analysis: Analysis): Figures {
  const { findings, chains, statistics: { trace } = {} } = analysis;
  const figure = (label: string, value: number, tone: Tone): Figures["figures"][number] => ({
    label,
    value,
    ...(value > 0 && { tone }),
  });
  const ofChains = chains && [
    { label: "Chains analysed", value: chains.length },
    figure("Vulnerable", countVerdict(chains, "vulnerable"), "bad"),
    figure("Safe", countVerdict(chains, "safe"), "good"),
    figure("Inconclusive", countVerdict(chains, "inconclusive"), "unsure"),
  ];
  const ofTrace = trace && [
    { label: "Functions followed", value: trace.followed },
    figure("Of those, only in part", countOf(analysis, "simplified"), "unsure"),
    figure("Not followed", trace.functions - trace.followed, "unsure"),
  ];
  return {
    kind: "figures",
    ...(trace && { note: describeScope(analysis) }),
    figures: [figure("Findings", findings.length, "bad"), ...(ofTrace ?? ofChains ?? [])],
  };
}

/** Largest first. */
function countBy(findings: readonly Finding[], keyOf: (finding: Finding) => string): [string, number][] {
  const counts = new Map<string, number>();
  for (const finding of findings) {
    const key = keyOf(finding);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function countBars(title: string, counts: readonly [string, number][]): Bars {
  const rest = counts.slice(MOST_BARS);
  const note = `Not shown: ${formatNumber(rest.length)} more, with ${formatCount(
    rest.reduce((sum, [, count]) => sum + count, 0),
    "finding",
  )}.`;
  return {
    kind: "bars",
    title,
    ...(rest.length > 0 && { note }),
    bars: counts.slice(0, MOST_BARS).map(([label, value]) => ({ label, value })),
  };
}
