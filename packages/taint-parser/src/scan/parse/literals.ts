// The values of number, character and string literals.
import { constant } from "./forms.js";
import type { Constant } from "./syntax.js";
import { type CType, INT, LONG, SIZE, UNSIGNED } from "./types.js";

const INTEGER = /^(-?)(0x[\da-f]+|0b[01]+|\d+)([ulz]*)$/i;
const ESCAPE = /\\(?:x[\da-f]+|[0-7]{1,3}|.)/gis;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", a: "\x07", b: "\b", f: "\f", v: "\v" };

/** A hexadecimal or octal number is unsigned where it does not fit the signed type. */
function typeOfNumber(value: number, isDecimal: boolean, suffix: string): CType {
  const isUnsigned = /u/i.test(suffix);
  if (/[lz]/i.test(suffix) || Math.abs(value) >= 2 ** (isUnsigned || !isDecimal ? 32 : 31))
    return isUnsigned || value >= 2 ** 63 ? SIZE : LONG;
  return isUnsigned || value >= 2 ** 31 ? UNSIGNED : INT;
}

export function readNumber(written: string, line: number): Constant {
  const [, minus, digits, suffix = ""] = INTEGER.exec(written.replaceAll("'", "")) ?? [];
  const value = digits === undefined ? Number.NaN : Number(digits.replace(/^0(?=\d)/, "0o")) * (minus ? -1 : 1);
  const known = Number.isSafeInteger(value) ? value + 0 : /^0xf{16}$/i.test(digits ?? "") ? -1 : undefined;
  return constant(known, line, typeOfNumber(value, !digits?.startsWith("0"), suffix));
}

function characterOf(written: string): string {
  const code = written.slice(1);
  if (/^(?:x.|[0-7])/i.test(code)) return String.fromCharCode(Number(`0${/^x/i.test(code) ? "" : "o"}${code}`) % 256);
  return ESCAPED[code] ?? code;
}

/** Without its quotes. */
export function readText(written: string): string {
  return written.slice(written.search(/["']/) + 1, -1).replace(ESCAPE, characterOf);
}

export function readCharacter(written: string, line: number): Constant {
  const text = readText(written);
  return constant(text.length === 1 ? text.charCodeAt(0) : undefined, line);
}
