// The JSON of calls. What is sound is read as soon as its brackets close. Where broken JSON ends cannot be told until
// the reply is complete, so from the first such value on, the reader waits for that and lets the repairing parser
// decide.

import { createLineIndex, type LineIndex } from "@kit/core";
import { REPAIRS } from "../../codes.js";
import { type Candidate, readCandidate } from "../../find/candidate.js";
import { describe } from "../../find/describe.js";
import { ValueReader } from "../../find/value-reader.js";
import { UNSAFE_TO_RUN } from "../../fit/tool-rules.js";
import { Budget } from "../../repair/budget.js";
import type { ReadOptions } from "../../repair/source.js";
import { refusedByStrict } from "../../strict.js";
import type { InputBuffer, Wait } from "../delimiters/input-buffer.js";
import { type Note, Refusal } from "../notes.js";
import { extentOf, IN_JSON } from "./brackets.js";

export interface Json {
  readonly value: unknown;
  readonly end: number;
  readonly notes: readonly Note[];
  /** It cannot be read, or may lack a part. */
  readonly refusal: Refusal | undefined;
  readonly isBroken: boolean;
}

interface Whole {
  readonly reply: string;
  readonly lines: LineIndex;
  readonly budget: Budget;
  readonly values: ValueReader;
}

export class JsonReader {
  private whole: Whole | undefined;
  private readonly lastFound = new Map<string, number>();

  constructor(
    private readonly input: InputBuffer,
    private readonly options: ReadOptions,
  ) {}

  /** The value at `start`. One that lacks only its last brackets is whole when one of `closers` follows it. */
  *read(start: number, closers: readonly string[] | "bare", passed?: (to: number) => void): Wait<Json> {
    const { input, options } = this;
    if (!this.whole) {
      const { end, isClosed } = yield* extentOf(input, start, IN_JSON, passed);
      const text = isClosed ? input.slice(start, end) : "";
      const read = isClosed ? readCandidate(text, 0, options) : undefined;
      if (read && isSound(read, text)) return this.jsonOf(read, text, start);
      const reply = yield* input.whole();
      const values = new ValueReader(reply, options);
      this.whole = { reply, values, lines: createLineIndex(reply), budget: new Budget(reply.length) };
    }
    const { reply, lines, values } = this.whole;
    const read = closers === "bare" ? values.read(start, false) : this.readUpTo(start, closers, this.whole);
    if (values.fatal) throw this.jsonOf(values.fatal, reply, 0, lines).refusal ?? new Refusal([], start);
    return this.jsonOf(read, reply, 0, lines);
  }

  /** `text` is what was read, and stands for the reply from `base` on. */
  jsonOf(read: Candidate, text: string, base: number, lines?: LineIndex): Json {
    const end = base + read.end;
    const isClean = !read.problem && read.counts.size === 0;
    const diagnostics = isClean ? [] : describe(read, text, lines ?? createLineIndex(text), this.options.limits);
    const refused = read.problem ? diagnostics : refusedByStrict(diagnostics, UNSAFE_TO_RUN);
    const notes = (refused ?? diagnostics).map((diagnostic) => ({ diagnostic, at: base }));
    const isBroken = read.problem !== undefined || read.isUnclosed;
    return { value: read.value, end, notes, isBroken, refusal: refused && new Refusal(notes, end) };
  }

  private readUpTo(start: number, closers: readonly string[], { reply, budget }: Whole): Candidate {
    const { options } = this;
    const closerAt = Math.min(...closers.map((closer) => this.find(reply, closer, start)));
    const inside =
      closerAt < reply.length
        ? readCandidate(reply.slice(0, closerAt), start, { ...options, finished: true }, budget)
        : undefined;
    if (inside && !inside.problem && !inside.counts.has("missing-quote")) return inside;
    // The closer may be a part of a string.
    const read = readCandidate(reply, start, options, budget);
    return inside && (read.problem || read.isUnclosed) ? inside : read;
  }

  /** As `indexOf`, for offsets that only grow. No stretch of the reply is searched twice. */
  private find(reply: string, closer: string, from: number): number {
    const last = this.lastFound.get(closer) ?? -1;
    const at = last >= from ? last : reply.indexOf(closer, from);
    this.lastFound.set(closer, at < 0 ? Number.POSITIVE_INFINITY : at);
    return at < 0 ? Number.POSITIVE_INFINITY : at;
  }
}

const ABOUT_VALUES: readonly string[] = ["suspect-escape", "unsafe-number", "duplicate-key", "raw-backslash"];

function isSound({ problem, isUnclosed, end, counts }: Candidate, text: string): boolean {
  const leavesNoDoubtOfEnd = (code: keyof typeof REPAIRS): boolean =>
    REPAIRS[code][0] === "info" || ABOUT_VALUES.includes(code);
  return !problem && !isUnclosed && end === text.length && [...counts.keys()].every(leavesNoDoubtOfEnd);
}
