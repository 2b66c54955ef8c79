// The values of number, character and string literals.
import { constant } from "./forms.js";
import type { Constant } from "./syntax.js";
import { INT, UNSIGNED } from "./types.js";

const INTEGER = /^(-?)(0x[\da-f]+|0b[01]+|\d+)([ulz]*)$/i;
const ESCAPE = /\\(?:x[\da-f]+|[0-7]{1,3}|.)/gis;
const ESCAPED: Readonly<Record<string, string>> = { "\\n": "\n", "\\t": "\t", "\\r": "\r", "\\0": "\0" };

export function readNumber(written: string, line: number): Constant {
  const [, minus, digits, suffix = ""] = INTEGER.exec(written.replaceAll("'", "")) ?? [];
  const value = digits === undefined ? Number.NaN : Number(digits.replace(/^0(?=\d)/, "0o")) * (minus ? -1 : 1);
  return constant(Number.isSafeInteger(value) ? value : undefined, line, /u/i.test(suffix) ? UNSIGNED : INT);
}

/** Without its quotes. Each escape is one character, though not always the right one. */
export function readText(written: string): string {
  return written.slice(written.search(/["']/) + 1, -1).replace(ESCAPE, (each) => ESCAPED[each] ?? each.charAt(1));
}

export function readCharacter(written: string, line: number): Constant {
  const isPlain = !/\\[x\dabfv]/.test(written) || written === "'\\0'";
  return constant(isPlain ? readText(written).codePointAt(0) : undefined, line);
}
