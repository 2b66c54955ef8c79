// Characters by the number that `charCodeAt` gives.

export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const SPACE = 0x20;
export const DOUBLE_QUOTE = 0x22;
export const HASH = 0x23;
export const DOLLAR = 0x24;
export const APOSTROPHE = 0x27;
export const OPEN_PAREN = 0x28;
export const CLOSE_PAREN = 0x29;
export const ASTERISK = 0x2a;
export const PLUS = 0x2b;
export const COMMA = 0x2c;
export const MINUS = 0x2d;
export const DOT = 0x2e;
export const SLASH = 0x2f;
export const ZERO = 0x30;
export const NINE = 0x39;
export const COLON = 0x3a;
export const SEMICOLON = 0x3b;
export const EQUALS = 0x3d;
export const AT_SIGN = 0x40;
export const OPEN_BRACKET = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_BRACKET = 0x5d;
export const UNDERSCORE = 0x5f;
export const BACKTICK = 0x60;
export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;
export const TILDE = 0x7e;
export const ELLIPSIS = 0x2026;
/** What a look ahead gives past the end of what it may see. */
export const NO_CHARACTER = -1;

const LOWER_A = 0x61;
const LOWER_Z = 0x7a;
const UPPER_A = 0x41;
const UPPER_Z = 0x5a;
const LAST_ASCII = 0x7f;

export function isAscii(code: number): boolean {
  return code <= LAST_ASCII;
}

export function isControl(code: number): boolean {
  return code < SPACE;
}

export function isDigit(code: number): boolean {
  return code >= ZERO && code <= NINE;
}

export function isLowerCase(code: number): boolean {
  return code >= LOWER_A && code <= LOWER_Z;
}

/** An ASCII letter, a digit or `_`. */
export function isNamePart(code: number): boolean {
  return isLowerCase(code) || (code >= UPPER_A && code <= UPPER_Z) || isDigit(code) || code === UNDERSCORE;
}

/** The four kinds of space that JSON allows. */
export function isJsonSpace(code: number): boolean {
  return code === SPACE || code === LINE_FEED || code === CARRIAGE_RETURN || code === TAB;
}

export function opensJson(code: number): boolean {
  return code === OPEN_BRACE || code === OPEN_BRACKET;
}

export function closesJson(code: number): boolean {
  return code === CLOSE_BRACE || code === CLOSE_BRACKET;
}
