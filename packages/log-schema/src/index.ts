// Writes, checks, grades and sums up extraction logs. Files are in "@kit/log-schema/node".
export { type CaseLog, isCaseLog, type Usage } from "./case-log.js";
export type { LogCode } from "./codes.js";
export { experimentReport, type ReportOptions } from "./experiment-report.js";
export type { Rule, Rules } from "./fields/field-rules.js";
export { type Field, gradeFields } from "./fields/grade-fields.js";
export type { CaseAttempt } from "./grade/grade-case.js";
export { errorLog, gradeExtraction } from "./grade/grade-extraction.js";
export type { Attempt } from "./grade/grade-in-suite.js";
export { formatLogName, type LogName, parseLogName } from "./log-name.js";
export { type FieldRow, logRows } from "./log-rows.js";
export { formatLog, type LogOptions, parseLog } from "./parse-log.js";
export { type Judge, type Question, resolvePending } from "./resolve-pending.js";
export { type Log, logJsonSchema, logSchema } from "./schema.js";
export { type Comparison, compareVariants, type Variant } from "./stats/compare.js";
export type { Metric, Rate } from "./stats/rates.js";
export { type Dimension, type Group, mergeSummaries, type Summary, summarizeLogs } from "./stats/summarize.js";
export { AITESTAPP_SUITE, defineSuite, type Suite } from "./suite.js";
