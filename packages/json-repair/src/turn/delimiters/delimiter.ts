// A delimiter as a list of parts, and the match of one part in text that may not have arrived in full. No part looks
// back on a choice, and each has a longest length, so the work at one place is bounded.

import { matchAt } from "../../find/text.js";

/** The part of a reply that is at hand. */
export interface Window {
  readonly text: string;
  /** The offset of `text` in the reply. */
  readonly start: number;
  readonly isComplete: boolean;
  readonly toolNames: readonly string[];
}

type Placeholder = keyof typeof PLACEHOLDERS;
type Field = "name" | "id" | "key" | "type";
export type Part =
  | { readonly is: "literal"; readonly text: string }
  | { readonly is: "reply-start" | "line-start" | "space" | "line-break" | "reply-end" | "here" }
  | {
      readonly is: "placeholder";
      readonly name: Placeholder;
      readonly into: Field | undefined;
      readonly stopsAt: string;
    };

/** What follows this in a delimiter must be there, and is left to be read. */
export const FOLLOWED_BY = "{here}";
/** The most that a part looks back. */
export const LOOK_BACK = 16;
const AT_REPLY_START = /(?<=^\s{0,8})/y;
/** Or just after a token. */
export const AT_LINE_START = /(?<=(?:^\ufeff?|\n)[ \t]{0,3}|[^\s=-]>)/y;
/** What `pastPart` gives in place of an offset. */
export const NO_MATCH = -1;
export const RAN_OUT = -2;

const NAME = /[^\s<>"'`{}()[\],;=|｜*]{0,128}/y;
const PLACEHOLDERS = {
  name: { run: NAME, into: "name" },
  tool: { run: NAME, into: "name" },
  id: { run: NAME, into: "id" },
  type: { run: NAME, into: "type" },
  key: { run: /(?:[^\s<>"/][^\r\n<>"]{0,127})?/y, into: "key" },
  word: { run: NAME, into: undefined },
  any: { run: /[^\r\n{]{0,100}/y, into: undefined },
} as const;
const PIECE = /(\{(?:name|tool|id|type|key|word|any|start|line|end|here)\}|\s+)|(?<=>)(?=<)/;
const SPACE = /\s{0,500}/y;
const REST_OF_LINE = /[^\S\n]{0,500}/y;

export function partsOf(delimiter: string): Part[] {
  const pieces = delimiter
    .trim()
    .replace(/^(\{(?:start|line)\})\s+/, "$1")
    .split(PIECE)
    .map((piece: string | undefined) => piece ?? " ")
    .filter((piece) => piece !== "");
  return pieces.flatMap((piece, i): Part[] => {
    const next = pieces.slice(i + 1).find((each) => each.trim() && each !== FOLLOWED_BY) ?? "";
    if (!piece.trim()) return [{ is: "space" }];
    if (piece === FOLLOWED_BY) return [{ is: "here" }];
    if (piece === "{start}") return [{ is: "reply-start" }];
    if (piece === "{end}") return [{ is: "reply-end" }];
    if (piece === "{line}" && i === 0) return [{ is: "line-start" }];
    if (piece === "{line}")
      return next && pieces[i + 1] !== FOLLOWED_BY ? [{ is: "line-break" }, { is: "space" }] : [{ is: "line-break" }];
    const name = piece.slice(1, -1) as Placeholder;
    if (!piece.startsWith("{") || !Object.hasOwn(PLACEHOLDERS, name)) return [{ is: "literal", text: piece }];
    // A word after white space, as in `{name} json`, may also be a part of the name.
    const isStop = !/^\{\w+\}$/.test(next) && !(/^\w/.test(next) && pieces[i + 1] !== next);
    const stopsAt = (isStop && next) || (name === "key" ? " " : "");
    return [{ is: "placeholder", name, into: PLACEHOLDERS[name].into, stopsAt }];
  });
}

/** Offsets are in the window's text. */
export function pastPart(part: Part, window: Window, at: number): number {
  const { text, isComplete } = window;
  switch (part.is) {
    case "literal":
      return pastLiteral(part.text, text, at);
    case "placeholder":
      return pastPlaceholder(part.name, part.stopsAt, window, at);
    case "here":
      return at;
    case "reply-start":
      return window.start === 0 && at < LOOK_BACK && matchAt(AT_REPLY_START, text, at) ? at : NO_MATCH;
    case "line-start":
      return matchAt(AT_LINE_START, text, at) ? at : NO_MATCH;
    case "line-break": {
      const end = endOfRun(REST_OF_LINE, text, at);
      return end === text.length ? RAN_OUT : text[end] === "\n" ? end + 1 : NO_MATCH;
    }
    default: {
      const end = endOfRun(SPACE, text, at);
      if (end === text.length) return isComplete ? end : RAN_OUT;
      return part.is === "space" ? end : NO_MATCH;
    }
  }
}

export function endOfRun(run: RegExp, text: string, at: number): number {
  run.lastIndex = at;
  run.test(text);
  return run.lastIndex;
}

function pastLiteral(literal: string, text: string, at: number): number {
  if (text.startsWith(literal, at)) return at + literal.length;
  return text.length - at < literal.length && literal.startsWith(text.slice(at)) ? RAN_OUT : NO_MATCH;
}

function pastPlaceholder(name: Placeholder, stopsAt: string, window: Window, at: number): number {
  const { text, toolNames, isComplete } = window;
  const { run, into } = PLACEHOLDERS[name];
  if (name === "tool" && !toolNames.some((tool) => pastLiteral(tool, text, at) !== NO_MATCH)) return NO_MATCH;
  const longest = endOfRun(run, text, at);
  let end = into ? Math.min(at + 1, longest) : at;
  while (end < longest && (text[end] !== stopsAt[0] || pastLiteral(stopsAt, text, end) === NO_MATCH)) end++;
  const mayGoOn = end === text.length || (end < longest && pastLiteral(stopsAt, text, end) === RAN_OUT);
  if (mayGoOn && (!isComplete || end === at || name === "tool")) return RAN_OUT;
  return (into && end === at) || (name === "tool" && !toolNames.includes(text.slice(at, end))) ? NO_MATCH : end;
}

/** Whether a delimiter is a token that prose does not hold by chance, as `<tool_call>` is, and `Action:` is not. */
export function isToken(delimiter: string): boolean {
  return /^(?!\p{L})[<[\]\P{ASCII}][^{]{2}/u.test(delimiter.trim());
}
