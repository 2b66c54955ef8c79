// Follows untrusted and secret data through C with no model. It needs the peers web-tree-sitter and tree-sitter-c.
export { analysisOfTrace } from "../traced-analysis.js";
export type { TraceCode } from "./gaps.js";
export type { TraceRules } from "./rules/rule-data.js";
export { type Trace, type TraceOptions, traceTaint } from "./trace-taint.js";
