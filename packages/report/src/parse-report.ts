import { isRecord, type Result } from "@kit/core";
import { findingShape, rulesShape } from "./findings/analysis.js";
import { reportOfAnalysis } from "./findings/findings-report.js";
import { REPORT_VERSION, type Report, type Section } from "./report.js";
import {
  check,
  lineNumber,
  list,
  number,
  oneOf,
  type ReadOptions,
  type ReportCode,
  readInput,
  record,
  type Shape,
  such,
  text,
  versionUpTo,
} from "./shape.js";

const tone = oneOf("good", "bad", "unsure");
const unit = oneOf("percent");
const cell = such(
  "a string, number, boolean or null",
  (value) => value === null || ["string", "number", "boolean"].includes(typeof value),
);
const lengthOf = (value: unknown): number | undefined => (Array.isArray(value) ? value.length : undefined);
const orNull =
  (shape: Shape): Shape =>
  (value) =>
    value === null ? undefined : shape(value);
const tableParts = (columns: unknown): Record<string, Shape> => ({
  columns: list(text),
  rows: list(list(cell, lengthOf(columns))),
});

/** The shape of each kind of section. Rows must be as long as the section's own columns. */
const SECTIONS: Record<Section["kind"], (section: Record<string, unknown>) => Shape> = {
  figures: () =>
    record({
      figures: list(
        record({ label: text, value: such("a string or number", (value) => !text(value) || !number(value)) }, { tone }),
      ),
    }),
  table: ({ columns, csv }) => record(tableParts(columns), { csv: record(tableParts(isRecord(csv) && csv.columns)) }),
  bars: () => record({ bars: list(record({ label: text, value: number }, { interval: list(number, 2) })) }, { unit }),
  heatmap: ({ rows, columns }) =>
    record(
      { rows: list(text), columns: list(text), values: list(list(orNull(number), lengthOf(columns)), lengthOf(rows)) },
      { unit },
    ),
  matrix: ({ rows, columns, detail_columns = [] }) => {
    const detailRow = record({ cells: list(cell, lengthOf(detail_columns)) }, { tone });
    const detail = record({}, { title: text, note: text, rows: list(detailRow), text });
    const each = orNull(record({ value: orNull(number) }, { mark: text, details: list(detail) }));
    return record(
      { rows: list(text), columns: list(text), cells: list(list(each, lengthOf(columns)), lengthOf(rows)) },
      { unit, detail_columns: list(text), row_images: list(orNull(text), lengthOf(rows)) },
    );
  },
  code: () => record({ text }, { start_line: lineNumber, marked_line: lineNumber }),
  text: () => record({ text }),
  findings: () =>
    record(
      { findings: list(findingShape) },
      { source_folder: text, rules: rulesShape, gaps: list(record({ message: text }, { file: text, line: number })) },
    ),
};
const anySection = record({ kind: oneOf(...Object.keys(SECTIONS)) }, { title: text, note: text });
const section: Shape = (value) =>
  anySection(value) ?? SECTIONS[(value as Section).kind](value as Record<string, unknown>)(value);
const version = record({}, { format: oneOf("kit-report"), version: versionUpTo(REPORT_VERSION) });
const content = record(
  { title: text, sections: list(section) },
  { verdict: record({ tone, text }, { link: record({ text, section: text }) }), generated_at: text },
);

/** Reads a report or an analysis, as an object or as JSON text. An analysis becomes its findings report. */
export function parseReport(input: unknown, options: ReadOptions = {}): Result<Report, ReportCode> {
  const parsed = readInput(input, options);
  if (!parsed.ok) return parsed;
  const { value } = parsed;
  if (isRecord(value) && ("findings" in value || value.format === "kit-analysis")) return reportOfAnalysis(value);
  if (isRecord(value) && ("sections" in value || value.format === "kit-report")) {
    return check<Report>(value, (report) => version(report) ?? content(report), "a report");
  }
  return check<Report>(
    value,
    record({ findings: such('"findings", or a report\'s "sections"', () => false) }),
    "an analysis or a report",
  );
}
