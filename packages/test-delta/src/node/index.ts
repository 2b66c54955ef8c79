// Runs a project's tests, reads its files, and keeps what earlier runs showed.
export { type RunOptions, runTests, type TestsSummary } from "../run/run-tests.js";
export { summarizeDiff } from "../run/summarize-diff.js";
export { type HistoryOptions, recordRun } from "./history.js";
