// Marks what an earlier analysis did not have.
import { type Diagnostic, fail, ok, type Result } from "@kit/core";
import { findingsReport, fingerprintFindings } from "@kit/report";
import * as z from "zod";
import type { Analysis } from "../findings/analysis.js";
import { isLeftOut } from "../scan/traced-analysis.js";
import { readJsonFile } from "./read-json.js";

export type Baseline = Pick<Analysis, "findings"> & Partial<Pick<Analysis, "diagnostics">>;

export async function readBaseline(file: string): Promise<Result<Baseline>> {
  const input = await readJsonFile(file, z.unknown());
  if (!input.ok) return input;
  const checked = findingsReport(input.value.data);
  return checked.ok ? ok(input.value.data as Baseline) : fail(checked.diagnostics.map((each) => ({ ...each, file })));
}

/** Code that could not be followed then is still named, and is no longer an error. */
export function compareWith(baseline: Baseline, analysis: Analysis): Analysis {
  const known = new Set(fingerprintFindings(baseline.findings));
  const fingerprints = fingerprintFindings(analysis.findings);
  // The rest of a message may be worded anew.
  const keyOf = ({ code, file, message }: Diagnostic): string =>
    JSON.stringify([code, file, code === "not-followed" ? message.split(" was not followed", 1)[0] : ""]);
  const knownGaps = new Set(baseline.diagnostics?.filter(isLeftOut).map(keyOf));
  return {
    ...analysis,
    findings: analysis.findings.map((finding, index) => ({
      ...finding,
      meta: { ...finding.meta, baseline: known.has(fingerprints[index] as string) ? "known" : "new" },
    })),
    diagnostics: analysis.diagnostics.map((each) =>
      knownGaps.has(keyOf(each)) ? { ...each, severity: "warning" } : each,
    ),
  };
}
