// Cuts functions and calls out of C and C++. Files are in "/node", and other languages in "/tree-sitter".
export {
  extractCallContext,
  extractFunction,
  findCalls,
  indexSource,
  listFunctions,
  type SourceOptions,
} from "./c/index-source.js";
export type { CallContext, CallTarget } from "./call-context.js";
export type { ExtractedFunction, FunctionTarget, TokenBudget } from "./extract-function.js";
export type { Call, CodeCode, Definition, FunctionRange } from "./outline.js";
export type { FullIndex, SourceIndex } from "./source-index.js";
