// Finds and repairs the JSON in a model's reply, and says what it changed.
export type { JsonCode } from "./codes.js";
export { extractAllJson, type JsonSpan } from "./extract-all.js";
export { type ExtractOptions, extractJson, extractJsonText } from "./extract-json.js";
export type { LimitOptions, RepairOptions } from "./options.js";
export type { Extraction } from "./pipeline.js";
export { repairJson } from "./repair-json.js";
export {
  createJsonStream,
  type DeepPartial,
  type JsonStream,
  type JsonUpdate,
  streamJson,
} from "./stream/json-stream.js";
export { mergeTallies, type Tally, tallyResults } from "./tally.js";
