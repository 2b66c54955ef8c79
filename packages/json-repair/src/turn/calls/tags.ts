// Arguments as tags. Nothing in a value is escaped, so any delimiter may be a part of one. A value ends at its closing
// delimiter only where the call reads on from there: with another key, or with the call's end and no closing delimiter
// left over.
//
//   <arg_value>It ends at </arg_value>, as the guide says.</arg_value></tool_call>    one value
//   <parameter=path>a.md⏎<parameter=text>hi</parameter></function>                    two, and a dropped tag

import { quote } from "@kit/core";
import type { CallDelimiters, InValue } from "../delimiters/call-delimiters.js";
import type { Found } from "../delimiters/delimiter-set.js";
import type { InputBuffer, Wait } from "../delimiters/input-buffer.js";
import { listOf, type TagArguments } from "../formats/format.js";
import { badCall, cutCall, type Note, type Refusal, warning } from "../notes.js";
import { keysOf } from "../toolbox.js";
import type { Arguments, Context, Show } from "./draft.js";
import { CDATA, TagValues } from "./tag-values.js";

type Token = Found<InValue>;

/** What is known while one value is read. */
interface Value {
  readonly key: string;
  /** Calls, and opening delimiters of values, that have started inside it and not ended. */
  openCalls: number;
  openKeys: number;
  /** It holds a closing delimiter, so it is text about such delimiters, and no later one was dropped. */
  holdsCloser: boolean;
  /** Why it is refused, unless it is cut off. */
  fault?: Refusal;
}

/** Before a delimiter, this shows that a sentence speaks of it. */
const MENTION = /(?:\S[ \t]|[`"'(])$/;
const LINE_START = /\n[ \t]*$/;
const BROKEN_KEY_LENGTH = 80;
const LEAD_LENGTH = 12;

export class TagReader {
  private readonly input: InputBuffer;
  private readonly notes: Note[] = [];
  private readonly values: TagValues;
  private readonly knownKeys: readonly string[];
  /** The key is the name of the tag, as in `<path>…</path>`, so that any markup looks like a key. */
  private readonly keyIsTag: boolean;
  private readonly hasClosers: boolean;

  constructor(
    context: Context,
    private readonly delimiters: CallDelimiters,
    private readonly form: TagArguments,
    private readonly name: string,
    private readonly show?: Show,
  ) {
    const shape = context.toolbox.shapeOf(name);
    const closers = listOf(form.value.closes);
    this.input = context.input;
    this.values = new TagValues(context.toolbox, delimiters, form, shape, this.notes);
    this.knownKeys = keysOf(shape);
    this.keyIsTag = closers.some((closer) => closer.includes("{key}"));
    this.hasClosers = closers.length > 0;
  }

  /** Up to the closing delimiter of the call. */
  *read(start: number): Wait<Arguments> {
    const { input, delimiters, values, notes } = this;
    for (let at = start; ; ) {
      const opening = yield* input.next(delimiters.afterValue, at);
      if (opening?.meaning !== "key") return { value: values.all(), end: at, notes };
      const key = opening.key ?? "";
      if (values.has(key)) throw badCall(`The argument ${quote(key)} is repeated.`, opening.start);
      values.start(key, opening.type);
      const ending = yield* this.endOfValue(key, opening.end);
      if (!ending) throw cutCall(start, input.length);
      const isClosed = ending.meaning === "value-end";
      if (!isClosed && this.hasClosers) notes.push(warning("missing-tag", ending.start));
      values.end(input.slice(opening.end, ending.start), opening.end);
      at = isClosed ? ending.end : ending.start;
    }
  }

  /** The delimiter that ends the value: its own, or else that of the next key or of the call. */
  private *endOfValue(key: string, start: number): Wait<Token | undefined> {
    const { input, delimiters, form } = this;
    const value: Value = { key, openCalls: 0, openKeys: 0, holdsCloser: false };
    const isVerbatim = form.escapes === "cdata" && (yield* input.peek(start, CDATA.opens.length)) === CDATA.opens;
    const passed = this.show && this.follow(start, this.show);
    for (let at = start; ; ) {
      const token = yield* input.find(delimiters.inValue, at, passed);
      if (!token) return undefined;
      at = token.end;
      if (isVerbatim && !this.leadOf(token).endsWith(CDATA.closes)) continue;
      if (yield* this.ends(value, token)) {
        if (value.fault) throw value.fault;
        if (value.openKeys > 0 && !this.keyIsTag) this.notes.push(warning("mark-in-value", start));
        return token;
      }
    }
  }

  private *ends(value: Value, token: Token): Wait<boolean> {
    if (token.meaning === "call") value.openCalls++;
    else if (value.openCalls > 0) {
      if ((yield* this.input.match(this.delimiters.closers, token.start))?.meaning === "call") value.openCalls--;
    } else if (this.isCloserOf(value, token)) return yield* this.endsAtCloser(value, token);
    else if (token.meaning === "key") return yield* this.endsAtKey(value, token);
    else if (yield* this.isEndOfCall(token)) return yield* this.endsWithCall(value, token);
    return false;
  }

  private *endsAtCloser(value: Value, closer: Token): Wait<boolean> {
    const next = yield* this.input.next(this.delimiters.afterValue, closer.end);
    if (next?.meaning === "call") return true;
    if (next?.meaning === "key" && (value.openKeys === 0 || this.isNewKey(next.key))) return true;
    if (next?.meaning === "call-end" && (yield* this.isEndOfCall(next))) {
      if (!(yield* this.isClosedLater(value, next.end))) return true;
      this.notes.push(warning("mark-in-value", closer.start));
    } else if (value.openKeys === 0 && !MENTION.test(this.leadOf(closer))) yield* this.checkWhatFollows(value, closer);
    value.openKeys = Math.max(0, value.openKeys - 1);
    value.holdsCloser = true;
    return false;
  }

  /**
   * No sentence speaks of this closing delimiter, so a broken argument may follow it, as `<arg_key>n</arg_key>5` does.
   */
  private *checkWhatFollows(value: Value, { start, end }: Token): Wait<void> {
    const after = yield* this.input.peek(end, BROKEN_KEY_LENGTH);
    const words = /^\s*((?:<[^<>\n]*>?)?[\w-]*)[<>=]/.exec(after)?.[1]?.match(/[\w-]+/g) ?? [];
    const key = words.find((word) => this.knownKeys.includes(word) && this.isNewKey(word));
    if (key !== undefined) value.fault ??= badCall(`The delimiters of the argument ${quote(key)} are broken.`, end);
    this.notes.push(warning("mark-in-value", start));
  }

  private *endsAtKey(value: Value, opening: Token): Wait<boolean> {
    const { keyIsTag, knownKeys } = this;
    if (!this.hasClosers) return knownKeys.length === 0 || knownKeys.includes(opening.key ?? "");
    const lead = this.leadOf(opening);
    const looksLikeKey =
      knownKeys.length > 0 ? LINE_START.test(lead) || !MENTION.test(lead) : !keyIsTag && LINE_START.test(lead);
    if (looksLikeKey && !value.holdsCloser && this.isNewKey(opening.key)) {
      if (yield* this.lacksCloser(value, opening.end)) return true;
      value.holdsCloser = true;
    }
    if (!keyIsTag || opening.key === value.key) value.openKeys++;
    return false;
  }

  private *endsWithCall(value: Value, closer: Token): Wait<boolean> {
    if (!this.hasClosers) return true;
    const lead = this.leadOf(closer);
    const isOwn = (yield* this.input.match(this.delimiters.closers, closer.start))?.meaning === "call";
    const isDropped =
      isOwn &&
      !value.holdsCloser &&
      (LINE_START.test(lead) || !MENTION.test(lead)) &&
      !(yield* this.isClosedLater(value, closer.end));
    value.holdsCloser = true;
    return isDropped;
  }

  /** After what looks like the next key: whether no closing delimiter is left for this value. */
  private *lacksCloser(value: Value, from: number): Wait<boolean> {
    const { input, delimiters, keyIsTag } = this;
    for (
      let token = yield* input.find(delimiters.inValue, from);
      token;
      token = yield* input.find(delimiters.inValue, token.end)
    ) {
      if (this.isCloserOf(value, token))
        return !keyIsTag && (yield* input.next(delimiters.afterValue, token.end)) !== undefined;
      if (!keyIsTag || (yield* this.isEndOfCall(token))) return true;
    }
    return false;
  }

  /** Whether a closing delimiter of this value, from which a call reads on, comes before another call starts. */
  private *isClosedLater(value: Value, from: number): Wait<boolean> {
    const { input, delimiters } = this;
    let opening: Token | undefined;
    for (
      let token = yield* input.find(delimiters.inValue, from);
      token;
      token = yield* input.find(delimiters.inValue, token.end)
    ) {
      if (token.meaning === "call") break;
      if (token.meaning === "key" && (!this.keyIsTag || token.key === value.key)) opening ??= token;
      if (!this.isCloserOf(value, token) || !(yield* input.next(delimiters.afterValue, token.end))) continue;
      if (opening)
        throw badCall("This argument follows the end of its call, or is a part of the last value.", opening.start);
      return true;
    }
    return false;
  }

  private isCloserOf({ key }: Value, token: Token): boolean {
    return token.meaning === "value-end" && (!this.keyIsTag || token.key === key);
  }

  private *isEndOfCall({ start }: Token): Wait<boolean> {
    const closer = yield* this.input.match(this.delimiters.closers, start);
    return closer !== undefined && !closer.isPartial && (closer.name ?? this.name) === this.name;
  }

  private isNewKey(key = ""): boolean {
    return !this.values.has(key) && (this.knownKeys.length === 0 || this.knownKeys.includes(key));
  }

  private leadOf({ start }: Token): string {
    return this.input.slice(start - LEAD_LENGTH, start);
  }

  private follow(start: number, show: Show): (to: number) => void {
    let from = start;
    return (to) => {
      if (to <= from) return;
      show(this.values.grow(this.input.slice(from, to)));
      from = to;
    };
  }
}
