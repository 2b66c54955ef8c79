import type { RepairCode } from "../codes.js";
import type { Limits } from "../options.js";
import { Budget } from "./budget.js";
import { Builder } from "./builder.js";
import { KeyReader } from "./read-key.js";
import { StringReader } from "./read-string.js";
import { WordReader } from "./read-word.js";
import { type ReadOptions, Source } from "./source.js";

/** What has just been read. A `string` is not yet a `value`, since a `+` may follow it. */
export type State =
  | "opener"
  | "separator"
  | "key"
  | "key-and-colon"
  | "value"
  | "part-of-string"
  | "string"
  | "string-and-plus"
  | "ellipsis";

/** Where the text ended. */
export interface Cut {
  /** The containers that were open, the innermost last. */
  readonly open: readonly object[];
  /** What the last value in the innermost was, if it may lack its end, and its key there. */
  readonly within: "string" | "word" | undefined;
  readonly key: string;
}

const LOOK_BACK = 4;
const ROW_GAP = 20;

export function startsMember(state: State): boolean {
  return state === "opener" || state === "separator";
}

export function awaitsValueOfKey(state: State): boolean {
  return state === "key" || state === "key-and-colon";
}

/** All that is known while one value is read. The parser's rules are functions of it. */
export class Reading {
  readonly source: Source;
  readonly builder: Builder;
  readonly strings: StringReader;
  readonly keys: KeyReader;
  readonly words: WordReader;
  readonly limits: Limits;
  state: State = "opener";
  /** Whether a key in quotes was read with its colon: the surest sign that the text is meant as JSON. */
  sawQuotedKey = false;
  keyWasQuoted = false;
  /** Where the last comma is, or -1 when it was inside a string that lacked its closing quote. */
  commaAt = -1;
  /** The string so far, when strings are joined by `+`. */
  joined = "";
  /** The depths of objects that were opened with two braces. */
  readonly doubled: number[] = [];
  guessedArrayEnd = false;
  /** The depth of an array that was opened with a brace, or 0. */
  setDepth = 0;
  /** Set when the text ends before the value does. */
  cut: Cut | undefined;
  /** Whether the value comes after another and a comma. */
  readonly followsComma: boolean;

  constructor(
    text: string,
    /** Where reading stands, and in the end where the value ends. */
    public position: number,
    options: ReadOptions,
    budget: Budget = new Budget(text.length - position),
  ) {
    this.followsComma = /[\]}]\s*,\s*$/.test(text.slice(Math.max(0, position - ROW_GAP), position));
    this.limits = options.limits;
    this.source = new Source(text, options, budget);
    this.builder = new Builder(this.source);
    this.strings = new StringReader(this.source, this.builder.expected);
    this.keys = new KeyReader(this.source);
    this.words = new WordReader(this.source);
  }

  /** Drops what has been read, but for a little to look back on, and adds a chunk. */
  append(chunk: string): void {
    const dropped = Math.max(0, this.position - LOOK_BACK);
    this.source.text = this.source.text.slice(dropped) + chunk;
    this.position -= dropped;
    this.source.budget = new Budget(this.source.text.length);
  }

  /** Notes a repair, and gives the offset to go on from. */
  repair(repair: RepairCode, at: number, next: number): number {
    this.source.note(repair, at);
    return next;
  }

  missingValue(): number {
    return this.source.stuck(
      "missing-value",
      this.builder.keyAt,
      "This key has no value. Give it one, or leave it out.",
    );
  }
}
