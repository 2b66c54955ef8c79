// What several subcommands take or print.
import type { Diagnostic } from "@kit/core";
import type { Report } from "@kit/report";
import { oneOf, print } from "@tooling/command";
import { METRICS, type Metric } from "../stats/rates.js";

export const flag = { type: "boolean" } as const;
export const text = { type: "string" } as const;
export const REPORT_FORMATS = ["html", "md", "csv", "json"] as const;

export function printJson(value: unknown): Promise<void> {
  return print(`${JSON.stringify(value)}\n`);
}

export function metricOf(given = "accuracy"): Metric {
  return oneOf("--metric", given, METRICS);
}

export function withSkipped(report: Report, skipped: readonly Diagnostic[], count: number = skipped.length): Report {
  if (skipped.length === 0) return report;
  const rows = skipped.map(({ file = "", line, message }) => [line ? `${file}:${line}` : file, message]);
  return {
    ...report,
    sections: [...report.sections, { kind: "table", title: `Skipped files: ${count}`, columns: ["File", "Why"], rows }],
  };
}
