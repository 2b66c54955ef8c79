// Renders results for people and for other programs.
export { findingsReport } from "./findings/findings-report.js";
export { fingerprintFindings } from "./findings/fingerprints.js";
export { parseReport } from "./parse-report.js";
export { type RenderOptions, type ReportFormat, renderReport } from "./render-report.js";
export type { MatrixDetail, Report, RuleHelp, Section } from "./report.js";
export { type SarifOptions, toSarif } from "./sarif.js";
export type { ReadOptions, ReportCode } from "./shape.js";
