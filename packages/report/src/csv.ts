import type { Finding } from "@kit/core";
import { stringify } from "#csv";
import { pathOf, reviewOf, ruleOf, suppressionOf } from "./findings/describe-finding.js";
import type { Cell, Report, Section } from "./report.js";
import { outline } from "./wording.js";

export interface CsvOptions {
  /** CSV: `main` is the findings or else the first table; `summary` is every figure, bar and heat map value. */
  readonly table?: "main" | "summary";
  /** CSV: starts with a byte order mark, which Excel needs to read UTF-8. */
  readonly bom?: boolean;
}

type Rows = readonly (readonly (Cell | undefined)[])[];

const FINDING_COLUMNS: Readonly<Record<string, (finding: Finding) => Cell | undefined>> = {
  file: (finding) => finding.file,
  line: (finding) => finding.line,
  function: (finding) => finding.function,
  sink_function: (finding) => finding.sink_function,
  rules: (finding) => finding.rule_matches.rule_id.join("|") || ruleOf(finding),
  category: (finding) => finding.category,
  severity: ({ meta }) => meta.severity,
  message: (finding) => finding.message,
  code_excerpt: ({ meta }) => meta.code_excerpt,
  chain: (finding) => finding.chain.join(" > "),
  phase: (finding) => finding.phase,
  times_reported: ({ meta }) => meta.merged_count ?? 1,
  grounding: ({ meta }) => meta.grounding,
  coerced: ({ meta }) =>
    meta.file_coerced ? (meta.line_coerced ? "file|line" : "file") : meta.line_coerced ? "line" : "",
  id: (finding) => finding.id,
};

const TRACED_COLUMNS: typeof FINDING_COLUMNS = {
  confidence: ({ meta }) => outline(meta.confidence ?? ""),
  path: (finding) =>
    pathOf(finding)
      ?.map(({ file, line }) => `${file}:${line}`)
      .join(" > "),
  review: (finding) => reviewOf(finding)?.verdict,
  review_reason: (finding) => reviewOf(finding)?.reason,
  baseline: ({ meta }) => outline(meta.baseline ?? ""),
};

const IGNORED_COLUMNS: typeof FINDING_COLUMNS = { ignored: (finding) => suppressionOf(finding)?.reason };

export function renderCsv(report: Report, { table = "main", bom = false }: CsvOptions): string {
  const rows = (table === "main" && mainTable(report.sections)) || summary(report);
  return stringify([...rows], {
    bom,
    record_delimiter: "\r\n",
    quote_record_delimiter: true,
    escape_formulas: true,
    cast: { boolean: String },
  });
}

function mainTable(sections: readonly Section[]): Rows | undefined {
  const findings = sections.find((section) => section.kind === "findings");
  const columns = {
    ...FINDING_COLUMNS,
    ...(findings?.findings.some(pathOf) && TRACED_COLUMNS),
    ...(findings?.findings.some(suppressionOf) && IGNORED_COLUMNS),
  };
  const cells = Object.values(columns);
  if (findings)
    return [Object.keys(columns), ...findings.findings.map((finding) => cells.map((cell) => cell(finding)))];
  const table = sections.find((section) => section.kind === "table");
  const data = table?.csv ?? table;
  return data && [data.columns, ...data.rows];
}

function summary({ verdict, sections }: Report): Rows {
  const rows = sections.flatMap((section): Rows => {
    const title = section.title ?? "Summary";
    if (section.kind === "figures") return section.figures.map(({ label, value }) => [title, label, value, null, null]);
    if (section.kind === "bars")
      return section.bars.map(({ label, value, interval }) => [title, label, value, interval?.[0], interval?.[1]]);
    if (section.kind !== "heatmap" && section.kind !== "matrix") return [];
    return section.rows.flatMap((row, y) =>
      section.columns.map((column, x) => {
        const value = section.kind === "matrix" ? section.cells[y]?.[x]?.value : section.values[y]?.[x];
        return [title, `${row} / ${column}`, value, null, null];
      }),
    );
  });
  return [
    ["section", "label", "value", "low", "high"],
    ...(verdict ? [["Summary", "Verdict", verdict.text, null, null]] : []),
    ...rows,
  ];
}
