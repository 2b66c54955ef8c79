// Reads and writes answer.md, and never alters an answer. Capture from a page is in "@kit/answer-md/capture".
export type { Answer, AnswerCode, Frontmatter } from "./answer.js";
export { type ExportedAnswer, exportAnswers } from "./export-answers.js";
export { type FormatOptions, formatAnswer } from "./format-answer.js";
export { type ParseOptions, parseAnswer } from "./parse-answer.js";
