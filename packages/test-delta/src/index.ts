// A failing test run as its few causes and what changed. History is in "/node", and the server in "/mcp".
export { compareRuns, type RunDelta } from "./compare-runs.js";
export { type FailureGroup, groupFailures } from "./group/group-failures.js";
export { mergeRuns } from "./merge-runs.js";
export { type ReadCode, type ReadOptions, readTestRun } from "./read/read-test-run.js";
export { type RunSummary, type SummaryOptions, summarizeRun } from "./summary/summarize-run.js";
export type { TestCase, TestRun } from "./test-run.js";
