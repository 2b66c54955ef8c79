// Finds and mends the JSON in a model's reply, and says what it changed.
export type { JsonCode } from "./codes.js";
export {
  type Extraction,
  type ExtractOptions,
  extractAllJson,
  extractJson,
  extractJsonText,
  type JsonSpan,
} from "./extract-json.js";
export type { LimitOptions } from "./options.js";
export { repairJson } from "./repair-json.js";
export { createJsonStream, type JsonStream, type JsonUpdate, streamJson } from "./stream/json-stream.js";
export { mergeTallies, type Tally, tallyResults } from "./tally.js";
