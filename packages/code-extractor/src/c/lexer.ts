// The tokens of C and C++ as written, before any preprocessing. Comments and `#if 0` blocks are passed over.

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
        return code >= 48 && code <= 57 ? LITERAL : WORD;
      }
      if (code <= 32 || code === 92 || code > 126) i++;
      else if (code === 34 || code === 39) {
        this.end = this.pastLiteral(i);
        return LITERAL;
      } else if (code === 35) {
        const kind = this.directive(i);
        if (kind !== END) return kind;
        i = this.end;
      } else if (code === 47 && this.isComment(i)) i = this.pastComment(i);
      else {
        const following = source.charCodeAt(i + 1);
        const pair = code === 58 && following === 58 ? SCOPE : code === 45 && following === 62 ? ARROW : 0;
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
      if (code > 122) return code;
      if (code === 35) {
        const kind = this.directive(i);
        if (kind !== END) return kind;
      } else if (code !== 47) this.end = this.pastLiteral(i);
      else if (this.isComment(i)) this.end = this.pastComment(i);
    }
    this.start = this.end = source.length;
    return END;
  }

  private isComment(at: number): boolean {
    const following = this.source.charCodeAt(at + 1);
    return following === 42 || following === 47;
  }

  private pastComment(at: number): number {
    const { source } = this;
    if (source.charCodeAt(at + 1) === 42) return this.past("*/", at, at + 2);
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
    for (let code = this.source.charCodeAt(i); code === 13 || code === 32 || code === 9; )
      code = this.source.charCodeAt(--i);
    return this.source.charCodeAt(i) === 92;
  }

  /** A literal that is not closed ends with its line. */
  private pastLiteral(at: number): number {
    const { source } = this;
    const quote = source.charCodeAt(at);
    const before = source.charCodeAt(at - 1);
    if (quote === 39 && IN_WORD[before] && IN_NUMBER.test(source.slice(Math.max(0, at - 80), at))) return at + 1;
    if (this.cpp && before === 82) {
      RAW_STRING.lastIndex = at;
      const raw = RAW_STRING.exec(source);
      if (raw) return this.past(`)${raw[1]}"`, at, RAW_STRING.lastIndex);
    }
    for (let i = at + 1; i < source.length; i++) {
      const code = source.charCodeAt(i);
      if (code === quote) return i + 1;
      if (code === 10) return i;
      if (code === 92) i += source.charCodeAt(i + 1) === 13 ? 2 : 1;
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
      kind = this.source.charCodeAt(from) === 35 ? this.directiveLine(from) : END;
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
    const written = this.source.slice(from, Math.min(this.end, from + 200)).replace(/\/[/*].*|[\s\\]/gs, "");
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
      if (code === 10 && !this.isContinued(i)) return i;
      if (code === 34 || code === 39) IN_DIRECTIVE.lastIndex = this.pastLiteral(i);
      else if (code === 47 && this.isComment(i)) IN_DIRECTIVE.lastIndex = this.pastComment(i);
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
