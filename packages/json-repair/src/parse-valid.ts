// The fast path: valid JSON costs `JSON.parse`, a walk for its depth and a look at each escape.

import { isDeeperThan } from "@kit/core";
import { OPEN_BRACE, OPEN_BRACKET, opensJson } from "./repair/ascii.js";
import { isSuspectEscape } from "./repair/backslashes.js";
import type { Note } from "./repair/repair-log.js";

/** A first key with no double quotes, and a comma before the last brackets. */
const BROKEN_START = /^[[\s]{0,40}\{\s{0,40}[\w']/;
const BROKEN_END = /,\s*[\]}][\s\]}]*$/;
const END_LENGTH = 40;

/** The value of valid JSON, or undefined. */
export function parseValid(text: string): unknown {
  // A parse that fails is work lost, so the first and last characters are asked first.
  const trimmed = text.trim();
  const first = trimmed.charCodeAt(0);
  const closer = first === OPEN_BRACE ? "}" : "]";
  if (opensJson(first) ? !trimmed.endsWith(closer) : !/^["\dtfn-]/.test(trimmed)) return undefined;
  if (opensJson(first) && (BROKEN_START.test(trimmed) || BROKEN_END.test(trimmed.slice(-END_LENGTH)))) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether the text opens more containers in a row than the limit, which needs no parse to tell. */
export function startsTooDeep(text: string, maxDepth: number): boolean {
  if (text.length <= maxDepth) return false;
  for (let i = 0; i <= maxDepth; i++) if (text.charCodeAt(i) !== OPEN_BRACKET) return false;
  return true;
}

export function isTooDeep(value: unknown, textLength: number, maxDepth: number): boolean {
  // Each level takes two brackets.
  return textLength >= 2 * (maxDepth + 1) && isDeeperThan(value, maxDepth);
}

/** Each escape that was more likely meant as a backslash, as in `\frac` or `\theta`. */
export function suspectEscapes(text: string): Note[] {
  const notes: Note[] = [];
  for (let at = text.indexOf("\\"); at >= 0; at = text.indexOf("\\", at + 2)) {
    if (isSuspectEscape(text, at)) notes.push({ code: "suspect-escape", at });
  }
  return notes;
}
