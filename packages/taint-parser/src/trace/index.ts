// Follows untrusted and secret data through C with no model. It needs the peers web-tree-sitter and tree-sitter-c.

export type { TraceCode } from "../scan/gaps.js";
export type { TraceRules } from "../scan/rules/rule-data.js";
export { type Trace, type TraceOptions, traceTaint } from "../scan/trace-taint.js";
export { analysisOfTrace } from "../scan/traced-analysis.js";
