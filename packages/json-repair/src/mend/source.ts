import type { RefusalCode, RepairCode } from "../codes.js";
import { COLON, closes, END, isDigit, isOpener, isSpace, isWordy, kindOf, OTHER, QUOTE } from "./characters.js";

/** Readers return the offset that they reached, or one of these. */
export const NEED_MORE = -1;
export const STUCK = -2;

/** What `keyAt` sees, from the least to the most certain. */
export const NO_KEY = 0;
export const CUT_KEY = 1;
export const LOOSE_KEY = 2;
export const BARE_KEY = 3;
export const QUOTED_KEY = 4;

/** How far a decision may look ahead. It keeps the work linear, and a stream from waiting long. */
const WINDOW = 256;
const LITERAL = /(?:true|false|null|True|False|None|NaN|undefined)\b|[-+.]\.?\d/y;

export interface Note {
  readonly code: RepairCode;
  readonly at: number;
}

export interface Problem {
  readonly code: RefusalCode;
  readonly at: number;
  readonly reason: string;
  /** How far the text had been read. */
  readonly reached: number;
}

interface Tally {
  readonly code: RepairCode;
  count: number;
}

/** The text being read, the repairs noted on it, and ways to look ahead in it. */
export class Source {
  readonly notes: Note[] = [];
  problem: Problem | undefined;
  /** Whether a key without quotes has been read. Then a word and a colon are more likely another. */
  bareKeys = false;
  /** Whether the current look ahead reached the end of the text, so that more text could change its answer. */
  starved = false;
  /** Whether the last `skipBlank` passed a line break. */
  crossedLine = false;
  /** Characters read beyond the single pass. */
  extraWork = 0;
  private limit = 0;
  private readonly tallies = new Map<RepairCode, Tally>();
  /** A text tends to repeat its fault, and this saves looking it up. */
  private lastTally: Tally | undefined;

  constructor(
    public text: string,
    /** False while more text may follow. */
    readonly final: boolean,
    private readonly maxNotes: number,
  ) {}

  note(code: RepairCode, at: number): void {
    let tally = this.lastTally;
    if (tally?.code !== code) {
      tally = this.tallies.get(code);
      if (!tally) {
        tally = { code, count: 0 };
        this.tallies.set(code, tally);
      }
      this.lastTally = tally;
    }
    if (tally.count++ < this.maxNotes) this.notes.push({ code, at });
  }

  /** How often each repair was made, with those past `maxNotes`. */
  counts(): Map<RepairCode, number> {
    const counts = new Map<RepairCode, number>();
    for (const { code, count } of this.tallies.values()) counts.set(code, count);
    return counts;
  }

  stuck(code: RefusalCode, at: number, reason: string, reached: number = Math.max(at, this.limit)): number {
    this.problem = { code, at, reason, reached };
    return STUCK;
  }

  /** Starts a look ahead. */
  look(from: number): void {
    this.limit = Math.min(this.text.length, from + WINDOW);
    this.starved = false;
  }

  /** Whether the answer of the current look ahead must wait for more text. */
  mustWait(): boolean {
    return this.starved && !this.final;
  }

  at(i: number): number {
    if (i < this.limit) return this.text.charCodeAt(i);
    if (i >= this.text.length) this.starved = true;
    return -1;
  }

  kindAt(i: number): number {
    return kindOf(this.at(i));
  }

  /** Passes spaces and comments. */
  skipBlank(from: number): number {
    this.crossedLine = false;
    for (let i = from; ; i++) {
      const code = this.at(i);
      if (code === 10) this.crossedLine = true;
      else if (code === 47 || code === 35) {
        const end = this.commentEnd(i);
        if (end === i) return i;
        i = end - 1;
      } else if (!isSpace(kindOf(code))) return i;
    }
  }

  /** Right after a quote, `"#fff"` and `"//host"` are text, not comments. */
  private commentEnd(from: number): number {
    const touchesQuote = kindOf(this.text.charCodeAt(from - 1)) === QUOTE;
    const second = this.at(from + 1);
    const hash = this.at(from) === 35;
    if (hash ? touchesQuote && second !== 32 : second !== 47 && second !== 42) return from;
    const block = !hash && second === 42;
    for (let i = from + (hash ? 1 : 2); ; i++) {
      const code = this.at(i);
      if (code < 0 || (code === 10 && !block)) return i;
      if (block && code === 42 && this.at(i + 1) === 47) return i + 2;
      if (touchesQuote && code === 34) return from;
    }
  }

  fenceAt(i: number): boolean {
    const code = this.at(i);
    return (code === 96 || code === 126) && this.at(i + 1) === code && this.at(i + 2) === code;
  }

  ellipsisAt(i: number): boolean {
    const code = this.at(i);
    return code === 0x2026 || (code === 46 && this.at(i + 1) === 46 && this.at(i + 2) === 46);
  }

  /** Whether a string, container, number or literal starts here. A bare word does not count. */
  valueAt(i: number): boolean {
    const code = this.at(i);
    const kind = kindOf(code);
    if (kind !== OTHER) return kind === QUOTE || isOpener(kind);
    if (isDigit(code)) return true;
    LITERAL.lastIndex = i;
    if (LITERAL.test(this.text)) return true;
    // It may be the first letters of a literal.
    if (/^[-a-zA-Z]{1,8}$/.test(this.text.slice(i, i + 9))) this.starved = true;
    return false;
  }

  keyAt(from: number): number {
    const first = this.at(from);
    const quoted = kindOf(first) === QUOTE;
    let plain = true;
    let i = from;
    if (quoted) {
      for (let code = this.at(++i); !closes(first, code); code = this.at(++i)) {
        if (code < 0) return CUT_KEY;
        if (code === 10) return NO_KEY;
        if (code === 92) i++;
        plain &&= isWordy(code);
      }
      i++;
    } else {
      while (this.inBareKey(this.at(i), i > from)) i++;
      if (i === from) return first < 0 ? CUT_KEY : NO_KEY;
      if (this.at(i) === 34) i++;
    }
    const keyEnd = i;
    while (isSpace(this.kindAt(i))) i++;
    const next = this.kindAt(i);
    if (next === END) return CUT_KEY;
    if (next !== COLON) return quoted && plain && i > keyEnd && this.valueAt(i) ? LOOSE_KEY : NO_KEY;
    if (this.at(i) === 61) return LOOSE_KEY;
    if (quoted) return QUOTED_KEY;
    return this.at(i + 1) === 47 && this.at(i + 2) === 47 && this.at(i + 3) !== 32 ? NO_KEY : BARE_KEY;
  }

  private inBareKey(code: number, inside: boolean): boolean {
    return (
      isWordy(code) ||
      code === 36 ||
      code === 64 ||
      (inside && (code === 45 || code === 46 || (code === 32 && this.bareKeys)))
    );
  }
}
