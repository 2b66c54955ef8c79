// Keeps what earlier runs showed, in one file.
export { type HistoryOptions, recordRun } from "./history.js";
