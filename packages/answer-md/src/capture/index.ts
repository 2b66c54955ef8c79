// Takes one answer out of a chat page.
export { type Capture, type CaptureCode, type CaptureOptions, captureAnswer } from "./capture-answer.js";
