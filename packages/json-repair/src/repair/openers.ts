// Opening brackets, and the places where one is missing or out of place.
import { tooDeepMessage } from "../options.js";
import { isAscii } from "./ascii.js";
import { CLOSER_OF, isSpace, kindOf, type Opener } from "./characters.js";
import type { Reading } from "./reading.js";
import { type Source, WINDOW } from "./source.js";

export function readOpener(reading: Reading, kind: Opener, i: number): number {
  const { source, builder } = reading;
  if (builder.expected.length >= reading.limits.maxDepth)
    return source.stuck("too-deep", i, tooDeepMessage(reading.limits));
  let closer = CLOSER_OF[kind];
  if (kind === "(") {
    source.note("tuple", i);
    // Accountants write a loss as (1,200).
    if (/^\(\d{1,3}(?:,\d{3})+[.)]/.test(source.text.slice(i, i + WINDOW))) source.note("split-number", i);
  } else if (!isAscii(source.text.charCodeAt(i))) source.note("full-width", i);
  if (kind === "[" && builder.expected.length === 0) {
    source.look(i);
    if (source.keyAt(source.skipBlank(i + 1)) === "quoted") {
      source.note("wrong-bracket", i);
      closer = "}";
    }
  }
  builder.open(closer);
  reading.state = "opener";
  return i + 1;
}

/** Where a key is due, `{` is a doubled brace, or the next item of the array around an unclosed object. */
export function openerForKey(reading: Reading, kind: Opener, i: number): number {
  const { expected } = reading.builder;
  if (kind === "{" && reading.state === "opener" && reading.doubled.at(-1) !== expected.length) {
    reading.doubled.push(expected.length);
    return reading.repair("extra-bracket", i, i + 1);
  }
  if (kind !== "{" || reading.state === "opener" || expected.at(-2) !== "]") {
    return reading.source.stuck("unreadable", i, "Expected a key before this value.");
  }
  reading.builder.close();
  reading.source.note("missing-bracket", i);
  return readOpener(reading, kind, i);
}

/** A key outside an object: the brace before it is missing, or the bracket that ends the array. Gives `i`, or why not. */
export function makeRoomForKey(reading: Reading, i: number): number {
  const { source, builder } = reading;
  const { expected } = builder;
  const keyEnd = kindOf(source.text.charCodeAt(i)) === "quote" ? reading.keys.quoted(i) : reading.keys.bare(i);
  if (keyEnd < 0) return keyEnd;
  reading.sawQuotedKey ||= kindOf(source.text.charCodeAt(i)) === "quote";
  const sibling = expected.length > 0 ? builder.lastItem() : undefined;
  if (expected.length === 0 || (typeof sibling === "object" && sibling && Object.hasOwn(sibling, reading.keys.value))) {
    builder.open("}");
  } else if (sibling !== undefined && expected.at(-2) === "}") {
    reading.guessedArrayEnd = true;
    builder.close();
  } else return source.stuck("ambiguous", i, "This key is in an array. Put it in an object.");
  reading.state = "separator";
  return reading.repair("missing-bracket", i, i);
}

const SET_ITEM = String.raw`(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|-?\d[\d.]*)\s*`;
/** Two items and the brace, or three with more to come. Python's own quotes make one enough. */
const SET = new RegExp(
  String.raw`^(?:(?:${SET_ITEM},\s*){1,2}${SET_ITEM}(?:,\s*)?\}|(?:${SET_ITEM},\s*){3}|'[^'\n]*'\})`,
);

/** Whether the brace before `at` opens items with no keys, as in `{'a', 'b'}`. Undefined until more text tells. */
export function startsSet({ source, builder, doubled }: Reading, at: number): boolean | undefined {
  const ahead = source.text.slice(at, at + WINDOW);
  // As a whole value, `{"name", "Ana"}` is as likely to have a comma for its colon.
  if (doubled.length > 0 || (builder.expected.length === 1 && ahead.startsWith('"'))) return false;
  if (SET.test(ahead)) return true;
  return source.final || ahead.length === WINDOW || /[:}]/.test(ahead) ? false : undefined;
}

export function reopenAsSet(reading: Reading, at: number): void {
  reading.builder.reopenAsArray();
  reading.setDepth = reading.builder.expected.length;
  reading.source.note("set", at);
}

/** `(see above)` is a remark and `(1)` a number in brackets. A tuple has a comma, or nothing. Also true until more text tells. */
export function holdsNoTuple(source: Source, at: number): boolean {
  source.look(at);
  let end = at + 1;
  while (source.kindAt(end) === "other" || isSpace(source.kindAt(end))) end++;
  return source.mustWait() || (source.kindAt(end) === ")" && end > at + 1);
}
