import type { RefusalCode, RepairCode } from "../codes.js";
import type { Limits } from "../options.js";
import {
  APOSTROPHE,
  ASTERISK,
  AT_SIGN,
  BACKSLASH,
  BACKTICK,
  CLOSE_PAREN,
  DOLLAR,
  DOT,
  DOUBLE_QUOTE,
  ELLIPSIS,
  EQUALS,
  HASH,
  isDigit,
  LINE_FEED,
  MINUS,
  NO_CHARACTER,
  OPEN_PAREN,
  SLASH,
  SPACE,
  TILDE,
} from "./ascii.js";
import type { Budget } from "./budget.js";
import { closes, isOpener, isSpace, isWordy, type Kind, kindOf } from "./characters.js";
import { RepairLog } from "./repair-log.js";

/** Readers return the offset that they reached, or one of these. */
export const NEED_MORE = -1;
export const STUCK = -2;
/** A fence or a new paragraph ends the JSON, though the text goes on. */
export const STOP = -3;

/**
 * What `keyAt` sees. `cut`: the text ends before it can be told. `loose`: `"a" 1` or `a = 1`. `bare`: `a:`.
 * `quoted`: `"a":`, the surest.
 */
export type KeySign = "none" | "cut" | "loose" | "bare" | "quoted";

/** How far a decision may look ahead. It keeps the work linear, and a stream from waiting long. */
export const WINDOW = 256;
export const FENCE_LENGTH = 3;
const LITERAL = /(?:true|false|null|True|False|None|NaN|undefined)\b|[-+.]\.?\d/y;

/** `**"a"**:`, `**a**:` and `**a:**`. The groups are the quote, if any, and the key. */
export const BOLD_KEY = /\*\*(["']?)([^*"'\n:]{1,100})\1(?:\*\* ?:|: ?\*\*)/y;

export interface ReadOptions {
  readonly limits: Limits;
  /** More text may follow. */
  readonly streaming?: boolean;
  /** The writer stopped by itself, so text that ends early lacks its last signs and is not cut off. */
  readonly finished?: boolean;
  /** The value is in a fenced block, which a fence ends. */
  readonly fenced?: boolean;
  /** In an object, bare words go on past a comma that no key follows. A schema must then bear that out. */
  readonly commasInWords?: boolean;
  /** Is told how each number in a container was spelled. */
  readonly onNumber?: (container: object, key: string | number, spelling: string) => void;
  /** Builds the JSON text beside the value. */
  readonly withText?: boolean;
}

export interface Problem {
  readonly code: RefusalCode;
  readonly at: number;
  readonly reason: string;
  /** How far the text had been read. */
  readonly reached: number;
}

/** The text being read, and ways to look ahead in it. */
export class Source {
  readonly repairs: RepairLog;
  problem: Problem | undefined;
  /** Whether a key without quotes has been read. Then a word and a colon are more likely another. */
  bareKeys = false;
  /** Whether a key in bold has been read. Until then, `**Note:**` is as likely a label in some text. */
  boldKeys = false;
  /** Whether the current look ahead reached the end of the text, so that more text could change its answer. */
  starved = false;
  /** Whether the last `skipBlank` passed a line break. */
  crossedLine = false;
  /** Where the colon ends, of the last key that `keyAt` found `quoted`. */
  pastColon = 0;
  private limit = 0;

  /** False while more text may follow. */
  readonly final: boolean;

  constructor(
    public text: string,
    readonly options: ReadOptions,
    public budget: Budget,
  ) {
    this.final = !options.streaming;
    this.repairs = new RepairLog(options.streaming ? 0 : options.limits.maxDiagnostics);
  }

  note(code: RepairCode, at: number): void {
    this.repairs.add(code, at);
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
    this.budget.payForLook();
    if (i < this.limit) return this.text.charCodeAt(i);
    if (i >= this.text.length) this.starved = true;
    return NO_CHARACTER;
  }

  kindAt(i: number): Kind {
    return kindOf(this.at(i));
  }

  /** Passes spaces and comments. */
  skipBlank(from: number): number {
    this.crossedLine = false;
    for (let i = from; ; i++) {
      const code = this.at(i);
      if (code === LINE_FEED) this.crossedLine = true;
      else if (code === SLASH || code === HASH) {
        const end = this.commentEnd(i);
        if (end === i) return i;
        i = end - 1;
      } else if (!isSpace(kindOf(code))) return i;
    }
  }

  /** Right after a quote, `"#fff"` and `"//host"` are text, not comments. */
  private commentEnd(from: number): number {
    const touchesQuote = kindOf(this.text.charCodeAt(from - 1)) === "quote";
    const second = this.at(from + 1);
    const hash = this.at(from) === HASH;
    if (hash ? touchesQuote && second !== SPACE : second !== SLASH && second !== ASTERISK) return from;
    const block = !hash && second === ASTERISK;
    for (let i = from + (hash ? 1 : 2); ; i++) {
      const code = this.at(i);
      if (code === NO_CHARACTER || (code === LINE_FEED && !block)) return i;
      if (block && code === ASTERISK && this.at(i + 1) === SLASH) return i + 2;
      if (touchesQuote && code === DOUBLE_QUOTE) return from;
    }
  }

  fenceAt(i: number): boolean {
    const code = this.at(i);
    return (code === BACKTICK || code === TILDE) && this.at(i + 1) === code && this.at(i + 2) === code;
  }

  ellipsisAt(i: number): boolean {
    const code = this.at(i);
    return code === ELLIPSIS || (code === DOT && this.at(i + 1) === DOT && this.at(i + 2) === DOT);
  }

  /** Past a remark such as ` (roughly)` that ends a member, or undefined. In an array, one with a comma is a tuple. */
  pastRemark(at: number, inObject: boolean): number | undefined {
    if (this.at(at) !== OPEN_PAREN || this.text.charCodeAt(at - 1) !== SPACE) return undefined;
    let end = at + 1;
    const isText = (kind: Kind): boolean =>
      kind === "other" || kind === "colon" || isSpace(kind) || (inObject && kind === "comma");
    while (this.at(end) !== LINE_FEED && (isText(this.kindAt(end)) || this.at(end) === APOSTROPHE)) end++;
    if (this.at(end) !== CLOSE_PAREN || !/\p{L}|\?|^\(\d{4}$/u.test(this.text.slice(at, end))) return undefined;
    const next = this.kindAt(this.skipBlank(end + 1));
    return this.crossedLine || next === "comma" || next === "end" || next === "}" || next === "]" ? end + 1 : undefined;
  }

  /** Whether a string, container, number or literal starts here. A bare word does not count. */
  valueAt(i: number): boolean {
    const code = this.at(i);
    const kind = kindOf(code);
    if (kind !== "other") return kind === "quote" || isOpener(kind);
    if (isDigit(code)) return true;
    LITERAL.lastIndex = i;
    if (LITERAL.test(this.text)) return true;
    // It may be the first letters of a literal.
    if (/^[-a-zA-Z]{1,8}$/.test(this.text.slice(i, i + 9))) this.starved = true;
    return false;
  }

  keyAt(from: number): KeySign {
    const first = this.at(from);
    if (first === ASTERISK) {
      BOLD_KEY.lastIndex = from;
      const bold = BOLD_KEY.exec(this.text);
      if (bold) {
        this.pastColon = BOLD_KEY.lastIndex;
        return bold[1] || this.boldKeys ? "quoted" : "bare";
      }
    }
    const quoted = kindOf(first) === "quote";
    let plain = true;
    let i = from;
    if (quoted) {
      for (let code = this.at(++i); !closes(first, code); code = this.at(++i)) {
        if (code === NO_CHARACTER) return "cut";
        if (code === LINE_FEED) return "none";
        if (code === BACKSLASH) i++;
        plain &&= isWordy(code);
      }
      i++;
    } else {
      while (this.inBareKey(this.at(i), i > from)) i++;
      if (i === from) return first === NO_CHARACTER ? "cut" : "none";
      if (this.at(i) === DOUBLE_QUOTE) i++;
    }
    const keyEnd = i;
    while (isSpace(this.kindAt(i))) i++;
    const next = this.kindAt(i);
    if (next === "end") return "cut";
    if (next !== "colon") return quoted && plain && i > keyEnd && this.valueAt(i) ? "loose" : "none";
    if (this.at(i) === EQUALS) return "loose";
    this.pastColon = i + 1;
    if (quoted) return "quoted";
    return this.at(i + 1) === SLASH && this.at(i + 2) === SLASH && this.at(i + 3) !== SPACE ? "none" : "bare";
  }

  /** Whether a key with its colon starts here. */
  keyAndColonAt(from: number): boolean {
    const key = this.keyAt(from);
    return key === "bare" || key === "quoted";
  }

  private inBareKey(code: number, inside: boolean): boolean {
    return (
      isWordy(code) ||
      code === DOLLAR ||
      code === AT_SIGN ||
      (inside && (code === MINUS || code === BACKSLASH || code === DOT || (code === SPACE && this.bareKeys)))
    );
  }
}
