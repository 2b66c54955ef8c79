import {
  APOSTROPHE,
  BACKSLASH,
  COMMA,
  closesJson,
  EQUALS,
  isDigit,
  isJsonSpace,
  isLowerCase,
  LINE_FEED,
  NO_CHARACTER,
  PLUS,
  SEMICOLON,
  SPACE,
} from "./ascii.js";
import { type Closer, isCloser, isOpener, isSpace, isWordy, type Kind, kindOf } from "./characters.js";
import { FENCE_LENGTH, type Source } from "./source.js";

/**
 * `none`: what follows cannot follow a string. `weak`: it can, and it is also common inside one; all that valid JSON
 * can go on with is at least this. `strong`: it can, and it is rare inside one.
 */
export type Evidence = "none" | "weak" | "strong";

/** `expected` holds the closing bracket of each open container, the innermost last. */
export function evidenceOfEnd(source: Source, quoteAt: number, expected: readonly Closer[]): Evidence {
  source.look(quoteAt);
  const next = source.skipBlank(quoteAt + 1);
  const newLine = source.crossedLine;
  const kind = source.kindAt(next);
  if (kind === "end") return expected.length > 0 ? "weak" : "strong";
  if (source.fenceAt(next) && (newLine || source.at(next + FENCE_LENGTH) <= SPACE)) return "strong";
  if (source.at(next) === PLUS) return joins(source, quoteAt, next) ? "weak" : "none";
  if (expected.length === 0) return "none";
  if (kind === "comma") return afterComma(source, quoteAt, next, expected);
  if (endsContainer(kind, expected)) return afterClosers(source, quoteAt, next, expected);

  const apart = next > quoteAt + 1;
  const opening = looksOpening(source, quoteAt);
  if (kind === "(" && !opening && endsWithRemark(source, quoteAt, next, expected)) return "weak";
  if (expected[expected.length - 1] === "}") {
    const key = source.keyAt(next);
    if (key === "quoted") return newLine ? "strong" : "weak";
    if (apart && key !== "none" && (kind === "quote" || (key !== "cut" && (newLine || source.bareKeys)))) return "weak";
  } else if (kind === "colon") return source.at(next) === EQUALS || opening ? "none" : "weak";
  else if (kind === "quote")
    return apart || (!opening && source.at(next) !== APOSTROPHE && isWordy(source.at(next + 1))) ? "weak" : "none";
  else if (apart && kind !== "(" && source.valueAt(next)) {
    if (newLine || (!opening && (kind !== "other" || standsAlone(source, next)))) return "weak";
  }
  return newLine && !opening && !isDigit(source.text.charCodeAt(quoteAt - 1)) ? "weak" : "none";
}

/**
 * For the fast lane: whether a string with no quote in it ends here, with no `+` to join it to another. The
 * commonest ways to go on are `evidenceOfEnd` cut short, and all else is asked in full.
 */
export function endsPlainString(source: Source, quoteAt: number, expected: readonly Closer[]): boolean {
  const { text } = source;
  const hasComma = text.charCodeAt(quoteAt + 1) === COMMA;
  let next = hasComma ? quoteAt + 2 : quoteAt + 1;
  let newLine = false;
  for (; next < text.length && isJsonSpace(text.charCodeAt(next)); next++)
    newLine ||= text.charCodeAt(next) === LINE_FEED;
  if (next + 1 >= text.length) return false;
  const code = text.charCodeAt(next);
  const opensString = code === text.charCodeAt(quoteAt);
  if (hasComma && (opensString || (newLine && isLowerCase(code))) && !looksOpening(source, quoteAt)) return true;
  if (closesJson(code) && text.charCodeAt(next + 1) === COMMA) return true;
  const lacksComma = !hasComma && newLine && opensString && expected[expected.length - 1] !== ")";
  if (lacksComma && !looksOpening(source, quoteAt) && !isDigit(text.charCodeAt(quoteAt - 1))) return true;
  const isPlain = hasComma || lacksComma || closesJson(code);
  return isPlain && evidenceOfEnd(source, quoteAt, expected) !== "none" && !source.mustWait();
}

/** `"x" (a guess)`, when the string could have ended after the remark. */
function endsWithRemark(source: Source, quoteAt: number, at: number, expected: readonly Closer[]): boolean {
  const end = source.pastRemark(at, expected.at(-1) === "}");
  if (end === undefined) return false;
  const next = source.skipBlank(end);
  const kind = source.kindAt(next);
  if (kind === "comma") return afterComma(source, quoteAt, next, expected) !== "none";
  return !isCloser(kind) || afterClosers(source, quoteAt, next, expected) !== "none";
}

/** The `","` of `["split on "," or stop"]`: what it would open as the next item does not end as one. */
function quotesSeparator(source: Source, quoteAt: number): boolean {
  const quote = source.text.charCodeAt(quoteAt);
  if (source.at(quoteAt + 2) !== quote || !looksOpening(source, quoteAt)) return false;
  if (source.at(quoteAt + 1) === SEMICOLON) return true;
  let end = quoteAt + 3;
  for (let code = source.at(end); code !== quote; code = source.at(++end)) {
    if (code === NO_CHARACTER) return false;
    if (code === BACKSLASH) end++;
  }
  const next = source.skipBlank(end + 1);
  if (source.crossedLine || source.kindAt(next) === "end" || isCloser(source.kindAt(next))) return false;
  return source.at(next) !== COMMA && !(next > end + 1 && source.valueAt(next));
}

function endsContainer(kind: Kind, expected: readonly Closer[]): boolean {
  return isCloser(kind) && (kind !== ")" || expected.includes(")"));
}

/** A quote after a space, an opening bracket or `=` is where a quotation would start. */
function looksOpening(source: Source, quoteAt: number): boolean {
  const before = kindOf(source.text.charCodeAt(quoteAt - 1));
  return isSpace(before) || isOpener(before) || before === "colon";
}

/** `"a" + "b"`, but not the quoted sign in `"a "+" sign"`. */
function joins(source: Source, quoteAt: number, plusAt: number): boolean {
  const next = source.skipBlank(plusAt + 1);
  if (source.kindAt(next) !== "quote") return false;
  return next > quoteAt + 2 || !looksOpening(source, quoteAt) || isWordy(source.at(next + 1));
}

/** Whether the number or literal here is a whole item, unlike the 4 of `4K screen`. */
function standsAlone(source: Source, from: number): boolean {
  let i = from;
  while (source.kindAt(i) === "other") i++;
  const next = source.skipBlank(i);
  return (
    source.crossedLine ||
    (source.kindAt(next) === "quote" ? next > i : source.kindAt(next) !== "other" || source.valueAt(next))
  );
}

function afterComma(source: Source, quoteAt: number, commaAt: number, expected: readonly Closer[]): Evidence {
  let next = commaAt;
  let newLine = false;
  while (source.kindAt(next) === "comma") {
    next = source.skipBlank(next + 1);
    newLine ||= source.crossedLine;
  }
  const kind = source.kindAt(next);
  if (kind === "end" || source.ellipsisAt(next)) return "weak";
  if (endsContainer(kind, expected)) return afterClosers(source, quoteAt, next, expected);
  const opening = looksOpening(source, quoteAt);
  const semicolon = source.at(commaAt) === SEMICOLON;
  if (expected[expected.length - 1] !== "}") {
    if (quotesSeparator(source, quoteAt)) return "none";
    if (source.valueAt(next) || source.starved) return newLine && !semicolon ? "strong" : "weak";
    return opening || semicolon || (!newLine && isDigit(source.text.charCodeAt(quoteAt - 1))) ? "none" : "weak";
  }
  const key = source.keyAt(next);
  if (key === "quoted" || (key === "bare" && newLine && source.bareKeys && !semicolon)) return "strong";
  if (key !== "none") return "weak";
  return !opening && (kind === "quote" || kind === "{" || newLine) ? "weak" : "none";
}

function afterClosers(source: Source, quoteAt: number, from: number, expected: readonly Closer[]): Evidence {
  let next = from;
  let last = from;
  let count = 0;
  for (; isCloser(source.kindAt(next)); count++) {
    last = next;
    next = source.skipBlank(next + 1);
  }
  const kind = source.kindAt(next);
  if (kind === "end" || source.crossedLine || source.fenceAt(next)) return "strong";
  if (kind === "comma") {
    next = source.skipBlank(next + 1);
    return source.crossedLine || isOpener(source.kindAt(next)) || source.keyAt(next) === "quoted" ? "strong" : "weak";
  }
  if (source.keyAndColonAt(next)) return "weak";
  if (source.at(next) === source.text.charCodeAt(quoteAt) && next === last + 1) {
    // A quoted bracket, as in "use "}" to close", unless nothing follows.
    const after = source.kindAt(source.skipBlank(next + 1));
    return count >= expected.length && (after === "end" || source.crossedLine) ? "weak" : "none";
  }
  return count >= expected.length || source.valueAt(next) ? "weak" : "none";
}
