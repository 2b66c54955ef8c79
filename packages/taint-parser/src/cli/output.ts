// How every subcommand gives its analysis.
import { type Diagnostic, type Finding, formatDiagnostics, unwrap } from "@kit/core";
import { findingsReport, type ReportFormat, renderReport } from "@kit/report";
import { print, printDiagnostics } from "@tooling/command";
import { formatOf, writeOutput } from "@tooling/command/write";
import type { Analysis } from "../findings/analysis.js";
import { primaryRule } from "../findings/identity.js";
import { isSuppressed } from "../scan/suppressions.js";
import { repositoryOf } from "./repository.js";

export const OUTPUT_OPTIONS = { out: { type: "string", multiple: true }, json: { type: "boolean" } } as const;
const FORMATS: readonly ReportFormat[] = ["md", "html", "csv", "json", "sarif"];
/** Of the diagnostics of one code, this many are printed. The analysis has the rest. */
const MOST_SHOWN = { error: 100, warning: 3, info: 0 } as const;
/** A message may list thousands of functions. */
const LONGEST_MESSAGE = 600;

/**
 * Checks the options now, before any work, and gives the function that prints, writes and tells the exit code.
 * Findings that are `isMinor` are only counted on the console, unless they are new since a baseline.
 */
export function prepareOutput(
  { out = [], json }: { out?: string[]; json?: boolean },
  isMinor: (finding: Finding) => boolean = () => false,
): (analysis: Analysis) => Promise<number> {
  const files = out.map((file) => ({ file, format: formatOf(file, FORMATS) }));
  return async (analysis) => {
    const { findings, chains, diagnostics } = analysis;
    const report = unwrap(findingsReport(analysis));
    const asJson = (): string => `${JSON.stringify(analysis, null, 2)}\n`;
    let failed =
      diagnostics.some(({ severity }) => severity === "error") ||
      chains.some(({ verdict }) => verdict === "inconclusive");
    // Files come first, since a stdout that fails ends the program.
    for (const { file, format } of files) {
      if (
        !(await writeOutput(
          file,
          format === "json" ? asJson() : renderReport(report, format, { root: repositoryOf(".") }),
        ))
      )
        failed = true;
    }
    printBriefly(diagnostics);
    const active = findings.filter((finding) => !isSuppressed(finding));
    const listed = active.filter((finding) => !isMinor(finding) || finding.meta.baseline === "new");
    const unlisted = active.length - listed.length;
    const rest = unlisted > 0 ? ` Not listed: ${unlisted} of low confidence (--min-confidence low).` : "";
    const lines = listed.map(
      (finding): Diagnostic => ({
        ...finding,
        code: primaryRule(finding),
        severity: "warning",
        message: finding.message + marksOf(finding),
      }),
    );
    await print(
      json ? asJson() : `${lines.length > 0 ? `${formatDiagnostics(lines)}\n\n` : ""}${report.verdict?.text}${rest}\n`,
    );
    return Number(failed);
  };
}

/** What a scan knows of a finding besides its message. */
function marksOf({ meta: { data_path: path, confidence, review, baseline, grounding, origins } }: Finding): string {
  const fresh = path && origins?.find((origin) => origin.is_new)?.steps;
  const marks = [
    fresh ? `new data, by ${[...new Set(fresh.map(({ file, line }) => `${file}:${line}`))].join(" > ")}` : baseline,
    review && grounding === "not-found" && "not found in the source",
    path && `${confidence} confidence`,
    review && [review.verdict, review.verdict !== "confirmed" && review.reason].filter(Boolean).join(": "),
  ];
  return marks.some(Boolean) ? ` (${marks.filter(Boolean).join("; ")})` : "";
}

export function printBriefly(diagnostics: readonly Diagnostic[]): void {
  const clip = (text: string): string =>
    text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}… (--json and --out give the rest)` : text;
  printDiagnostics(shorten(diagnostics).map((each) => ({ ...each, message: clip(each.message) })));
}

function shorten(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const counts = new Map<string, number>();
  const shown = diagnostics.filter(({ code, severity, omitted = 1 }) => {
    counts.set(code, (counts.get(code) ?? 0) + omitted);
    return (counts.get(code) as number) <= MOST_SHOWN[severity];
  });
  if (shown.length === diagnostics.length) return shown;
  const all = [...counts].map(([code, count]) => `${code} ×${count}`).join(", ");
  return [
    ...shown,
    { code: "summary", severity: "info", message: `In all: ${all}. --json and --out give their places.` },
  ];
}
