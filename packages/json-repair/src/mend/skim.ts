// The fast lane. Most of a broken text is plain tokens whose reading needs no look ahead, and this loop takes
// them with the parser's state in local variables. It stops before anything else, which the parser's full
// rules then read. It may decline any token, and must read those that it takes as the full rules would.
import { CLOSE_ARRAY, CLOSE_OBJECT } from "./characters.js";
import { decodeString } from "./decode-string.js";
import type { Parser } from "./parser.js";
import { KEY, KEY_AND_COLON, OPENER, SEPARATOR, VALUE } from "./states.js";

const NAME = new Uint8Array(128).map((_, code) => Number(/\w/.test(String.fromCharCode(code))));
const POWERS_OF_TEN: readonly number[] = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
/** Keys seen lately, by hash. The engine stores a property much faster under a string that it knows. */
const recentKeys: string[] = new Array<string>(512).fill("");

export function skim(parser: Parser, from: number): number {
  const { source, builder } = parser;
  const { text } = source;
  const { expected } = builder;
  const last = text.length - 1;
  let { state } = parser;
  let i = from;
  while (i < last && state !== KEY) {
    let code = text.charCodeAt(i);
    if (code === 32 || code === 10 || code === 13 || code === 9) {
      for (i++; i < last && text.charCodeAt(i) === 32; ) i++;
      continue;
    }
    if (code === 44) {
      if (state !== VALUE) break;
      state = SEPARATOR;
      parser.commaAt = i++;
      continue;
    }
    if (code === 125 || code === 93) {
      const matches = expected[expected.length - 1] === (code === 125 ? CLOSE_OBJECT : CLOSE_ARRAY);
      if (!matches || state === KEY_AND_COLON || expected.length === 1 || parser.doubled.length > 0) break;
      if (state === SEPARATOR && parser.commaAt >= 0) source.note("trailing-comma", parser.commaAt);
      builder.close();
      state = VALUE;
      i++;
      continue;
    }
    const start = i;
    const before = state;
    const quote = code === 34 || code === 39 ? code : 0;
    // A word at the margin may be prose, and a quote that touches a bracket may be stray.
    if (quote ? state === VALUE && text.charCodeAt(i - 1) > 32 : code !== 123 && text.charCodeAt(i - 1) === 10) break;

    if (builder.inObject && state !== KEY_AND_COLON) {
      const keyStart = quote ? i + 1 : i;
      let end = keyStart;
      let hash = 0;
      for (; end < last; end++) {
        code = text.charCodeAt(end);
        if (quote ? code === quote || code === 92 || code < 32 : code > 127 || NAME[code] === 0) break;
        hash = (hash * 31 + code) | 0;
      }
      const colon = quote ? end + 1 : end;
      if (end >= last || (quote ? code !== quote : end === i) || text.charCodeAt(colon) !== 58) break;
      builder.key = keyOf(text, keyStart, end, hash & 511);
      builder.keyAt = i;
      if (quote) parser.sawQuotedKey = true;
      else source.bareKeys = true;
      if (quote !== 34) source.note(quote ? "wrong-quotes" : "unquoted-key", i);
      state = KEY_AND_COLON;
      i = colon + 1;
    } else if (quote) {
      let end = i + 1;
      let escaped = false;
      for (; end < last; end++) {
        code = text.charCodeAt(end);
        if (code > 92) continue;
        if (code === quote || code < 32) break;
        if (code !== 92) continue;
        code = text.charCodeAt(++end);
        if (code !== 110 && code !== 116 && code !== 92 && code !== 34 && code !== quote) break;
        escaped = true;
      }
      if (end >= last || code !== quote || !surelyEnds(text, end, quote, builder.inObject)) break;
      if (escaped && text.charCodeAt(i + 2) === 58) break;
      if (quote === 39) source.note("wrong-quotes", i);
      const body = text.slice(i + 1, end);
      builder.put(escaped ? decodeString(body, quote === 34 ? '"' : "'", source, i + 1) : body);
      state = VALUE;
      i = end + 1;
    } else if (code === 123 || code === 91) {
      if (expected.length >= parser.limits.maxDepth) break;
      builder.open(code === 123 ? CLOSE_OBJECT : CLOSE_ARRAY);
      state = OPENER;
      i++;
    } else {
      i = code <= 57 ? plainNumber(parser, text, i) : plainLiteral(parser, text, i);
      if (i === start) break;
      state = VALUE;
    }
    if (before === VALUE) source.note("missing-comma", start);
  }
  parser.state = state;
  return i;
}

function keyOf(text: string, start: number, end: number, slot: number): string {
  const recent = recentKeys[slot] as string;
  if (recent.length === end - start) {
    let same = 0;
    while (same < recent.length && recent.charCodeAt(same) === text.charCodeAt(start + same)) same++;
    if (same === recent.length) return recent;
  }
  const key = text.slice(start, end);
  // A longer slice would keep the whole text alive.
  if (key.length < 13) recentKeys[slot] = key;
  return key;
}

/** Whether the quote is followed by a comma or a line break and then the next member, or by the container's end. */
function surelyEnds(text: string, quoteAt: number, quote: number, inObject: boolean): boolean {
  const before = text.charCodeAt(quoteAt - 1);
  const comma = text.charCodeAt(quoteAt + 1) === 44;
  let newLine = false;
  let i = comma ? quoteAt + 2 : quoteAt + 1;
  let code = 0;
  for (; i < text.length; i++) {
    code = text.charCodeAt(i);
    if (code === 10) newLine = true;
    else if (code !== 32 && code !== 13 && code !== 9) break;
  }
  // After these a quote may open a quotation.
  if (
    i === text.length ||
    before <= 32 ||
    before === 40 ||
    before === 58 ||
    before === 61 ||
    (before | 32) === 123 ||
    before > 0xff00
  )
    return false;
  if (code === (inObject ? 125 : 93))
    return text.charCodeAt(i + 1) === 44 || text.charCodeAt(i + 1) === 10 || (newLine && text.charCodeAt(i + 1) === 13);
  return comma
    ? code === quote || (newLine && code > 96 && code < 123)
    : newLine && code === quote && (before < 48 || before > 57);
}

function endsWord(code: number): boolean {
  return code === 44 || code === 10 || code === 125 || code === 93 || code === 13;
}

/** Up to 15 digits are exact as an integer, and so is their quotient by a power of ten. */
function plainNumber({ builder }: Parser, text: string, at: number): number {
  const first = text.charCodeAt(at) === 45 ? at + 1 : at;
  let digits = 0;
  let point = -1;
  let end = first;
  let code = 0;
  for (; end < text.length; end++) {
    code = text.charCodeAt(end);
    if (code >= 48 && code <= 57) digits = digits * 10 + code - 48;
    else if (code === 46 && point < 0) point = end;
    else break;
  }
  const whole = (point < 0 ? end : point) - first;
  if (
    !endsWord(code) ||
    end - first > 15 ||
    whole === 0 ||
    point === end - 1 ||
    (whole > 1 && text.charCodeAt(first) === 48)
  )
    return at;
  const size = point < 0 ? digits : digits / (POWERS_OF_TEN[end - point - 1] as number);
  builder.put(first > at ? -size : size, builder.wantsText ? text.slice(at, end) : undefined);
  return end;
}

function plainLiteral({ builder, source }: Parser, text: string, at: number): number {
  const code = text.charCodeAt(at);
  const word =
    code > 96
      ? code === 116
        ? "true"
        : code === 102
          ? "false"
          : "null"
      : code === 84
        ? "True"
        : code === 70
          ? "False"
          : "None";
  const end = at + word.length;
  if (end >= text.length || !endsWord(text.charCodeAt(end))) return at;
  for (let i = 0; i < word.length; i++) if (word.charCodeAt(i) !== text.charCodeAt(at + i)) return at;
  if (code < 96) source.note("foreign-literal", at);
  builder.put((code | 32) === 110 ? null : (code | 32) === 116);
  return end;
}
