// Runs the whole conversation with a model, in Node. The `create…` functions and the log also serve a loop of your own.
export type { Analysis } from "../findings/analysis.js";
export { type FindFlowsOptions, findFlows } from "../model/chains/find-flows.js";
export type { Flow } from "../model/chains/read-flows.js";
export { type AnalyzeOptions, analyzeChains } from "../model/harness/analyze-chains.js";
export { type Conversation, createConversation, type Message } from "../model/harness/conversation.js";
export type { ProgressEvent } from "../model/harness/create-asker.js";
export { type ConversationLog, openLog, viewLog } from "../model/harness/log.js";
export type { Model, ModelReply } from "../model/harness/model.js";
export { createPrefixCache, type PrefixCache } from "../model/harness/prefix-cache.js";
export { DEFAULT_PROMPTS, type Prompts } from "../model/harness/prompts.js";
export { replayLog } from "../model/harness/replay-log.js";
export { C_RULES, OPTEE_RULES } from "../model/harness/rules.js";
export { createTokenTracker, type TokenTracker } from "../model/harness/token-tracker.js";
export { type ReviewOptions, reviewFindings } from "../model/review/review-findings.js";
