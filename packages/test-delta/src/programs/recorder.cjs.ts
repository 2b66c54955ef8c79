// For the setup file that records coverage in Vitest's workers.
export { startRecording } from "../listen/v8-coverage.js";
