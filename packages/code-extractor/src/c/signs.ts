// The kind of a token that is a sign, which is its character code. Opening brackets are in head.ts.
export const AMPERSAND = 38;
export const CLOSE_PAREN = 41;
export const STAR = 42;
export const COMMA = 44;
export const DOT = 46;
export const COLON = 58;
export const SEMICOLON = 59;
export const EQUALS = 61;
export const CLOSE_ANGLE = 62;
export const CLOSE_SQUARE = 93;
export const OPEN_BRACE = 123;
export const CLOSE_BRACE = 125;
