// What the parser has just read.
export const OPENER = 0;
export const SEPARATOR = 1;
export const KEY = 2;
export const KEY_AND_COLON = 3;
export const VALUE = 4;
export const PART_OF_STRING = 5;
export const STRING = 6;
export const STRING_AND_PLUS = 7;
export const ELLIPSIS = 8;
