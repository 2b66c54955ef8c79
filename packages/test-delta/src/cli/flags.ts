import { oneOf, wholeNumber } from "@tooling/command";
import type { SummaryOptions } from "../summary/summarize-run.js";

export const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;
export const BRIEF_FLAGS = { json: flag, detail: text, "max-tokens": text } as const;

export function briefOptionsOf(values: { detail?: string; "max-tokens"?: string }): SummaryOptions {
  return {
    detail: Number(oneOf("--detail", values.detail ?? "2", ["1", "2", "3"])) as 1 | 2 | 3,
    maxTokens: wholeNumber("--max-tokens", values["max-tokens"]),
  };
}
