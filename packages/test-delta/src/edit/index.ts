// Which change of an edit each cause of a failing run points at.
export type { DiffCode } from "./read-diff.js";
export { type EditOptions, summarizeEdit } from "./summarize-edit.js";
