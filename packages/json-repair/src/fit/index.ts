// Makes any reply a value of your schema, and reads tool calls that are safe to run.

export type { ToolCall } from "../turn/events.js";
export { type AdapterOptions, fitOutput, outputParser, repairText, repairToolCall, toolArguments } from "./adapters.js";
export type { FitCode, FitDiagnostic } from "./codes.js";
export { extractToolCalls } from "./extract-tool-calls.js";
export { type FitOptions, fitJson, fitValue } from "./fit-json.js";
export { type Amount, amountIn, numberIn } from "./kinds/read-number.js";
export type { FitSchema, OutputOf } from "./schema/prepare.js";
export { createFitStream, streamFit } from "./stream-fit.js";
