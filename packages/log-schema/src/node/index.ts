// Logs as files.
export { readLogs } from "./read-logs.js";
export { writeLog } from "./write-log.js";
