// Where a value in brackets or quotes ends, by its brackets and quotes alone. That is exact for valid JSON and Python.

import { matchAt } from "../../find/text.js";
import type { InputBuffer, Wait } from "../delimiters/input-buffer.js";

/** What counts outside strings. A sign that is no bracket or quote ends the search. */
export interface Syntax {
  readonly signs: RegExp;
  readonly stringsEndWithLine?: boolean;
}

export const IN_JSON: Syntax = { signs: /["'[\]{}<`]/g };
/** In prose a quote may never close, and must not hide what follows. */
export const IN_PROSE: Syntax = { signs: /(?<!\w)'|["[\]{}<`]/g, stringsEndWithLine: true };
export const IN_PYTHON: Syntax = { signs: /"{3}|'{3}|["'()[\]{}]/g };

const IN_STRING = /\\|\n|["']/g;
const LONGEST_SIGN = 3;

export interface Extent {
  readonly end: number;
  readonly isClosed: boolean;
}

/** Before each wait, `passed` is told how far the value has come. */
export function* extentOf(
  input: InputBuffer,
  start: number,
  syntax: Syntax,
  passed?: (to: number) => void,
): Wait<Extent> {
  let depth = 0;
  let quote = "";
  for (let at = start; ; yield at) {
    input.reach(at);
    const { text, isComplete, start: base } = input;
    for (;;) {
      const sign = matchAt(quote ? IN_STRING : syntax.signs, text, at - base);
      at = base + (sign?.index ?? text.length);
      if (!sign || (!isComplete && mayGoOn(sign[0], text, sign.index, syntax))) break;
      const [found] = sign;
      if (quote) {
        if (found === "\n" && syntax.stringsEndWithLine) return { end: at, isClosed: false };
        const closes = text.startsWith(quote, sign.index);
        at = Math.min(at + (closes ? quote.length : found === "\\" ? 2 : 1), input.length);
        if (closes) quote = "";
        if (closes && depth === 0) return { end: at, isClosed: true };
        continue;
      }
      if (found === "<" || found === "`") return { end: at, isClosed: false };
      at += found.length;
      if (found[0] === '"' || found[0] === "'") quote = found;
      else depth += "([{".includes(found) ? 1 : -1;
      if (depth === 0 && !quote) return { end: at, isClosed: true };
    }
    if (isComplete) return { end: at, isClosed: false };
    passed?.(at);
  }
}

/** A backslash needs the character after it, and a quote in Python may be the first of three. */
function mayGoOn(sign: string, text: string, at: number, syntax: Syntax): boolean {
  const left = text.length - at;
  if (sign === "\\") return left < 2;
  return syntax === IN_PYTHON && left < LONGEST_SIGN && /^(?:"+|'+)$/.test(text.slice(at));
}
