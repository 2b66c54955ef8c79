import { type Diagnostic, type Finding, isRecord, ok, type Result } from "@kit/core";
import type { Bars, Figures, Report, Section, Table, Tone } from "../report.js";
import { check, type ReadOptions, type ReportCode, readInput } from "../shape.js";
import { formatCount, formatNumber, outline } from "../wording.js";
import { type Analysis, analysisShape, type Chain } from "./analysis.js";
import { ratingOf, ruleOf, severityOf, severityRank, suppressionOf } from "./describe-finding.js";
import { countVerdict, DIAGNOSTICS, gapsOf, verdictOf } from "./outcome.js";
import { countOf, describeScope } from "./scope.js";

const MOST_BARS = 12;
const VERDICT_ORDER = { vulnerable: 0, inconclusive: 1, safe: 2 } as const;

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

function chainTable(chains: readonly Chain[]): Table {
  const named = chains.some(({ chain }) => chain?.length);
  const keyOf = ({ sink, chain }: Chain): string => JSON.stringify([sink, chain]);
  const counts = new Map<string, number>();
  for (const key of chains.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const rows = chains
    .toSorted((a, b) => VERDICT_ORDER[a.verdict] - VERDICT_ORDER[b.verdict])
    .map(({ verdict, sink, chain, definitions, reason, details }) => [
      verdict,
      sink ? `${sink.name ? `${sink.name} at ` : ""}${sink.file}:${sink.line}` : "",
      ...(named ? [describeChain(chain, counts.get(keyOf({ verdict, sink, chain })) === 1 ? [] : definitions)] : []),
      [reason, describeDetails(details)].filter(Boolean).join("\n"),
    ]);
  return { kind: "table", title: "Chains", columns: ["Verdict", "Sink", ...(named ? ["Chain"] : []), "Details"], rows };
}

/** Places are given for chains whose names alone do not tell them apart. */
function describeChain(names: Chain["chain"] = [], places: Chain["definitions"] = []): string {
  return names.map((name, i) => (places[i] ? `${name} (${places[i].file}:${places[i].line})` : name)).join(" → ");
}

/** The model's reason leads, since a long cell shows its first line alone. */
function describeDetails(details: unknown): string {
  if (!isRecord(details)) return outline(details ?? "");
  const lead = ["decision_rationale", "why_no_vulnerability", "taint_flow_summary"].find(
    (key) => details[key] && typeof details[key] === "string",
  );
  return lead ? `${details[lead]}\n${outline({ ...details, [lead]: undefined })}`.trimEnd() : outline(details);
}

function reliability({ findings, statistics }: Analysis): Figures | false {
  const count = (holds: (meta: Finding["meta"]) => unknown): number =>
    findings.filter(({ meta }) => holds(meta)).length;
  const replies = statistics?.trace && statistics.replies?.calls === 0 ? undefined : statistics?.replies;
  const grounded = count((meta) => meta.grounding) > 0;
  const figures = [
    ...(replies
      ? [
          { label: "Replies", value: replies.calls },
          { label: "Repaired", value: replies.repaired },
          { label: "Unreadable", value: replies.refused },
        ]
      : []),
    ...[
      { label: "File assumed", value: count((meta) => meta.file_coerced) },
      { label: "Line assumed", value: count((meta) => meta.line_coerced) },
    ].filter(({ value }) => value > 0),
    ...(grounded
      ? Object.entries({
          confirmed: "Confirmed in the source",
          moved: "Moved to the right line",
          "not-found": "Not found in the source",
          unchecked: "Unchecked",
        })
      : []
    ).map(([state, label]) => ({ label, value: count((meta) => meta.grounding === state) })),
  ];
  const repairs = Object.entries(replies?.repairs ?? {}).map(([code, times]) => `${code} ×${formatNumber(times)}`);
  const note = [
    repairs.length > 0 && `Repairs: ${repairs.join(", ")}.`,
    findings.length > 0 &&
      !grounded &&
      !statistics?.trace &&
      "The findings are the model's claims, not checked against the source.",
  ]
    .filter(Boolean)
    .join(" ");
  return figures.length > 0 && { kind: "figures", title: "Reliability", ...(note && { note }), figures };
}

function cost({ tokens, cache }: NonNullable<Analysis["statistics"]>): Figures | false {
  const figures = [
    ...(tokens
      ? [
          { label: "Model calls", value: tokens.calls },
          { label: "Input tokens", value: tokens.input },
          { label: "Output tokens", value: tokens.output },
        ]
      : []),
    ...(cache
      ? [{ label: "Cache hits", value: `${formatNumber(cache.hits)} of ${formatNumber(cache.requests)}` }]
      : []),
  ];
  return (
    figures.length > 0 && {
      kind: "figures",
      title: "Cost",
      ...(tokens?.estimated && { note: "Token counts are estimates." }),
      figures,
    }
  );
}

/** Diagnostics that say the same are one row, with the first few places. */
function diagnosticTable(diagnostics: readonly Diagnostic[]): Table {
  const groups = new Map<string, { first: Diagnostic; count: number; places: Set<string> }>();
  for (const diagnostic of diagnostics) {
    const { code, severity, message, file, line, omitted = 1 } = diagnostic;
    const key = `${severity} ${code} ${message}`;
    const group = groups.get(key) ?? { first: diagnostic, count: 0, places: new Set() };
    groups.set(key, group);
    group.count += omitted;
    if (group.places.size < 4) group.places.add([file, line].filter((part) => part !== undefined).join(":"));
  }
  const order = { error: 0, warning: 1, info: 2 } as const;
  const rows = [...groups.values()]
    .sort((a, b) => order[a.first.severity] - order[b.first.severity])
    .map(({ first, count, places }) => [
      first.severity,
      first.code,
      count,
      first.message,
      [...places].map((place, i) => (i < 3 ? place : "…")).join(", "),
    ]);
  return { kind: "table", title: DIAGNOSTICS, columns: ["Severity", "Code", "Count", "Message", "Where"], rows };
}
