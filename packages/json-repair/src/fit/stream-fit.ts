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
import { type FitSchema, type OutputOf, prepare } from "./schema/prepare.js";

/** As `createJsonStream`, and `end()` is `fitJson` of the whole text. The values before it are not fitted. */
export function createFitStream<S extends FitSchema>(
  schema: S,
  options: FitOptions & SnapshotOption = {},
): JsonStream<OutputOf<S>, FitCode> {
  prepare(schema);
  return openStream<OutputOf<S>, FitCode>(options, (text) => fitJson(text, schema, options));
}

/** As `streamJson`, with `fitJson` for the result. */
export function streamFit<S extends FitSchema>(
  chunks: Chunks,
  schema: S,
  options: FitOptions & SnapshotOption = {},
): AsyncGenerator<JsonUpdate<OutputOf<S>, FitCode>, void> {
  return followChunks(chunks, options, () => createFitStream(schema, options));
}
