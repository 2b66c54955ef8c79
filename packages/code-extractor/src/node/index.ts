// Reads source files under one folder, and keeps their indexes.
export { createExtractor, type Extractor, type ExtractorOptions, type FileCode } from "./extractor.js";
