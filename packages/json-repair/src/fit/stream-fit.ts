import { limitsOf } from "../options.js";
import {
  type Chunks,
  followChunks,
  type JsonStream,
  type JsonUpdate,
  openStream,
  type SnapshotOption,
} from "../stream/json-stream.js";
import type { FitCode } from "./codes.js";
import { type FitOptions, fitJson } from "./fit-json.js";
import { createFitPreview } from "./fit-preview.js";
import { createFitter } from "./fitter.js";
import { type FitSchema, type OutputOf, prepare } from "./schema/prepare.js";

/**
 * As `createJsonStream`, and `end()` is `fitJson` of the whole text. The values before it have the schema's keys and
 * types, but its validator has not seen them.
 */
export function createFitStream<S extends FitSchema>(
  schema: S,
  options: FitOptions & SnapshotOption = {},
): JsonStream<OutputOf<S>, FitCode> {
  const fitter = createFitter({ limits: limitsOf(options), units: options.units }, new Map(), true);
  const fitted = createFitPreview(prepare(schema).shape, fitter);
  return openStream<OutputOf<S>, FitCode>(options, (text) => fitJson(text, schema, options), fitted);
}

/** As `streamJson`, for `createFitStream`. */
export function streamFit<S extends FitSchema>(
  chunks: Chunks,
  schema: S,
  options: FitOptions & SnapshotOption = {},
): AsyncGenerator<JsonUpdate<OutputOf<S>, FitCode>, void> {
  return followChunks(chunks, options, () => createFitStream(schema, options));
}
