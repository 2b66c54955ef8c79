// The tokens of C and C++ as written, before any preprocessing. Comments and `#if 0` blocks are passed over.
import {
  APOSTROPHE,
  BACKSLASH,
  CARRIAGE_RETURN,
  CLOSE_ANGLE,
  COLON,
  DIGIT_NINE,
  DIGIT_ZERO,
  DOUBLE_QUOTE,
  HASH,
  LETTER_R,
  LINE_FEED,
  MINUS,
  OPEN_BRACE,
  SLASH,
  SPACE,
  STAR,
  TAB,
  TILDE,
} from "./signs.js";

// A sign's kind is its character code. These are the other kinds.
export const END = 0;
export const WORD = 1;
export const LITERAL = 2;
export const SCOPE = 3;
export const ARROW = 4;
export const IF = 5;
export const ELSE = 6;
export const ENDIF = 7;

const IN_WORD = new Uint8Array(0x10000).fill(1, 0xa1).fill(0, 0x3000, 0x3001).fill(0, 0xfeff, 0xff00);
for (let code = 0; code < 128; code++) IN_WORD[code] = Number(/[\w$]/.test(String.fromCharCode(code)));
/** All that matters inside a block: braces, and whatever can hide one. */
const IN_BLOCK = /[{}"'/#]/g;
const IN_DIRECTIVE = /[\n"'/]/g;
const DIRECTIVE = /#[ \t]*(\w*)/y;
const MACRO_NAME = /[ \t]*(\w*)/y;
const DEFINED = /\bdefined(?:\((\w+)\)|(\w+))/g;
const NEVER = /^(?:\(?0\)?|false)(?:$|&&[^|]*$)/;
const RAW_STRING = /(?<=(?:^|\W)(?:u8|[uUL])?R)"([^\s()\\]{0,16})\(/y;
const IN_NUMBER = /(?:^|[^\w.'])\.?\d[\w.']*$/;
/** How far back the start of a number with `'` in it is looked for, and how much of a condition is read. */
const LONGEST_NUMBER = 80;
const LONGEST_CONDITION = 200;

export class Lexer {
  start = 0;
  end = 0;
  /** Of an IF or ELSE token: the condition without spaces, `#ifndef X` as `!X`. Empty for `#else`. */
  condition = "";
  /** The start of a comment or raw string that never ends, or -1. */
  unclosedAt = -1;
  /** Told of each `#define` and `#undef`. */
  onDefine: ((macro: string, at: number) => void) | undefined;

  constructor(
    readonly source: string,
    private readonly cpp: boolean,
  ) {}

  text(): string {
    return this.source.slice(this.start, this.end);
  }

  next(): number {
    const { source } = this;
    for (let i = this.end; i < source.length; ) {
      const code = source.charCodeAt(i);
      this.start = i;
      if (IN_WORD[code]) {
        while (++i < source.length && IN_WORD[source.charCodeAt(i)]);
        this.end = i;
        return code >= DIGIT_ZERO && code <= DIGIT_NINE ? LITERAL : WORD;
      }
      if (code <= SPACE || code === BACKSLASH || code > TILDE) i++;
      else if (code === DOUBLE_QUOTE || code === APOSTROPHE) {
        this.end = this.pastLiteral(i);
        return LITERAL;
      } else if (code === HASH) {
        const kind = this.directive(i);
        if (kind !== END) return kind;
        i = this.end;
      } else if (code === SLASH && this.isComment(i)) i = this.pastComment(i);
      else {
        const following = source.charCodeAt(i + 1);
        const pair =
          code === COLON && following === COLON ? SCOPE : code === MINUS && following === CLOSE_ANGLE ? ARROW : 0;
        this.end = i + (pair ? 2 : 1);
        return pair || code;
      }
    }
    this.start = this.end = source.length;
    return END;
  }

  /** As `next`, but gives only braces and conditionals. It is several times faster. */
  nextInBlock(): number {
    const { source } = this;
    for (IN_BLOCK.lastIndex = this.end; IN_BLOCK.test(source); IN_BLOCK.lastIndex = this.end) {
      const i = IN_BLOCK.lastIndex - 1;
      const code = source.charCodeAt(i);
      this.start = i;
      this.end = i + 1;
      if (code >= OPEN_BRACE) return code;
      if (code === HASH) {
        const kind = this.directive(i);
        if (kind !== END) return kind;
      } else if (code !== SLASH) this.end = this.pastLiteral(i);
      else if (this.isComment(i)) this.end = this.pastComment(i);
    }
    this.start = this.end = source.length;
    return END;
  }

  private isComment(at: number): boolean {
    const following = this.source.charCodeAt(at + 1);
    return following === STAR || following === SLASH;
  }

  private pastComment(at: number): number {
    const { source } = this;
    if (source.charCodeAt(at + 1) === STAR) return this.past("*/", at, at + 2);
    let end = source.indexOf("\n", at);
    while (end >= 0 && this.isContinued(end)) end = source.indexOf("\n", end + 1);
    return end < 0 ? source.length : end;
  }

  private past(closer: string, openedAt: number, from: number): number {
    const end = this.source.indexOf(closer, from);
    if (end < 0) this.unclosedAt = openedAt;
    return end < 0 ? this.source.length : end + closer.length;
  }

  /** Compilers allow spaces between the backslash and the line break. */
  private isContinued(lineBreak: number): boolean {
    let i = lineBreak - 1;
    for (let code = this.source.charCodeAt(i); code === CARRIAGE_RETURN || code === SPACE || code === TAB; )
      code = this.source.charCodeAt(--i);
    return this.source.charCodeAt(i) === BACKSLASH;
  }

  /** A literal that is not closed ends with its line. */
  private pastLiteral(at: number): number {
    const { source } = this;
    const quote = source.charCodeAt(at);
    const before = source.charCodeAt(at - 1);
    if (quote === APOSTROPHE && IN_WORD[before] && IN_NUMBER.test(source.slice(Math.max(0, at - LONGEST_NUMBER), at)))
      return at + 1;
    if (this.cpp && before === LETTER_R) {
      RAW_STRING.lastIndex = at;
      const raw = RAW_STRING.exec(source);
      if (raw) return this.past(`)${raw[1]}"`, at, RAW_STRING.lastIndex);
    }
    for (let i = at + 1; i < source.length; i++) {
      const code = source.charCodeAt(i);
      if (code === quote) return i + 1;
      if (code === LINE_FEED) return i;
      if (code === BACKSLASH) i += source.charCodeAt(i + 1) === CARRIAGE_RETURN ? 2 : 1;
    }
    return source.length;
  }

  /** Reads a directive and gives its kind, or END for one that is no conditional. */
  private directive(at: number): number {
    let kind = this.directiveLine(at);
    if (kind === END || kind === ENDIF || !NEVER.test(this.condition)) return kind;
    // The branch is dead. What follows it stands in its place.
    const opening = kind === IF;
    for (let depth = 0; this.end < this.source.length; ) {
      const from = this.pastLine(this.end + 1, true);
      kind = this.source.charCodeAt(from) === HASH ? this.directiveLine(from) : END;
      if (this.end < from) this.end = from;
      if (kind === IF) depth++;
      else if (kind === ENDIF && depth-- === 0) return opening ? END : ENDIF;
      else if (kind === ELSE && depth === 0 && !NEVER.test(this.condition)) return opening ? IF : ELSE;
    }
    return END;
  }

  private directiveLine(at: number): number {
    DIRECTIVE.lastIndex = at;
    const name = DIRECTIVE.exec(this.source)?.[1] ?? "";
    const from = DIRECTIVE.lastIndex;
    this.end = this.pastLine(from, false);
    if (name === "endif") return ENDIF;
    if (this.onDefine && (name === "define" || name === "undef")) {
      MACRO_NAME.lastIndex = from;
      this.onDefine(MACRO_NAME.exec(this.source)?.[1] ?? "", at);
    }
    if (!/^(?:(?:el)?if(?:n?def)?|else)$/.test(name)) return END;
    const written = this.source
      .slice(from, Math.min(this.end, from + LONGEST_CONDITION))
      .replace(/\/[/*].*|[\s\\]/gs, "");
    this.condition = (name.endsWith("ndef") ? "!" : "") + withoutDefined(written);
    return name.startsWith("if") ? IF : ELSE;
  }

  /** The end of a line that backslashes and comments may continue. With `toHash`, a `#` that starts it comes first. */
  private pastLine(from: number, toHash: boolean): number {
    const { source } = this;
    if (toHash) {
      let first = from;
      while (source[first] === " " || source[first] === "\t") first++;
      if (source[first] === "#") return first;
    }
    for (IN_DIRECTIVE.lastIndex = from; IN_DIRECTIVE.test(source); ) {
      const i = IN_DIRECTIVE.lastIndex - 1;
      const code = source.charCodeAt(i);
      if (code === LINE_FEED && !this.isContinued(i)) return i;
      if (code === DOUBLE_QUOTE || code === APOSTROPHE) IN_DIRECTIVE.lastIndex = this.pastLiteral(i);
      else if (code === SLASH && this.isComment(i)) IN_DIRECTIVE.lastIndex = this.pastComment(i);
    }
    return source.length;
  }
}

/** `defined(X)` is read as `X`, unless the condition tells them apart, as `defined(X) && !X` does. */
function withoutDefined(condition: string): string {
  if (!condition.includes("defined")) return condition;
  const values: readonly string[] = condition.replace(DEFINED, "").match(/\w+/g) ?? [];
  return condition.replace(DEFINED, (_, bracketed: string | undefined, bare: string) => {
    const macro = bracketed ?? bare;
    return values.includes(macro) ? `defined(${macro})` : macro;
  });
}
