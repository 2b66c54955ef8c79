// Logs as files, and experiments that write them.

export type { ExperimentCase, ExperimentVariant } from "./plan.js";
export { readLogs } from "./read-logs.js";
export { runExperiment } from "./run-experiment.js";
export type { ExperimentOptions } from "./run-options.js";
export { writeLog } from "./write-log.js";
