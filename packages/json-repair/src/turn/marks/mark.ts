// Matches one mark at one place, in text that may not have arrived in full. It never looks back on a choice,
// and each placeholder has a longest length, so the work at one place is bounded.

import { matchAt } from "../../find/text.js";

/** The part of a reply that is at hand. */
export interface Window {
  readonly text: string;
  /** The offset of `text` in the reply. */
  readonly start: number;
  readonly isComplete: boolean;
  readonly toolNames: readonly string[];
}

export interface Fields {
  name?: string;
  id?: string;
  key?: string;
  type?: string;
}

/** Its offsets are in the reply. */
export interface Match extends Fields {
  start: number;
  end: number;
  /** Where the match ends with what had to follow it. */
  reach: number;
  /** The text ended first. */
  isPartial: boolean;
}

type Placeholder = keyof typeof FIELDS;
type Part =
  | { readonly is: "literal"; readonly text: string }
  | { readonly is: "space" | "line" | "end" | "here" }
  | { readonly is: "field"; readonly field: Placeholder; readonly stopsAt: string };

export interface Mark {
  /** Looks back from where the mark starts. */
  readonly anchor: RegExp | undefined;
  /** The literal text that it starts with, if any. */
  readonly head: string;
  readonly parts: readonly Part[];
}

/** What follows this in a mark must be there, and is left to be read. */
export const FOLLOWED_BY = "{here}";
/** The most that an anchor looks back. */
export const LOOK_BACK = 16;

const NAME = /[^\s<>"'`{}()[\],;=|｜*]{0,128}/y;
const FIELDS = {
  name: { run: NAME, into: "name" },
  tool: { run: NAME, into: "name" },
  id: { run: NAME, into: "id" },
  type: { run: NAME, into: "type" },
  key: { run: /(?:[^\s<>"/][^\r\n<>"]{0,127})?/y, into: "key" },
  word: { run: NAME, into: undefined },
  any: { run: /[^\r\n{]{0,100}/y, into: undefined },
} as const;
const ANCHORS = { "{start}": /(?<=^\s{0,8})/y, "{line}": /(?<=(?:^\ufeff?|\n)[ \t]{0,3}|[^\s=-]>)/y };
const PIECE = /(\{(?:name|tool|id|type|key|word|any|line|end|here)\}|\s+)|(?<=>)(?=<)/;
const SPACE = /\s{0,500}/y;
const REST_OF_LINE = /[^\S\n]{0,500}/y;
const NO_MATCH = -1;
const RAN_OUT = -2;

export function compileMark(source: string): Mark {
  const [, anchor, rest = ""] = /^(\{start\}|\{line\})?(.*)$/s.exec(source.trim()) ?? [];
  const pieces = rest
    .trim()
    .split(PIECE)
    .map((piece: string | undefined) => piece ?? " ")
    .filter((piece) => piece !== "");
  const parts = pieces.flatMap((piece, i): Part[] => {
    const word = /^\{(\w+)\}$/.exec(piece)?.[1] ?? "";
    if (!piece.trim()) return [{ is: "space" }];
    if (word === "here" || word === "end") return [{ is: word }];
    if (word === "line")
      return i + 1 < pieces.length && pieces[i + 1] !== FOLLOWED_BY ? [{ is: word }, { is: "space" }] : [{ is: word }];
    if (!Object.hasOwn(FIELDS, word)) return [{ is: "literal", text: piece }];
    const next = pieces.slice(i + 1).find((each) => each.trim() && each !== FOLLOWED_BY) ?? "";
    // A word after white space, as in `{name} json`, may also be a part of the name.
    const isStop = !/^\{\w+\}$/.test(next) && !(/^\w/.test(next) && pieces[i + 1] !== next);
    return [{ is: "field", field: word as Placeholder, stopsAt: (isStop && next) || (word === "key" ? " " : "") }];
  });
  const [first] = parts;
  return { anchor: ANCHORS[anchor as keyof typeof ANCHORS], head: first?.is === "literal" ? first.text : "", parts };
}

export function matchMark({ anchor, head, parts }: Mark, window: Window, from: number): Match | undefined {
  const { text, start } = window;
  let at = from - start;
  if (pastLiteral(head, text, at) === NO_MATCH || (anchor && !matchAt(anchor, text, at))) return undefined;
  const match: Match = { start: from, end: NO_MATCH, reach: from, isPartial: false };
  for (const part of parts) {
    if (part.is === "here") match.end = start + at;
    else at = pastPart(part, window, at, match);
    if (at === NO_MATCH) return undefined;
    if (at === RAN_OUT) {
      match.isPartial = true;
      at = text.length;
      break;
    }
  }
  match.reach = start + at;
  if (match.end === NO_MATCH) match.end = match.reach;
  return match;
}

function pastPart(part: Part, window: Window, at: number, fields: Fields): number {
  const { text, isComplete } = window;
  if (part.is === "literal") return pastLiteral(part.text, text, at);
  if (part.is === "field") return pastField(part.field, part.stopsAt, window, at, fields);
  const end = endOfRun(part.is === "line" ? REST_OF_LINE : SPACE, text, at);
  if (end === text.length) return isComplete && part.is !== "line" ? end : RAN_OUT;
  if (part.is === "space") return end;
  return part.is === "line" && text[end] === "\n" ? end + 1 : NO_MATCH;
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

function pastField(field: Placeholder, stopsAt: string, window: Window, at: number, fields: Fields): number {
  const { text, toolNames, isComplete } = window;
  const { run, into } = FIELDS[field];
  if (field === "tool" && !toolNames.some((name) => pastLiteral(name, text, at) !== NO_MATCH)) return NO_MATCH;
  const longest = endOfRun(run, text, at);
  let end = into ? Math.min(at + 1, longest) : at;
  while (end < longest && !(stopsAt && pastLiteral(stopsAt, text, end) !== NO_MATCH)) end++;
  const value = text.slice(at, end);
  const mayGoOn = end === text.length || (end < longest && pastLiteral(stopsAt, text, end) === RAN_OUT);
  if (mayGoOn && (!isComplete || value === "" || field === "tool")) return RAN_OUT;
  if ((into && value === "") || (field === "tool" && !toolNames.includes(value))) return NO_MATCH;
  if (into) fields[into] ??= value.trimEnd();
  return end;
}

/** Whether a mark is a token that prose does not hold by chance, as `<tool_call>` is, and `Action:` is not. */
export function isSign(source: string): boolean {
  return /^[<[\]\P{ASCII}][^{]{2}/u.test(source.trim()) && !/^\p{L}/u.test(source.trim());
}
