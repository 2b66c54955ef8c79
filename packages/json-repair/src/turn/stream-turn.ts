import { type TextChunk, textOfChunk } from "../stream/chunk.js";
import type { Chunks, SnapshotOption } from "../stream/json-stream.js";
import type { TurnEvent } from "./events.js";
import type { Tools } from "./toolbox.js";
import { type TurnOptions, TurnReading } from "./turn-reading.js";

export interface TurnStream<T extends Tools | undefined = undefined> {
  /** The events that this chunk settles. */
  push(chunk: TextChunk): TurnEvent<T>[];
  /** The events that are left. The last is `end`. */
  end(): TurnEvent<T>[];
}

/** What the middleware needs. */
export interface Restrictions {
  readonly readsCalls?: boolean;
  readonly wantsOnlySureCalls?: boolean;
}

export function openTurnStream<T extends Tools | undefined>(
  options: TurnOptions<T> & SnapshotOption,
  { readsCalls, wantsOnlySureCalls }: Restrictions = {},
): [TurnStream<T>, TurnReading] {
  const events: TurnEvent[] = [];
  const reading = new TurnReading(options, { events, snapshots: options.snapshots, wantsOnlySureCalls }, readsCalls);
  let hasEnded = false;
  function add(text: string, isLast: boolean): TurnEvent<T>[] {
    if (hasEnded) throw new Error("This turn has ended. Create a stream for each turn.");
    hasEnded = isLast;
    if (text || isLast) reading.add(text, isLast);
    if (isLast) events.push({ type: "end", result: reading.result() });
    return events.splice(0) as TurnEvent<T>[];
  }
  return [{ push: (chunk) => add(textOfChunk(chunk), false), end: () => add("", true) }, reading];
}

/** Follows a turn as it arrives. But for `snapshots`, the work is linear in its length, however it is cut into chunks. */
export function createTurnStream<T extends Tools | undefined = undefined>(
  options: TurnOptions<T> & SnapshotOption = {},
): TurnStream<T> {
  return openTurnStream(options)[0];
}

/**
 * `createTurnStream` for an SDK's stream of text. The last event has the result that `readTurn` gives for the whole.
 *
 * @example
 * for await (const event of streamTurn(chunks, { tools })) if (event.type === "text") show(event.text);
 */
export async function* streamTurn<T extends Tools | undefined = undefined>(
  chunks: Chunks,
  options: TurnOptions<T> & SnapshotOption = {},
): AsyncGenerator<TurnEvent<T>, void> {
  const [stream, reading] = openTurnStream(options);
  for await (const chunk of chunks) {
    for (const event of stream.push(chunk)) yield event;
    if (reading.isTooLarge) break;
  }
  yield* stream.end();
}
