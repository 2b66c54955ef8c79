import type { JsonCode } from "../codes.js";
import { type ExtractOptions, extractJson } from "../extract-json.js";
import { searchOf } from "../find/find-candidates.js";
import { type LimitOptions, limitsOf, tooLarge } from "../options.js";
import type { Extraction } from "../pipeline.js";
import { type TextChunk, textOfChunk } from "./chunk.js";
import { Preview } from "./preview.js";
import { Snapshots } from "./snapshots.js";

/** A value that is still arriving: any key may be absent, and any string may lack its end. */
export type DeepPartial<T> = unknown extends T
  ? unknown
  : T extends string
    ? string
    : T extends readonly (infer Item)[]
      ? DeepPartial<Item>[]
      : T extends object
        ? { [Key in keyof T]?: DeepPartial<T[Key]> }
        : T;

export interface SnapshotOption {
  /** Each value is a new one, which shares its unchanged parts with the one before, as React wants. */
  readonly snapshots?: boolean;
}

export interface JsonStream<T = unknown, Code extends string = JsonCode> {
  push(chunk: TextChunk): void;
  /**
   * The value so far, or undefined before one starts. Without `snapshots` it is the same object each time, updated in
   * place. It is for showing: no schema has checked it, and `end()` may choose or repair otherwise.
   */
  value(): DeepPartial<T> | undefined;
  /** The result for the whole text. */
  end(): Extraction<T, Code>;
}

export type JsonUpdate<T = unknown, Code extends string = JsonCode> =
  | { readonly done: false; readonly value: DeepPartial<T> }
  | { readonly done: true; readonly result: Extraction<T, Code> };

/** A value, and those of its containers that may still change. */
export interface Growing {
  readonly value: unknown;
  readonly open: readonly object[];
}

export type Chunks = AsyncIterable<TextChunk> | Iterable<TextChunk>;

/** Follows a reply as it arrives. The work is linear in its length, however it is cut into chunks. */
export function createJsonStream<T = unknown>(options: ExtractOptions<T> & SnapshotOption = {}): JsonStream<T> {
  return openStream(options, (text) => extractJson(text, options));
}

/**
 * `createJsonStream` for an SDK's stream of text: an update after each chunk once the value has started,
 * and a last one with the result.
 */
export function streamJson<T = unknown>(
  chunks: Chunks,
  options: ExtractOptions<T> & SnapshotOption = {},
): AsyncGenerator<JsonUpdate<T>, void> {
  return followChunks(chunks, options, () => createJsonStream(options));
}

export function openStream<T, Code extends string>(
  options: Parameters<typeof searchOf>[0] & SnapshotOption,
  readWhole: (text: string) => Extraction<T, Code | JsonCode>,
  shown: (arriving: Growing, length: number) => Growing = (arriving) => arriving,
): JsonStream<T, Code | JsonCode> {
  const search = searchOf(options);
  const { limits } = search;
  const preview = new Preview(search);
  const snapshots = options.snapshots ? new Snapshots() : undefined;
  const chunks: string[] = [];
  let previewed = 0;
  let length = 0;
  return {
    push(chunk: TextChunk): void {
      const text = textOfChunk(chunk);
      length += text.length;
      if (text && length <= limits.maxLength) chunks.push(text);
    },
    value(): DeepPartial<T> | undefined {
      if (previewed < chunks.length) preview.add(chunks.slice(previewed).join(""));
      previewed = chunks.length;
      const { value, open } = shown({ value: preview.value, open: preview.openContainers }, length);
      return (snapshots ? snapshots.of(value, open) : value) as DeepPartial<T> | undefined;
    },
    end: () => (length > limits.maxLength ? tooLarge(limits) : readWhole(chunks.join(""))),
  };
}

export async function* followChunks<T, Code extends string>(
  chunks: Chunks,
  options: LimitOptions,
  open: () => JsonStream<T, Code>,
): AsyncGenerator<JsonUpdate<T, Code>, void> {
  const stream = open();
  let room = limitsOf(options).maxLength;
  for await (const chunk of chunks) {
    const text = textOfChunk(chunk);
    stream.push(text);
    room -= text.length;
    if (room < 0) break;
    const value = stream.value();
    if (value !== undefined) yield { done: false, value };
  }
  yield { done: true, result: stream.end() };
}
