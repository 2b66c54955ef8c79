import type { Diagnostic, LineIndex } from "@kit/core";
import type { CodeCode, FunctionRange, FunctionSpan } from "./outline.js";

export interface Located extends FunctionRange, FunctionSpan {}

/** What the answers are made from. */
export interface Scanned {
  readonly source: string;
  readonly lines: LineIndex;
  readonly functions: readonly Located[];
  readonly warnings: readonly Diagnostic<CodeCode>[];
}
