// The kinds of character that the parser tells apart outside strings.
import { APOSTROPHE, BACKTICK, isAscii, isNamePart } from "./ascii.js";

const CHARACTERS = {
  other: "",
  space: " \t\n\r",
  "odd-space":
    "\v\f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u200b\u2028\u2029\u202f\u205f\u2060\u3000\ufeff",
  quote: "\"'`“”„‘’＂",
  comma: ",;，",
  colon: ":=：",
  "{": "{｛",
  "[": "[［",
  "(": "(",
  "}": "}｝",
  "]": "]］",
  ")": ")",
} as const;

/** `end` is past the end of the text, or of what a look ahead may see. */
export type Kind = keyof typeof CHARACTERS | "end";
export type Opener = "{" | "[" | "(";
export type Closer = "}" | "]" | ")";

export const CLOSER_OF: Readonly<Record<Opener, Closer>> = { "{": "}", "[": "]", "(": ")" };

const LEFT_SINGLE_QUOTE = 0x2018;
const RIGHT_SINGLE_QUOTE = 0x2019;
const KINDS = Object.keys(CHARACTERS) as Kind[];
/** For each UTF-16 code unit, the index of its kind. */
const KIND_INDEXES = new Uint8Array(0x10000);
for (const [index, characters] of Object.values(CHARACTERS).entries())
  for (const character of characters) KIND_INDEXES[character.charCodeAt(0)] = index;

/** `NO_CHARACTER`, and the NaN of `charCodeAt` outside its text, are the `end`. */
export function kindOf(code: number): Kind {
  return code >= 0 ? (KINDS[KIND_INDEXES[code] as number] as Kind) : "end";
}

export function isOpener(kind: Kind): kind is Opener {
  return kind === "{" || kind === "[" || kind === "(";
}

export function isCloser(kind: Kind): kind is Closer {
  return kind === "}" || kind === "]" || kind === ")";
}

export function isSpace(kind: Kind): boolean {
  return kind === "space" || kind === "odd-space";
}

/** A letter of any script, a digit or `_`. */
export function isWordy(code: number): boolean {
  return isAscii(code) ? isNamePart(code) : kindOf(code) === "other";
}

export function isApostrophe(code: number): boolean {
  return code === APOSTROPHE || code === LEFT_SINGLE_QUOTE || code === RIGHT_SINGLE_QUOTE;
}

/** A straight quote is closed by itself alone. A curly one is closed by any single, or any double, quote. */
export function closes(opener: number, code: number): boolean {
  if (isAscii(opener)) return code === opener;
  return kindOf(code) === "quote" && code !== BACKTICK && isApostrophe(code) === isApostrophe(opener);
}
