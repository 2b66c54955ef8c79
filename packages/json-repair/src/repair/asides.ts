// What stands between the tokens of a value and is none of them.
import { BACKTICK, CLOSE_PAREN, DOT, ELLIPSIS, HASH, LINE_FEED, OPEN_PAREN, SLASH, SPACE, TILDE } from "./ascii.js";
import { isWordy } from "./characters.js";
import { type Reading, startsMember } from "./reading.js";
import { NEED_MORE, STOP, WINDOW } from "./source.js";

const MARKER = /\*{0,2}[A-Z_]{2,40}\*{0,2} ?= ?[[{]/y;
/** `#1"` and `//host"` are strings that lack their first quote. */
const UNOPENED_STRING = /(?:#|\/\/)[^\s"][^"\n]{0,200}",?\r?\n/y;
const COLOUR = /#[\da-fA-F]{1,8}(?=[,\]\n\r])/y;
const HASHTAG = /#[\p{L}\d_-]{1,60}(?=[,\]\n\r])/uy;
/** `// ... 40 more items` and `// rest of the rows omitted`. */
const STANDS_FOR_ITEMS =
  /^(?:#|\/.)\s*(?:\.\.\.|…|etc\b|and so on|(?:and |add )?(?:\d+ )?more\b|(?:the )?(?:rest|remaining)\b)|\b(?:omitted|for brevity|truncated)\b/i;

/** Passes what is neither key nor value: a comment, a remark, an ellipsis, a closing fence. Gives `i` for anything else. */
export function passAside(reading: Reading, code: number, i: number): number {
  const { source, state } = reading;
  const { text } = source;
  if (code === OPEN_PAREN) {
    if (state !== "value" && !(state === "separator" && reading.builder.inObject)) return i;
    source.look(i);
    const end = source.pastRemark(i, reading.builder.inObject);
    if (source.mustWait()) return NEED_MORE;
    return end === undefined ? i : reading.repair("remark", i, end);
  }
  if (code === SLASH || code === HASH) return passComment(reading, code, i);
  if (code === DOT || code === ELLIPSIS || code === BACKTICK || code === TILDE) {
    source.look(i);
    if (source.ellipsisAt(i)) return passEllipsis(reading, i);
    if (source.fenceAt(i) && (state !== "key-and-colon" || text[i - 1] === "\n")) return STOP;
    return source.mustWait() ? NEED_MORE : i;
  }
  // At the margin, a word after a blank line is prose that follows an unclosed value, and NAME= is a marker.
  if (text.charCodeAt(i - 1) !== LINE_FEED || reading.builder.expected.length === 0) return i;
  MARKER.lastIndex = i;
  if (MARKER.test(text)) return STOP;
  source.look(i);
  const paragraph = /\n\r?\n$/.test(text.slice(Math.max(0, i - 3), i));
  return paragraph && !source.bareKeys && !source.valueAt(i) && source.keyAt(i) !== "bare" ? STOP : i;
}

function passComment(reading: Reading, code: number, i: number): number {
  const { text, final } = reading.source;
  const second = text.charAt(i + 1);
  if (!second) return NEED_MORE;
  const word = reading.builder.inObject ? COLOUR : HASHTAG;
  word.lastIndex = i;
  const isText =
    code === HASH
      ? (reading.state === "key-and-colon" && second > " ") || (startsMember(reading.state) && word.test(text))
      : second !== "/" && second !== "*";
  UNOPENED_STRING.lastIndex = i;
  if (isText || (reading.state !== "value" && UNOPENED_STRING.test(text))) return i;
  const block = code === SLASH && second === "*";
  const end = text.indexOf(block ? "*/" : "\n", block ? i + 2 : i);
  if (end < 0 && !final) return NEED_MORE;
  if (STANDS_FOR_ITEMS.test(text.slice(i, Math.min(end < 0 ? text.length : end, i + WINDOW))))
    reading.source.note("ellipsis", i);
  return reading.repair("comment", i, end < 0 ? text.length : end + (block ? 2 : 0));
}

/** Drops `...`, and words after it such as `... 20 more`. */
function passEllipsis(reading: Reading, at: number): number {
  const { source } = reading;
  let end = at;
  while (source.at(end) === DOT || source.at(end) === ELLIPSIS) end++;
  let words = end;
  for (
    let code = source.at(words);
    code === SPACE || code === DOT || code === OPEN_PAREN || code === CLOSE_PAREN || isWordy(code);
  )
    code = source.at(++words);
  if (source.mustWait()) return NEED_MORE;
  if (source.kindAt(words) !== "colon" && !source.valueAt(source.skipBlank(end))) end = words;
  else if (/^ *\d+ +[a-z]/i.test(source.text.slice(end, words))) end = words;
  reading.state = "ellipsis";
  return reading.repair("ellipsis", at, end);
}
