import { fail, ok, type Result } from "@kit/core";
import { findingsReport } from "@kit/report";
import * as z from "zod";
import type { Baseline } from "../baseline/compare.js";
import { readJsonFile } from "./read-json.js";

const step = z.object({ file: z.string(), function: z.string() });
const originsShape = z.array(z.object({ source: z.string(), confidence: z.string(), steps: z.array(step) })).optional();

export async function readBaseline(file: string): Promise<Result<Baseline>> {
  const input = await readJsonFile(file, z.unknown());
  if (!input.ok) return input;
  const checked = findingsReport(input.value.data);
  if (!checked.ok) return fail(checked.diagnostics.map((each) => ({ ...each, file })));
  const baseline = input.value.data as Baseline;
  const damaged = baseline.findings.findIndex(
    ({ meta }) => meta.data_path && !originsShape.safeParse(meta.origins).success,
  );
  const message = "The origins of this finding are damaged. Write the baseline again.";
  return damaged < 0
    ? ok(baseline)
    : fail({ code: "invalid-input", severity: "error", message, file, path: ["findings", damaged] });
}
