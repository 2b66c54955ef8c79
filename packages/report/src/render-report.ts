import { type CsvOptions, renderCsv } from "./csv.js";
import { renderHtml } from "./html/page.js";
import { renderMarkdown } from "./markdown.js";
import { type Report, versionOf } from "./report.js";
import { type SarifOptions, toSarif } from "./sarif.js";

export const FORMATS = ["md", "html", "csv", "json", "sarif"] as const;
export type ReportFormat = (typeof FORMATS)[number];

export interface RenderOptions extends SarifOptions, CsvOptions {}

/** The same report always gives the same bytes. A report from outside your program goes through `parseReport` first. */
export function renderReport(report: Report, format: ReportFormat, options: RenderOptions = {}): string {
  switch (format) {
    case "md":
      return renderMarkdown(report);
    case "html":
      return renderHtml(report);
    case "csv":
      return renderCsv(report, options);
    case "json":
      return `${JSON.stringify({ format: "kit-report", version: versionOf(report), ...report }, null, 2)}\n`;
    case "sarif":
      return `${JSON.stringify(sarifOf(report, options))}\n`;
    default:
      throw new RangeError(`renderReport: format must be one of ${FORMATS.join(", ")}, got ${format}.`);
  }
}

function sarifOf({ sections, verdict }: Report, options: SarifOptions): object {
  const lists = sections.filter((section) => section.kind === "findings");
  // A report that does not list its gaps may still tell of them in its verdict.
  const unlisted = verdict?.tone === "unsure" ? [{ message: verdict.text }] : undefined;
  return toSarif(
    lists.flatMap(({ findings }) => findings),
    {
      root: options.root,
      sourceFolder: options.sourceFolder ?? lists[0]?.source_folder,
      rules: options.rules ?? lists.flatMap(({ rules }) => rules ?? []),
      gaps: options.gaps ?? (lists.some(({ gaps }) => gaps) ? lists.flatMap(({ gaps }) => gaps ?? []) : unlisted),
    },
  );
}
