import { fail, ok, type Result } from "@kit/core";
import { findingsReport } from "@kit/report";
import * as z from "zod";
import type { Baseline } from "../baseline/compare.js";
import { readJsonFile } from "./read-json.js";

export async function readBaseline(file: string): Promise<Result<Baseline>> {
  const input = await readJsonFile(file, z.unknown());
  if (!input.ok) return input;
  const checked = findingsReport(input.value.data);
  return checked.ok ? ok(input.value.data as Baseline) : fail(checked.diagnostics.map((each) => ({ ...each, file })));
}
