// Runs the whole conversation with a model, in Node. The `create…` functions and the log also serve a loop of your own.
export type { Analysis } from "../analysis.js";
export { type FindFlowsOptions, findFlows } from "../flows/find-flows.js";
export type { Flow } from "../flows/read-flows.js";
export { type ReviewOptions, reviewFindings } from "../review/review-findings.js";
export { type AnalyzeOptions, analyzeChains } from "./analyze-chains.js";
export { type Conversation, createConversation, type Message } from "./conversation.js";
export type { ProgressEvent } from "./create-asker.js";
export { type ConversationLog, openLog, viewLog } from "./log.js";
export type { Model, ModelReply } from "./model.js";
export { createPrefixCache, type PrefixCache } from "./prefix-cache.js";
export { DEFAULT_PROMPTS, type Prompts } from "./prompts.js";
export { replayLog } from "./replay-log.js";
export { C_RULES, OPTEE_RULES } from "./rules.js";
export { createTokenTracker, type TokenTracker } from "./token-tracker.js";
