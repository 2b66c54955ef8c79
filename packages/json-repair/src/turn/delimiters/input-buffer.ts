// A reply while it arrives. Its readers are generators: where the text so far cannot decide, one yields the offset that
// it waits at, and goes on when there is more. No decision rests on where a chunk ended, so all chunkings read alike.

import { endOfRun, LOOK_BACK, type Window } from "./delimiter.js";
import type { DelimiterSet, Found } from "./delimiter-set.js";

export type Wait<T> = Generator<number, T, void>;

/**
 * Only the end of the reply is kept as one string, since adding to a long one and then searching it copies all of it.
 */
export class InputBuffer implements Window {
  text = "";
  start = 0;
  isComplete = false;
  /** What came before `text`. */
  private readonly past: string[] = [];

  constructor(readonly toolNames: readonly string[]) {}

  static of(text: string, toolNames: readonly string[] = []): InputBuffer {
    return Object.assign(new InputBuffer(toolNames), { text, isComplete: true });
  }

  get length(): number {
    return this.start + this.text.length;
  }

  append(chunk: string, waitsAt: number): void {
    const dropped = waitsAt - LOOK_BACK - this.start;
    if (dropped > KEPT_LENGTH) {
      this.past.push(this.text.slice(0, dropped));
      this.text = this.text.slice(dropped);
      this.start += dropped;
    }
    this.text += chunk;
  }

  /** Makes `text` start early enough to read at this offset. */
  reach(offset: number): void {
    const wanted = Math.max(0, offset - LOOK_BACK);
    if (wanted >= this.start) return;
    const pieces = [this.text];
    while (this.start > wanted) {
      const piece = this.past.pop() as string;
      const left = Math.max(0, piece.length - (this.start - wanted));
      if (left > 0) this.past.push(piece.slice(0, left));
      pieces.push(piece.slice(left));
      this.start -= piece.length - left;
    }
    this.text = pieces.reverse().join("");
  }

  slice(from: number, to: number): string {
    this.reach(from);
    return this.text.slice(Math.max(0, from) - this.start, to - this.start);
  }

  /** The next `count` characters, or fewer where the reply ends. */
  *peek(from: number, count: number): Wait<string> {
    while (this.length < from + count && !this.isComplete) yield from;
    return this.slice(from, from + count);
  }

  *whole(): Wait<string> {
    while (!this.isComplete) yield this.length;
    return this.slice(0, this.length);
  }

  /** Past the characters that a sticky pattern such as `SPACE` takes. */
  *pastRun(run: RegExp, from: number): Wait<number> {
    for (let at = from; ; yield at) {
      this.reach(at);
      at = this.start + endOfRun(run, this.text, at - this.start);
      if (at < this.length || this.isComplete) return at;
    }
  }

  pastSpace(from: number): Wait<number> {
    return this.pastRun(SPACE, from);
  }

  /** The delimiter just there. */
  *match<Meaning>(delimiters: DelimiterSet<Meaning>, at: number): Wait<Found<Meaning> | undefined> {
    for (; ; yield at) {
      this.reach(at);
      const found = delimiters.at(this, at);
      if (!found?.isPartial || this.isComplete) return found;
    }
  }

  /** The delimiter there, after any white space. */
  *next<Meaning>(delimiters: DelimiterSet<Meaning>, from: number): Wait<Found<Meaning> | undefined> {
    return yield* this.match(delimiters, yield* this.pastSpace(from));
  }

  /** The first delimiter from there on. Before each wait, `passed` is told how far the text holds none. */
  *find<Meaning>(
    delimiters: DelimiterSet<Meaning>,
    from: number,
    passed?: (to: number) => void,
  ): Wait<Found<Meaning> | undefined> {
    for (let at = from; ; yield at) {
      this.reach(at);
      const found = delimiters.from(this, at);
      if (this.isComplete || (found && !found.isPartial)) return found;
      at = found?.start ?? this.length;
      passed?.(at);
    }
  }
}

/** Text that has been read leaves the window in pieces of at least this length. */
const KEPT_LENGTH = 64;
const SPACE = /\s*/y;

/** Runs a reader on a complete reply, for which it never waits. */
export function finish<T>(reader: Wait<T>): T {
  return reader.next().value as T;
}
