// Logs as files.
export { readLogs, writeLog } from "./folder.js";
