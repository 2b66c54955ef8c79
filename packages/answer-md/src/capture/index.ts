// Takes answers out of a chat page, saved or live.
export { captureAnswer } from "./capture-answer.js";
export type { Capture, CaptureCode, CaptureOptions } from "./options.js";
