// Whether a quote ends its string is told by what follows it: the end of a string is followed by
// the rest of its object or array, and a quote inside a string is followed by more text.
import {
  CLOSE_OBJECT,
  CLOSE_TUPLE,
  COLON,
  COMMA,
  END,
  isCloser,
  isDigit,
  isOpener,
  isSpace,
  isWordy,
  kindOf,
  OPEN_OBJECT,
  OPEN_TUPLE,
  OTHER,
  QUOTE,
} from "./characters.js";
import { BARE_KEY, CUT_KEY, NO_KEY, QUOTED_KEY, type Source } from "./source.js";

/** What follows cannot follow a string. */
export const NONE = 0;
/** It can, and it is also common inside one. All that valid JSON can go on with is at least this. */
export const WEAK = 1;
/** It can, and it is rare inside one. */
export const STRONG = 2;

/** `expected` holds the closing bracket of each open container, the innermost last. */
export function evidenceOfEnd(source: Source, quoteAt: number, expected: readonly number[]): number {
  source.look(quoteAt);
  const next = source.skipBlank(quoteAt + 1);
  const newLine = source.crossedLine;
  const kind = source.kindAt(next);
  if (kind === END) return expected.length > 0 ? WEAK : STRONG;
  if (newLine && source.fenceAt(next)) return STRONG;
  if (source.at(next) === 43) return joins(source, quoteAt, next) ? WEAK : NONE;
  if (expected.length === 0) return NONE;
  if (kind === COMMA) return afterComma(source, quoteAt, next, expected);
  if (endsContainer(kind, expected)) return afterClosers(source, next, expected);

  const apart = next > quoteAt + 1;
  const opening = looksOpening(source, quoteAt);
  if (expected[expected.length - 1] === CLOSE_OBJECT) {
    const key = source.keyAt(next);
    if (key === QUOTED_KEY) return newLine ? STRONG : WEAK;
    if (apart && key !== NO_KEY && (kind === QUOTE || (key !== CUT_KEY && (newLine || source.bareKeys)))) return WEAK;
  } else if (kind === COLON) return source.at(next) === 61 || opening ? NONE : WEAK;
  else if (kind === QUOTE) return apart || (!opening && isWordy(source.at(next + 1))) ? WEAK : NONE;
  else if (apart && kind !== OPEN_TUPLE && source.valueAt(next)) {
    if (newLine || (!opening && (kind !== OTHER || standsAlone(source, next)))) return WEAK;
  }
  return newLine && !opening && !isDigit(source.text.charCodeAt(quoteAt - 1)) ? WEAK : NONE;
}

function endsContainer(kind: number, expected: readonly number[]): boolean {
  return isCloser(kind) && (kind !== CLOSE_TUPLE || expected.includes(CLOSE_TUPLE));
}

/** A quote after a space, an opening bracket or `=` is where a quotation would start. */
function looksOpening(source: Source, quoteAt: number): boolean {
  const before = kindOf(source.text.charCodeAt(quoteAt - 1));
  return isSpace(before) || isOpener(before) || before === COLON;
}

/** `"a" + "b"`, but not the quoted sign in `"a "+" sign"`. */
function joins(source: Source, quoteAt: number, plusAt: number): boolean {
  const next = source.skipBlank(plusAt + 1);
  if (source.kindAt(next) !== QUOTE) return false;
  return next > quoteAt + 2 || !looksOpening(source, quoteAt) || isWordy(source.at(next + 1));
}

/** Whether the number or literal here is a whole item, unlike the 4 of `4K screen`. */
function standsAlone(source: Source, from: number): boolean {
  let i = from;
  while (source.kindAt(i) === OTHER) i++;
  const next = source.skipBlank(i);
  return (
    source.crossedLine ||
    (source.kindAt(next) === QUOTE ? next > i : source.kindAt(next) !== OTHER || source.valueAt(next))
  );
}

function afterComma(source: Source, quoteAt: number, commaAt: number, expected: readonly number[]): number {
  let next = commaAt;
  let newLine = false;
  while (source.kindAt(next) === COMMA) {
    next = source.skipBlank(next + 1);
    newLine ||= source.crossedLine;
  }
  const kind = source.kindAt(next);
  if (kind === END || source.ellipsisAt(next)) return WEAK;
  if (endsContainer(kind, expected)) return afterClosers(source, next, expected);
  const opening = looksOpening(source, quoteAt);
  const semicolon = source.at(commaAt) === 59;
  if (expected[expected.length - 1] !== CLOSE_OBJECT) {
    if (source.valueAt(next) || source.starved) return newLine && !semicolon ? STRONG : WEAK;
    return opening || semicolon || (!newLine && isDigit(source.text.charCodeAt(quoteAt - 1))) ? NONE : WEAK;
  }
  const key = source.keyAt(next);
  if (key === QUOTED_KEY || (key === BARE_KEY && newLine && source.bareKeys && !semicolon)) return STRONG;
  if (key !== NO_KEY) return WEAK;
  return !opening && (kind === QUOTE || kind === OPEN_OBJECT || newLine) ? WEAK : NONE;
}

function afterClosers(source: Source, from: number, expected: readonly number[]): number {
  let next = from;
  let last = from;
  let count = 0;
  for (; isCloser(source.kindAt(next)); count++) {
    last = next;
    next = source.skipBlank(next + 1);
  }
  const kind = source.kindAt(next);
  if (kind === END || source.crossedLine || source.fenceAt(next)) return STRONG;
  if (kind === COMMA) {
    next = source.skipBlank(next + 1);
    return source.crossedLine || isOpener(source.kindAt(next)) || source.keyAt(next) === QUOTED_KEY ? STRONG : WEAK;
  }
  if (source.keyAt(next) >= BARE_KEY) return WEAK;
  if (kind === QUOTE && next === last + 1) {
    // A quoted bracket, as in "use "}" to close", unless nothing follows.
    const after = source.kindAt(source.skipBlank(next + 1));
    return count >= expected.length && (after === END || source.crossedLine) ? WEAK : NONE;
  }
  return count >= expected.length || source.valueAt(next) ? WEAK : NONE;
}
