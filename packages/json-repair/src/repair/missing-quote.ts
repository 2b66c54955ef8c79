// What shows that a string lacks its closing quote: the next member, the next items or a fence, inside its text.
import { isControl } from "./ascii.js";
import type { Closer } from "./characters.js";
import { FENCE_LENGTH, type Source } from "./source.js";

/** A quoted key, a colon and the start of a value. */
export function memberAt(source: Source, at: number): boolean {
  return source.keyAt(at) === "quoted" && source.valueAt(source.skipBlank(source.pastColon));
}

const LAST_MEMBER = /"?\w{1,40}" ?: ?(?:"[^"\n]{0,200}"|-?[\d.]{1,40})[ \t]*\r?\n\s{0,20}(?:\}|```|$)/y;

/** Whether `"answer": "5"` stands here, and ends its line and its object. Its first quote may be missing. */
export function isLastMember({ text, final }: Source, at: number): boolean {
  LAST_MEMBER.lastIndex = at;
  return final && LAST_MEMBER.test(text);
}

/** Whole strings with commas between them, up to the end of the line or of the array. */
export function itemsAt(source: Source, from: number, closer: Closer | undefined): boolean {
  const quote = source.at(from);
  for (let i = from; source.at(i) === quote; ) {
    for (i++; source.at(i) !== quote; i++) if (isControl(source.at(i))) return false;
    i = source.skipBlank(i + 1);
    if (source.kindAt(i) !== "comma") return source.kindAt(i) === closer;
    i = source.skipBlank(i + 1);
    if (source.crossedLine) return source.at(i) === quote;
  }
  return false;
}

/** A fence that ends the string's first line, after a closing bracket or at the end of the text. -1 for none. */
export function findFenceAtLineEnd(text: string, from: number): number {
  const lineEnd = text.indexOf("\n", from);
  const line = text.slice(from, lineEnd < 0 ? undefined : lineEnd).trimEnd();
  const ending = lineEnd < 0 && line.indexOf("```") === line.length - FENCE_LENGTH ? /```$/ : /[\]}] ?```$/;
  return ending.test(line.slice(-2 - FENCE_LENGTH)) ? from + line.length - FENCE_LENGTH : -1;
}
