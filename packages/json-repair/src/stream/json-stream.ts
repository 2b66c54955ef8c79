import { type ExtractOptions, extractJson } from "../extract-json.js";
import { searchOf } from "../find/find-candidates.js";
import { limitsOf, tooLarge } from "../options.js";
import type { Extraction } from "../pipeline.js";
import { Preview } from "./preview.js";

export interface JsonStream<T = unknown> {
  push(chunk: string): void;
  /**
   * The value so far, or undefined before one starts. It is the same object each time, updated in place.
   * It is for showing: no schema has checked it, and `end()` may choose or mend otherwise.
   */
  value(): unknown;
  /** What `extractJson` gives for the whole text. */
  end(): Extraction<T>;
}

/** Follows a reply as it arrives. The work is linear in its length, however it is cut into chunks. */
export function createJsonStream<T = unknown>(options: ExtractOptions<T> = {}): JsonStream<T> {
  const search = searchOf(options);
  const { limits } = search;
  const preview = new Preview(search);
  const chunks: string[] = [];
  let previewed = 0;
  let length = 0;
  return {
    push(chunk: string): void {
      if (typeof chunk !== "string") throw new TypeError(`push: a chunk must be a string, got ${typeof chunk}.`);
      length += chunk.length;
      if (chunk && length <= limits.maxLength) chunks.push(chunk);
    },
    value(): unknown {
      if (previewed < chunks.length) preview.add(chunks.slice(previewed).join(""));
      previewed = chunks.length;
      return preview.value;
    },
    end: (): Extraction<T> => (length > limits.maxLength ? tooLarge(limits) : extractJson(chunks.join(""), options)),
  };
}

export type JsonUpdate<T = unknown> =
  { readonly done: false; readonly value: unknown } | { readonly done: true; readonly result: Extraction<T> };

/**
 * `createJsonStream` for an SDK's stream of text: an update after each chunk once the value has started,
 * and a last one with the result.
 */
export async function* streamJson<T = unknown>(
  chunks: AsyncIterable<string> | Iterable<string>,
  options: ExtractOptions<T> = {},
): AsyncGenerator<JsonUpdate<T>, void> {
  const stream = createJsonStream(options);
  let room = limitsOf(options).maxLength;
  for await (const chunk of chunks) {
    stream.push(chunk);
    room -= chunk.length;
    if (room < 0) break;
    const value = stream.value();
    if (value !== undefined) yield { done: false, value };
  }
  yield { done: true, result: stream.end() };
}
