// What the Kit packages agree on. Exact token counts are in "@kit/core/tiktoken".

export { isDeeperThan } from "./depth.js";
export { capDiagnostics, type Diagnostic, formatDiagnostics, quote } from "./diagnostic.js";
export { estimateTokens, type TokenCounter } from "./estimate-tokens.js";
export { fenceFor } from "./fence.js";
export type { DataStep, Finding, FindingMeta, Origin } from "./finding.js";
export { isRecord } from "./is-record.js";
export { createLineIndex, type LineIndex, type Position } from "./line-index.js";
export { fail, ok, type Result, unwrap } from "./result.js";
