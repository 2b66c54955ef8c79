import type { Finding } from "@kit/core";
import { codeOf, factsOf, pathOf, ruleOf } from "./findings/describe-finding.js";
import { helpAsMarkdown } from "./findings/rule-help.js";
import { fenced, inline, paragraph } from "./markdown-text.js";
import type { Cell, Code, Findings, Matrix, Report, Section } from "./report.js";
import { foldCell, formatCell, formatFigure, formatInterval, formatNumber, formatValue } from "./wording.js";

export function renderMarkdown({ title, verdict, generated_at, sections }: Report): string {
  const blocks = [
    `# ${inline(title)}`,
    verdict && `> ${paragraph(verdict.text)}`,
    generated_at && paragraph(generated_at),
  ];
  for (const section of sections) {
    blocks.push(
      section.title && `## ${inline(section.title)}`,
      section.note && paragraph(section.note),
      renderSection(section),
    );
  }
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function renderSection(section: Section): string {
  switch (section.kind) {
    case "figures":
      return table(
        section.figures.map(({ label }) => label),
        [section.figures.map(({ value }) => formatFigure(value))],
        () => true,
      );
    case "table":
      return table(section.columns, section.rows, (x) => typeof section.rows[0]?.[x] === "number");
    case "bars": {
      const ranged = section.bars.some((bar) => bar.interval);
      const rows = section.bars.map((bar) => [
        bar.label,
        formatNumber(bar.value, section.unit),
        formatInterval(bar, section.unit),
      ]);
      return table(ranged ? ["", "Value", "Interval"] : ["", "Value"], rows, (x) => x > 0);
    }
    case "heatmap": {
      const rows = section.rows.map((row, y) => [
        row,
        ...(section.values[y] ?? []).map((value) => formatValue(value, section.unit)),
      ]);
      return table(["", ...section.columns], rows, (x) => x > 0);
    }
    case "matrix":
      return matrix(section);
    case "code":
      return code(section);
    case "text":
      return paragraph(section.text);
    case "findings":
      return findings(section);
  }
}

/** Nothing opens here, so a second table lists the rows of the details that have a tone. */
function matrix({ rows, columns, cells, unit, detail_columns = [] }: Matrix): string {
  const grid = rows.map((row, y) => [
    row,
    ...(cells[y] ?? []).map((each) => [formatValue(each?.value ?? null, unit), each?.mark ?? []].flat().join(" ")),
  ]);
  const toned = rows.flatMap((row, y) =>
    columns.flatMap((column, x) =>
      (cells[y]?.[x]?.details ?? []).flatMap((detail) =>
        (detail.rows ?? []).filter(({ tone }) => tone).map((each) => [row, column, detail.title ?? "", ...each.cells]),
      ),
    ),
  );
  const listed = toned.length > 0 ? `\n\n${table(["", "", "", ...detail_columns], toned, () => false)}` : "";
  return table(["", ...columns], grid, (x) => x > 0) + listed;
}

function table(
  columns: readonly string[],
  rows: readonly (readonly Cell[])[],
  isNumeric: (x: number) => boolean,
): string {
  if (columns.length === 0) return "";
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  const body = rows.map((row) => line(columns.map((_, x) => cell(formatCell(row[x])))));
  return [line(columns.map(inline)), line(columns.map((_, x) => (isNumeric(x) ? "---:" : "---"))), ...body].join("\n");
}

function cell(text: string): string {
  const folded = foldCell(text);
  return folded ? `<details><summary>${inline(folded[0])}</summary>${inline(folded[1])}</details>` : inline(text);
}

function code({ text, start_line: first, marked_line: marked }: Omit<Code, "kind">): string {
  if (first === undefined && marked === undefined) return fenced(text);
  const lines = text.split("\n");
  const width = String((first ?? 1) + lines.length - 1).length;
  let numbered = "";
  for (let i = 0; i < lines.length; i++) {
    const number = (first ?? 1) + i;
    numbered += `${i > 0 ? "\n" : ""}${number === marked ? ">" : " "} ${String(number).padStart(width)} | ${lines[i]}`;
  }
  return fenced(numbered);
}

function findings({ findings: items, rules = [] }: Findings): string {
  const explained = new Set(rules.map(({ id }) => id).filter((id) => /^[a-z_\d]+$/.test(id)));
  const helpFor = (item: Finding): string =>
    explained.has(ruleOf(item)) ? `\n- Help: [the rule](#the-rule-${ruleOf(item)})` : "";
  const blocks = [
    ...items.map((item, index) => finding(item, index) + helpFor(item)),
    ...rules.map((rule) => `### The rule ${inline(rule.id)}\n\n${helpAsMarkdown(rule)}`),
  ];
  return blocks.join("\n\n") || "None.";
}

function finding(item: Finding, index: number): string {
  let text = `### ${index + 1}. ${inline(ruleOf(item))} at ${inline(item.file)}:${item.line}\n\n`;
  if (item.message) text += `${paragraph(item.message)}\n\n`;
  const steps = (pathOf(item) ?? []).map(
    ({ file, line, note, code: written }) => `${file}:${line}: ${note}\n    ${written}`,
  );
  if (steps.length > 0) text += `${fenced(steps.join("\n"))}\n\n`;
  const source = codeOf(item);
  if (source) text += `${source.note ? `${source.note}\n\n` : ""}${code(source)}\n\n`;
  if (item.meta.severity && !pathOf(item)) text += `- Severity: ${inline(item.meta.severity)}\n`;
  return (
    text +
    factsOf(item)
      .map(([label, fact]) => `- ${/^[A-Z][a-z ]*$/.test(label) ? label : paragraph(label)}: ${inline(fact)}`)
      .join("\n")
  );
}
