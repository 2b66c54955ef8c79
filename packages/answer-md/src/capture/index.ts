// Takes answers out of a chat page, saved or live.
export { captureAnswer } from "./capture-answer.js";
export { capturePage, type PageOptions } from "./live/capture-page.js";
export type { LivePage } from "./live/read-page.js";
export type { Capture, CaptureCode, CaptureOptions } from "./options.js";
