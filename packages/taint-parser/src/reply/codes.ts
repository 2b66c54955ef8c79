import type { Diagnostic } from "@kit/core";
import type { JsonCode } from "@kit/json-repair";

export type ReplyCode =
  | JsonCode
  | "not-an-analysis"
  | "findings-unreadable"
  | "cut-off"
  | "marker-missing"
  | "verdict-missing"
  | "verdict-conflict"
  | "template-item"
  | "item-unreadable"
  | "file-coerced"
  | "line-coerced";

export type ReplyDiagnostic = Diagnostic<ReplyCode>;
