import type { Result } from "@kit/core";
import type { CodeCode, LimitOptions } from "../outline.js";
import { createIndex, type FullIndex, type Questions, questionsOf } from "../source-index.js";
import { scanCalls } from "./scan-calls.js";
import { scanFunctions } from "./scan-functions.js";

export interface SourceOptions extends LimitOptions {
  /** Default `c`. */
  readonly language?: "c" | "cpp";
}

/** Scans C or C++ once, for many questions. */
export function indexSource(source: string, options: SourceOptions = {}): Result<FullIndex, CodeCode> {
  const { language = "c" } = options;
  if (language !== "c" && language !== "cpp") {
    throw new RangeError(
      `language must be "c" or "cpp", got "${language}". Others are in @kit/code-extractor/tree-sitter.`,
    );
  }
  return createIndex(source, options, () => {
    const { functions, bodies, problems } = scanFunctions(source, language === "cpp");
    return { functions, problems, calls: () => scanCalls(source, bodies, language === "cpp") };
  });
}

const questions: Questions<SourceOptions> = questionsOf(indexSource);
export const { listFunctions, extractFunction, extractCallContext, findCalls } = questions;
