// Turns a model's taint analysis into findings. "@kit/taint-parser/harness" runs the whole conversation.
export type { Finding } from "@kit/core";
export { mergeTallies, type Tally, tallyResults as tallyReplies } from "@kit/json-repair";
export type { Analysis } from "./findings/analysis.js";
export type { Sources } from "./program/sources.js";
export { checkContract } from "./reply/check-contract.js";
export type { ReplyCode } from "./reply/codes.js";
export { dedupeFindings } from "./reply/dedupe-findings.js";
export { groundFindings } from "./reply/ground-findings.js";
export { type ParsedReply, parseReply } from "./reply/parse-reply.js";
export type { Phase, ReplyOptions, Sink } from "./reply/step.js";
