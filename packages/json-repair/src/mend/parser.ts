// The single pass. It has no recursion, and it can stop at the end of a chunk and go on with the next.
import type { RepairCode } from "../codes.js";
import { type Limits, tooDeepMessage } from "../options.js";
import { containersClosed, unmatchedClosers } from "./brackets.js";
import { Builder } from "./builder.js";
import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  CLOSE_TUPLE,
  COLON,
  COMMA,
  END,
  isCloser,
  isOpener,
  isSpace,
  isWordy,
  kindOf,
  ODD_SPACE,
  OPEN_ARRAY,
  OPEN_OBJECT,
  OPEN_TUPLE,
  OTHER,
  QUOTE,
} from "./characters.js";
import { KeyReader } from "./read-key.js";
import { StringReader } from "./read-string.js";
import { WordReader } from "./read-word.js";
import { skim } from "./skim.js";
import { BARE_KEY, LOOSE_KEY, NEED_MORE, QUOTED_KEY, Source, STUCK } from "./source.js";
import {
  ELLIPSIS,
  KEY,
  KEY_AND_COLON,
  OPENER,
  PART_OF_STRING,
  SEPARATOR,
  STRING,
  STRING_AND_PLUS,
  VALUE,
} from "./states.js";

/** A fence or a new paragraph ends the JSON, though the text goes on. */
const STOP = -3;
const MARKER = /\*{0,2}[A-Z_]{2,40}\*{0,2} ?= ?[[{]/y;
const COLOUR = /#[\da-fA-F]{1,8}(?=[,\]\n\r])/y;

export class Parser {
  readonly source: Source;
  readonly builder: Builder;
  /** Where reading stands, and in the end where the value ends. */
  position: number;
  /** Whether a key in quotes was read with its colon: the surest sign that the text is meant as JSON. */
  sawQuotedKey = false;
  state: number = OPENER;
  commaAt = -1;
  private keyWasQuoted = false;
  /** The string so far, when strings are joined by `+`. */
  private joined = "";
  /** The depths of objects that were opened with two braces. */
  readonly doubled: number[] = [];
  private guessedArrayEnd = false;
  private readonly strings: StringReader;
  private readonly keys: KeyReader;
  private readonly words: WordReader;

  constructor(
    text: string,
    start: number,
    readonly limits: Limits,
    mode: "value" | "value and text" | "stream",
  ) {
    this.position = start;
    this.source = new Source(text, mode !== "stream", mode === "stream" ? 0 : limits.maxDiagnostics);
    this.builder = new Builder(this.source, mode === "value and text");
    this.strings = new StringReader(this.source, this.builder.expected);
    this.keys = new KeyReader(this.source);
    this.words = new WordReader(this.source);
  }

  /** Drops what has been read, but for a little to look back on, and adds a chunk. */
  append(chunk: string): void {
    const dropped = Math.max(0, this.position - 4);
    this.source.text = this.source.text.slice(dropped) + chunk;
    this.position -= dropped;
  }

  run(): "done" | "stuck" | "waiting" {
    const { source, builder } = this;
    const { text } = source;
    let i = this.position;
    let next = this.state === PART_OF_STRING ? this.readString(i) : i;
    while (next >= 0) {
      i = next;
      if (builder.expected.length === 0 && this.state === VALUE) {
        this.position = i;
        return "done";
      }
      if (this.state <= VALUE && builder.expected.length > 0) i = skim(this, i);
      let code = -1;
      for (; i < text.length; i++) {
        code = text.charCodeAt(i);
        if (code !== 32 && code !== 10 && code !== 9 && code !== 13) break;
      }
      if (this.state === STRING && (code !== 43 || i === text.length)) {
        if (i === text.length && !source.final) break;
        builder.put(this.joined);
        this.state = this.strings.tookComma ? SEPARATOR : VALUE;
        this.commaAt = -1;
        if (builder.expected.length === 0) continue;
      }
      next = i < text.length ? this.step(code, i) : NEED_MORE;
    }
    this.position = this.state === PART_OF_STRING ? this.strings.resumeAt : i;
    if (next === STUCK) return "stuck";
    if (next !== STOP && !source.final) {
      if (this.state === STRING) builder.preview(this.joined);
      return "waiting";
    }
    return this.cutOff(next === STOP ? i : text.length);
  }

  private cutOff(at: number): "done" | "stuck" {
    const { source, builder } = this;
    if (this.state === STRING_AND_PLUS) builder.put(this.joined);
    if (builder.root === undefined) {
      source.stuck("unreadable", at, "Expected a value.");
      return "stuck";
    }
    this.position = at;
    source.note("truncated", at);
    while (builder.expected.length > 0) builder.close();
    return "done";
  }

  private step(code: number, i: number): number {
    const { source } = this;
    const kind = kindOf(code);
    if (kind === COMMA) return this.comma(code, i);
    if (isCloser(kind)) return this.closer(kind, i);
    if (kind === COLON) return this.colon(code, i);
    if (kind === ODD_SPACE) return this.skip("odd-space", i, i + 1);
    if (code === 43 && this.state === STRING) {
      this.state = STRING_AND_PLUS;
      return this.skip("concatenation", i, i + 1);
    }
    const skipped = code === 34 || isOpener(kind) ? i : this.aside(code, i);
    if (skipped !== i) return skipped;

    const before = this.state;
    if (before === VALUE && code === 34 && this.isStrayQuote(i))
      return source.mustWait() ? NEED_MORE : this.skip("extra-quote", i, i + 1);
    const wantsKey = this.builder.inObject && (before <= SEPARATOR || before === VALUE || before === ELLIPSIS);
    const next = wantsKey ? this.key(kind, i) : this.value(kind, i);
    if (next > i && before === VALUE) source.note("missing-comma", i);
    else if (next > i && before === KEY) source.note("missing-colon", i);
    return next;
  }

  private skip(repair: RepairCode, at: number, next: number): number {
    this.source.note(repair, at);
    return next;
  }

  private comma(code: number, i: number): number {
    const { state } = this;
    if (state === KEY || state === KEY_AND_COLON) return this.missingValue();
    if (state <= SEPARATOR) return this.skip("extra-comma", i, i + 1);
    if (code !== 44) this.source.note(code === 59 ? "semicolon" : "full-width", i);
    this.state = SEPARATOR;
    this.commaAt = i;
    return i + 1;
  }

  private missingValue(): number {
    return this.source.stuck(
      "missing-value",
      this.builder.keyAt,
      "This key has no value. Give it one, or leave it out.",
    );
  }

  private colon(code: number, i: number): number {
    const { source } = this;
    if (this.state === KEY_AND_COLON) return this.skip("wrong-colon", i, i + 1);
    if (this.state !== KEY) return source.stuck("unreadable", i, "Expected a key before this colon.");
    if (code === 61 && i + 1 === source.text.length) return NEED_MORE;
    this.state = KEY_AND_COLON;
    this.sawQuotedKey ||= this.keyWasQuoted;
    if (code === 58) return i + 1;
    return code === 61
      ? this.skip("wrong-colon", i, source.text[i + 1] === ">" ? i + 2 : i + 1)
      : this.skip("full-width", i, i + 1);
  }

  /** Passes what is neither key nor value: a comment, an ellipsis, a closing fence. Gives `i` for anything else. */
  private aside(code: number, i: number): number {
    const { source, state } = this;
    const { text } = source;
    if (code === 47 || code === 35) return this.comment(code, i);
    if (code === 46 || code === 0x2026 || code === 96 || code === 126) {
      source.look(i);
      if (source.ellipsisAt(i)) return this.ellipsis(i);
      if (source.fenceAt(i) && (state !== KEY_AND_COLON || text[i - 1] === "\n")) return STOP;
      return source.mustWait() ? NEED_MORE : i;
    }
    // At the margin, a word after a blank line is prose that follows an unclosed value, and NAME= is a marker.
    if (text.charCodeAt(i - 1) !== 10 || this.builder.expected.length === 0) return i;
    MARKER.lastIndex = i;
    if (MARKER.test(text)) return STOP;
    source.look(i);
    const paragraph = /\n\r?\n$/.test(text.slice(Math.max(0, i - 3), i));
    return paragraph && !source.bareKeys && !source.valueAt(i) && source.keyAt(i) !== BARE_KEY ? STOP : i;
  }

  private comment(code: number, i: number): number {
    const { text, final } = this.source;
    const second = text.charAt(i + 1);
    if (!second) return NEED_MORE;
    COLOUR.lastIndex = i;
    const isText =
      code === 35
        ? (this.state === KEY_AND_COLON && second > " ") || (this.state <= SEPARATOR && COLOUR.test(text))
        : second !== "/" && second !== "*";
    if (isText) return i;
    const block = code === 47 && second === "*";
    const end = text.indexOf(block ? "*/" : "\n", block ? i + 2 : i);
    if (end < 0 && !final) return NEED_MORE;
    return this.skip("comment", i, end < 0 ? text.length : end + (block ? 2 : 0));
  }

  /** Drops `...`, and words after it such as `... 20 more`. */
  private ellipsis(at: number): number {
    const { source } = this;
    let end = at;
    while (source.at(end) === 46 || source.at(end) === 0x2026) end++;
    let words = end;
    for (let code = source.at(words); code === 32 || code === 46 || code === 40 || code === 41 || isWordy(code); )
      code = source.at(++words);
    if (source.mustWait()) return NEED_MORE;
    if (source.kindAt(words) !== COLON && !source.valueAt(source.skipBlank(end))) end = words;
    else if (/^ *\d+ +[a-z]/i.test(source.text.slice(end, words))) end = words;
    this.state = ELLIPSIS;
    return this.skip("ellipsis", at, end);
  }

  /** The quote of `[]"}`: it touches a closing bracket, and a comma or another bracket follows. */
  private isStrayQuote(i: number): boolean {
    const { source } = this;
    if (!isCloser(kindOf(source.text.charCodeAt(i - 1)))) return false;
    source.look(i);
    const next = source.kindAt(source.skipBlank(i + 1));
    return (next === COMMA || next === END || isCloser(next)) && source.keyAt(i) !== QUOTED_KEY;
  }

  private key(kind: number, i: number): number {
    const { builder } = this;
    if (isOpener(kind)) return this.openerForKey(kind, i);
    const next = kind === QUOTE ? this.keys.quoted(i) : this.keys.bare(i);
    if (next < 0) return next;
    builder.key = this.keys.value;
    builder.keyAt = i;
    this.keyWasQuoted = kind === QUOTE;
    this.state = KEY;
    return next;
  }

  /** Where a key is due, `{` is a doubled brace, or the next item of the array around an unclosed object. */
  private openerForKey(kind: number, i: number): number {
    const { expected } = this.builder;
    if (kind === OPEN_OBJECT && this.state === OPENER && this.doubled.at(-1) !== expected.length) {
      this.doubled.push(expected.length);
      return this.skip("extra-bracket", i, i + 1);
    }
    if (kind !== OPEN_OBJECT || this.state === OPENER || expected.at(-2) !== CLOSE_ARRAY) {
      return this.source.stuck("unreadable", i, "Expected a key before this value.");
    }
    this.builder.close();
    this.state = SEPARATOR;
    return this.skip("missing-bracket", i, i);
  }

  private value(kind: number, i: number): number {
    const { source, builder } = this;
    if (this.state === STRING_AND_PLUS && kind !== QUOTE)
      return source.stuck("unreadable", i, 'Expected a string after "+".');
    if (isOpener(kind)) return this.open(kind, i);
    if (!builder.inObject && this.state !== STRING_AND_PLUS && (kind === QUOTE || source.bareKeys)) {
      source.look(i);
      const key = source.keyAt(i);
      if (key === QUOTED_KEY || (key === BARE_KEY && !source.valueAt(i))) return this.keyOutsideObject(i);
    }
    if (kind !== QUOTE) return this.word(i);
    const from = this.strings.begin(i);
    if (from < 0) return from;
    if (this.state !== STRING_AND_PLUS) this.joined = "";
    return this.readString(from);
  }

  private readString(from: number): number {
    const { strings, builder } = this;
    const next = strings.read(from);
    if (next === NEED_MORE) {
      this.state = PART_OF_STRING;
      builder.preview(this.joined + strings.value);
    } else if (next >= 0) {
      this.state = STRING;
      this.joined += strings.value;
      if (strings.cut && builder.expected.length === 0) this.source.note("truncated", next);
    }
    return next;
  }

  private word(i: number): number {
    const { source, builder, words } = this;
    const depth = builder.expected.length;
    if (this.state === KEY) {
      source.look(i);
      if (!source.valueAt(i)) return source.mustWait() ? NEED_MORE : this.missingValue();
    }
    const next = words.read(i, builder.inObject, depth > 0);
    if (words.open && !source.final) {
      if (next >= 0 && words.value !== undefined) builder.preview(words.value);
      return NEED_MORE;
    }
    if (next < 0) return next;
    if (words.value === undefined) return NEED_MORE;
    builder.put(words.value, words.spelling);
    this.state = VALUE;
    return next;
  }

  private open(kind: number, i: number): number {
    const { source, builder } = this;
    if (builder.expected.length >= this.limits.maxDepth)
      return source.stuck("too-deep", i, tooDeepMessage(this.limits));
    let closer = kind + (CLOSE_OBJECT - OPEN_OBJECT);
    if (kind === OPEN_TUPLE) {
      // `(see above)` is a remark and `(1)` a number in brackets. A tuple has a comma, or nothing.
      source.look(i);
      let end = i + 1;
      while (source.kindAt(end) === OTHER || isSpace(source.kindAt(end))) end++;
      if (source.mustWait()) return NEED_MORE;
      if (source.kindAt(end) === CLOSE_TUPLE && end > i + 1) return this.word(i);
      source.note("tuple", i);
    } else if (source.text.charCodeAt(i) > 127) source.note("full-width", i);
    if (kind === OPEN_ARRAY && builder.expected.length === 0) {
      source.look(i);
      if (source.keyAt(source.skipBlank(i + 1)) === QUOTED_KEY) closer = this.skip("wrong-bracket", i, CLOSE_OBJECT);
    }
    builder.open(closer);
    this.state = OPENER;
    return i + 1;
  }

  /** A key outside an object: the brace before it is missing, or the bracket that ends the array. */
  private keyOutsideObject(i: number): number {
    const { source, builder } = this;
    const { expected } = builder;
    const keyEnd = kindOf(source.text.charCodeAt(i)) === QUOTE ? this.keys.quoted(i) : this.keys.bare(i);
    if (keyEnd < 0) return keyEnd;
    const sibling = expected.length > 0 ? builder.lastItem() : undefined;
    if (expected.length === 0 || (typeof sibling === "object" && sibling && Object.hasOwn(sibling, this.keys.value))) {
      builder.open(CLOSE_OBJECT);
    } else if (sibling !== undefined && expected.at(-2) === CLOSE_OBJECT) {
      this.guessedArrayEnd = true;
      builder.close();
    } else return source.stuck("ambiguous", i, "This key is in an array. Put it in an object.");
    this.state = SEPARATOR;
    return this.skip("missing-bracket", i, i);
  }

  private closer(kind: number, i: number): number {
    const { source, builder } = this;
    const { expected } = builder;
    if (this.state === KEY || this.state === KEY_AND_COLON) return this.missingValue();
    if (expected.length === 0 || this.state === STRING_AND_PLUS)
      return source.stuck("unreadable", i, "Expected a value.");
    const matches = expected[expected.length - 1] === kind;
    const count = matches ? 1 : containersClosed(source, i, expected);
    if (!matches && source.mustWait()) return NEED_MORE;
    if (count === undefined) return source.stuck("ambiguous", i, "This bracket does not match the one that is open.");
    if (count === 0) return this.skip("extra-bracket", i, i + 1);

    let next = i + 1;
    if (this.doubled.length > 0 && this.doubled.at(-1) === expected.length) {
      source.look(i);
      next = source.skipBlank(next);
      if (source.mustWait()) return NEED_MORE;
      if (source.kindAt(next) === COMMA)
        return source.stuck("ambiguous", i, "These values have no keys. Put them in an array.");
      next = source.kindAt(next) === CLOSE_OBJECT ? next + 1 : i + 1;
      this.doubled.pop();
    }
    if (count === expected.length && source.final) {
      if (count === 1 && this.goesOnAfterRoot(next)) return this.skip("extra-bracket", i, next);
      next = this.surplusClosers(next);
    }
    if (!matches) source.note(count === 1 ? "wrong-bracket" : "missing-bracket", i);
    if (source.text.charCodeAt(i) > 127) source.note("full-width", i);
    if (this.state === SEPARATOR && this.commaAt >= 0) source.note("trailing-comma", this.commaAt);
    for (let closed = 0; closed < count; closed++) builder.close();
    this.state = VALUE;
    return next;
  }

  /** In `{"a": {"b": 1}}, "c": 2}` the outer object was closed too early, and stopping would lose the rest. */
  private goesOnAfterRoot(from: number): boolean {
    const { source } = this;
    source.look(from);
    let next = source.skipBlank(from);
    while (isCloser(source.kindAt(next))) next = source.skipBlank(next + 1);
    const comma = source.at(next) === 44;
    if (comma) next = source.skipBlank(next + 1);
    if (!this.builder.inObject) return comma && source.valueAt(next) && unmatchedClosers(source, next) === 1;
    const key = source.keyAt(next);
    if (key === QUOTED_KEY && comma) return true;
    return (
      (key === QUOTED_KEY || (comma && key >= LOOSE_KEY && source.bareKeys)) && unmatchedClosers(source, next) === 1
    );
  }

  private surplusClosers(from: number): number {
    const { source } = this;
    let end = from;
    for (let i = from; i < source.text.length; i++) {
      const kind = kindOf(source.text.charCodeAt(i));
      if (isSpace(kind)) continue;
      if (kind !== CLOSE_OBJECT && kind !== CLOSE_ARRAY) break;
      if (this.guessedArrayEnd) return source.stuck("ambiguous", i, "The brackets do not match: an array holds a key.");
      end = this.skip("extra-bracket", i, i + 1);
    }
    return end;
  }
}
