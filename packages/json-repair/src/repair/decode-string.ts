import { findWrittenEscapes, isSuspectEscape } from "./backslashes.js";
import type { Source } from "./source.js";

const ESCAPES: Readonly<Record<string, string>> = {
  '"': '"',
  "\\": "\\",
  "/": "/",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
};
const HEX = /^[\da-fA-F]{4}$/;
const SHARE_PATH = /^\\\\[\w.-]{2,}\\\w/;

/**
 * Decodes what stands between the quotes. `at` is its offset in the source, for notes. A writer who left a line
 * break `isUnescaped` did not escape the backslash of `\frac` either.
 */
export function decodeString(body: string, opener: string, source: Source, at: number, isUnescaped = false): string {
  let decoded = "";
  let from = 0;
  let suspect = -1;
  let apostrophe = -1;
  for (let i = body.indexOf("\\"); i >= 0; i = body.indexOf("\\", from)) {
    const sign = body.charAt(i + 1);
    const character = ESCAPES[sign] ?? (sign === "'" || sign === opener ? sign : unicodeAt(body, i));
    if (character === undefined || (isUnescaped && isSuspectEscape(body, i))) {
      source.note("raw-backslash", at + i);
      return decodeRaw(body, opener);
    }
    if (sign === "'" && opener !== "'") apostrophe = i;
    else if (isSuspectEscape(body, i)) suspect = i;
    decoded += body.slice(from, i) + character;
    from = i + (sign === "u" ? 6 : 2);
  }
  if (apostrophe >= 0) source.note("escaped-apostrophe", at + apostrophe);
  if (suspect >= 0) source.note("suspect-escape", at + suspect);
  return decoded + body.slice(from);
}

function unicodeAt(body: string, i: number): string | undefined {
  const digits = body.slice(i + 2, i + 6);
  return body[i + 1] === "u" && HEX.test(digits) ? String.fromCharCode(Number.parseInt(digits, 16)) : undefined;
}

/**
 * For a string in which some backslash starts no escape. Two backslashes are still an escaped one, except where raw
 * text has two: a LaTeX line break and the start of a network path.
 */
function decodeRaw(body: string, opener: string): string {
  const isWritten = findWrittenEscapes(body);
  return body.replace(/\\(?:u[\da-fA-F]{4}|[\s\S])/g, (pair: string, i: number): string => {
    const sign = pair.charAt(1);
    if (sign === "\\") return /\s/.test(body.charAt(i + 2)) || (i === 0 && SHARE_PATH.test(body)) ? pair : sign;
    if (sign === '"' || sign === "'" || sign === opener) return sign;
    return unicodeAt(body, i) ?? (isWritten(i) ? pair : (ESCAPES[sign] ?? pair));
  });
}

/** Whether the backslash at `i` starts no escape of JSON. The caller has seen that the escape is not cut off. */
export function isRawBackslash(text: string, i: number): boolean {
  const sign = text.charAt(i + 1);
  return !(sign in ESCAPES) && sign !== "'" && unicodeAt(text, i) === undefined;
}

/** Whether the text ends inside the escape that starts at `i`, or between the two escapes of a surrogate pair. */
export function isHalfEscape(text: string, i: number): boolean {
  return text.length - i < 12 && /^(?:\\u[dD][89abAB][\da-fA-F]{2})?(?:\\(?:u[\da-fA-F]{0,3})?)?$/.test(text.slice(i));
}
