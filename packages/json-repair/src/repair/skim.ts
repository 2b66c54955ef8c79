// The fast lane. Most of a broken text is plain tokens whose reading needs no look ahead, and this loop takes
// them with the parser's state in local variables. It stops before anything else, which the parser's full
// rules then read. It may decline any token, and must read those that it takes as the full rules would.
import {
  APOSTROPHE,
  BACKSLASH,
  CARRIAGE_RETURN,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  closesJson,
  DOT,
  DOUBLE_QUOTE,
  isControl,
  isDigit,
  isJsonSpace,
  isNamePart,
  LINE_FEED,
  MINUS,
  NINE,
  OPEN_BRACE,
  opensJson,
  SPACE,
  ZERO,
} from "./ascii.js";
import { endsPlainString } from "./closing-quote.js";
import { decodeString } from "./decode-string.js";
import { type Reading, type State, startsMember } from "./reading.js";

const LETTER_N = 0x6e;
const LETTER_T = 0x74;
const EXACT_DIGITS = 15;
const KEY_SLOTS = 512;
/** A longer slice would keep the whole text alive. */
const LONGEST_KEPT_KEY = 12;
/** The commonest literals, by their first character. */
const LITERALS: ReadonlyMap<number, { word: string; value: boolean | null; isForeign: boolean }> = new Map(
  Object.entries({ true: true, false: false, null: null, True: true, False: false, None: null }).map(
    ([word, value]) => [word.charCodeAt(0), { word, value, isForeign: word !== String(value) }],
  ),
);
const POWERS_OF_TEN: readonly number[] = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
/** Keys seen lately, by hash. The engine stores a property much faster under a string that it knows. */
const recentKeys: string[] = new Array<string>(KEY_SLOTS).fill("");

export function canSkim(state: State): boolean {
  return startsMember(state) || state === "key-and-colon" || state === "value";
}

export function skim(reading: Reading, from: number): number {
  const { source, builder } = reading;
  const { text } = source;
  const { expected } = builder;
  const last = text.length - 1;
  let { state } = reading;
  let i = from;
  while (i < last) {
    let code = text.charCodeAt(i);
    if (isJsonSpace(code)) {
      for (i++; i < last && text.charCodeAt(i) === SPACE; ) i++;
      continue;
    }
    if (code === COMMA) {
      if (state !== "value") break;
      state = "separator";
      reading.commaAt = i++;
      continue;
    }
    if (closesJson(code)) {
      const matches = expected[expected.length - 1] === (code === CLOSE_BRACE ? "}" : "]");
      if (!matches || state === "key-and-colon" || expected.length === 1 || reading.doubled.length > 0) break;
      if (builder.looseItems() > 0) break;
      if (state === "separator" && reading.commaAt >= 0) source.note("trailing-comma", reading.commaAt);
      builder.close();
      state = "value";
      i++;
      continue;
    }
    const start = i;
    const before = state;
    const quote = code === DOUBLE_QUOTE || code === APOSTROPHE ? code : 0;
    // A word at the margin may be prose, and a quote that touches a bracket may be stray.
    if (
      quote
        ? state === "value" && text.charCodeAt(i - 1) > SPACE
        : code !== OPEN_BRACE && text.charCodeAt(i - 1) === LINE_FEED
    )
      break;

    if (builder.inObject && state !== "key-and-colon") {
      const keyStart = quote ? i + 1 : i;
      let end = keyStart;
      let hash = 0;
      for (; end < last; end++) {
        code = text.charCodeAt(end);
        if (quote ? code === quote || code === BACKSLASH || isControl(code) : !isNamePart(code)) break;
        hash = (hash * 31 + code) | 0;
      }
      const colon = quote ? end + 1 : end;
      if (end >= last || (quote ? code !== quote : end === i) || text.charCodeAt(colon) !== COLON) break;
      builder.key = keyOf(text, keyStart, end, hash & (KEY_SLOTS - 1));
      builder.keyAt = i;
      if (quote) reading.sawQuotedKey = true;
      else source.bareKeys = true;
      if (quote !== DOUBLE_QUOTE) source.note(quote ? "wrong-quotes" : "unquoted-key", i);
      state = "key-and-colon";
      i = colon + 1;
    } else if (quote) {
      let end = i + 1;
      let escaped = false;
      for (; end < last; end++) {
        code = text.charCodeAt(end);
        if (code > BACKSLASH) continue;
        if (code === quote || isControl(code)) break;
        if (code !== BACKSLASH) continue;
        code = text.charCodeAt(++end);
        if (code !== LETTER_N && code !== LETTER_T && code !== BACKSLASH && code !== DOUBLE_QUOTE && code !== quote)
          break;
        escaped = true;
      }
      if (end >= last || code !== quote || !endsPlainString(source, end, expected)) break;
      if (escaped && text.charCodeAt(i + 2) === COLON) break;
      if (quote === APOSTROPHE) source.note("wrong-quotes", i);
      const body = text.slice(i + 1, end);
      builder.put(escaped ? decodeString(body, quote === DOUBLE_QUOTE ? '"' : "'", source, i + 1) : body);
      state = "value";
      i = end + 1;
    } else if (opensJson(code)) {
      if (expected.length >= reading.limits.maxDepth) break;
      builder.open(code === OPEN_BRACE ? "}" : "]");
      state = "opener";
      i++;
    } else {
      i = code <= NINE ? plainNumber(reading, text, i) : plainLiteral(reading, text, i);
      if (i === start) break;
      state = "value";
    }
    if (before === "value") source.note("missing-comma", start);
  }
  reading.state = state;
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
  if (key.length <= LONGEST_KEPT_KEY) recentKeys[slot] = key;
  return key;
}

function endsWord(code: number): boolean {
  return (
    code === COMMA || code === LINE_FEED || code === CLOSE_BRACE || code === CLOSE_BRACKET || code === CARRIAGE_RETURN
  );
}

/** Up to 15 digits are exact as an integer, and so is their quotient by a power of ten. */
function plainNumber({ builder }: Reading, text: string, at: number): number {
  const first = text.charCodeAt(at) === MINUS ? at + 1 : at;
  let digits = 0;
  let point = -1;
  let end = first;
  let code = 0;
  for (; end < text.length; end++) {
    code = text.charCodeAt(end);
    if (isDigit(code)) digits = digits * 10 + code - ZERO;
    else if (code === DOT && point < 0) point = end;
    else break;
  }
  if (builder.inObject && code === COMMA && (end + 1 === text.length || isDigit(text.charCodeAt(end + 1)))) return at;
  const whole = (point < 0 ? end : point) - first;
  if (
    !endsWord(code) ||
    end - first > EXACT_DIGITS ||
    whole === 0 ||
    point === end - 1 ||
    (whole > 1 && text.charCodeAt(first) === ZERO)
  )
    return at;
  const size = point < 0 ? digits : digits / (POWERS_OF_TEN[end - point - 1] as number);
  builder.put(first > at ? -size : size, builder.wantsSpelling ? text.slice(at, end) : undefined);
  return end;
}

function plainLiteral({ builder, source }: Reading, text: string, at: number): number {
  const literal = LITERALS.get(text.charCodeAt(at));
  if (!literal) return at;
  const { word, value, isForeign } = literal;
  const end = at + word.length;
  if (end >= text.length || !endsWord(text.charCodeAt(end))) return at;
  for (let i = 1; i < word.length; i++) if (word.charCodeAt(i) !== text.charCodeAt(at + i)) return at;
  if (isForeign) source.note("foreign-literal", at);
  builder.put(value);
  return end;
}
