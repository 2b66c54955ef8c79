// The kinds of character that the parser tells apart outside strings.
export const OTHER = 0;
export const SPACE = 1;
export const ODD_SPACE = 2;
export const QUOTE = 3;
export const COMMA = 4;
export const COLON = 5;
export const OPEN_OBJECT = 6;
export const OPEN_ARRAY = 7;
export const OPEN_TUPLE = 8;
export const CLOSE_OBJECT = 9;
export const CLOSE_ARRAY = 10;
export const CLOSE_TUPLE = 11;
/** Past the end of the text, or of what a look ahead may see. */
export const END = 12;

const KINDS = new Uint8Array(0x10000);
for (const [kind, characters] of [
  "",
  " \t\n\r",
  "\v\f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u200b\u2028\u2029\u202f\u205f\u2060\u3000\ufeff",
  "\"'`“”„‘’＂",
  ",;，",
  ":=：",
  "{｛",
  "[［",
  "(",
  "}｝",
  "]］",
  ")",
].entries()) {
  for (const character of characters) KINDS[character.charCodeAt(0)] = kind;
}

export function kindOf(code: number): number {
  return code < 0 ? END : (KINDS[code] as number);
}

export function isOpener(kind: number): boolean {
  return kind >= OPEN_OBJECT && kind <= OPEN_TUPLE;
}

export function isCloser(kind: number): boolean {
  return kind >= CLOSE_OBJECT && kind <= CLOSE_TUPLE;
}

export function isSpace(kind: number): boolean {
  return kind === SPACE || kind === ODD_SPACE;
}

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

/** A letter of any script, a digit or `_`. */
export function isWordy(code: number): boolean {
  return code < 128 ? isDigit(code) || code === 95 || ((code | 32) >= 97 && (code | 32) <= 122) : KINDS[code] === OTHER;
}

export function isApostrophe(code: number): boolean {
  return code === 39 || code === 0x2018 || code === 0x2019;
}

/** A straight quote is closed by itself alone. A curly one is closed by any single, or any double, quote. */
export function closes(opener: number, code: number): boolean {
  if (opener < 128) return code === opener;
  return KINDS[code] === QUOTE && code !== 96 && isApostrophe(code) === isApostrophe(opener);
}
