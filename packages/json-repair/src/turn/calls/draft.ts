// What the readers of calls share.

import type { Growing } from "../../stream/json-stream.js";
import type { InputBuffer } from "../delimiters/input-buffer.js";
import type { Note } from "../notes.js";
import type { Call, Toolbox } from "../toolbox.js";
import type { JsonReader } from "./json-reader.js";

export interface Context {
  readonly input: InputBuffer;
  readonly toolbox: Toolbox;
  readonly json: JsonReader;
}

/** Calls that have been read, and are not yet taken: they may turn out to be examples. */
export interface Draft {
  calls: Call[];
  notes: Note[];
  /** Is told of a call that is still arriving, by its place in `calls`. Absent where nobody listens. */
  readonly preview?: (place: number, name: string, growing?: Growing) => void;
}

/** Is told of the arguments so far. */
export type Show = (growing: Growing) => void;

export interface Arguments {
  readonly value: unknown;
  readonly end: number;
  readonly notes: readonly Note[];
}
