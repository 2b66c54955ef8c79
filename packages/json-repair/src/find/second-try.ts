// A reply that breaks off and starts its value again.
import { isRecord } from "@kit/core";
import type { Candidate } from "./candidate.js";
import { CONTEXT_LENGTH } from "./sighting.js";
import { matchAt } from "./text.js";

const OPENER_AFTER_SPACE = /\s[[{]/g;
/** A bracket after one of these is the next part of the same value. */
const EXPECTS_VALUE = /(?:[[{,]|["']\s*:|[\]}][ \t\r]*\n?)[ \t]*$/;
const STARTS_ANEW = /(?:\n|\w \w+[:.!])[ \t]*$/;
const GOES_ON = /\s*[,\]}"]/y;

/** Its opening brackets and its first key or item, with no space or quotes. */
export function openingOf(text: string, start: number, end: number): string {
  const head = text
    .slice(start, Math.min(end, start + CONTEXT_LENGTH))
    .replace(/^[\s[{]+/, (run) => run.replace(/\s/g, ""));
  return (head.split(/(?<=[:,])|[\r\n`]/, 1)[0] ?? "").replace(/[\s"']/g, "");
}

function opensAlike(reply: string, first: Candidate, start: number): boolean {
  return openingOf(reply, start, reply.length).startsWith(openingOf(reply, first.start, Math.min(first.end, start)));
}

/** The places in a broken value's text where it may start again: it opens alike there, and no part of it is due. */
export function* placesOfSecondTry(reply: string, broken: Candidate): Generator<number> {
  const text = reply.slice(broken.start, broken.end);
  for (const { index } of text.matchAll(OPENER_AFTER_SPACE)) {
    const at = broken.start + index + 1;
    const before = text.slice(Math.max(0, index - CONTEXT_LENGTH), index + 1);
    const isDue = EXPECTS_VALUE.test(/[\]}]\s*$/.test(before) ? before : before.trimEnd()) && broken.problem?.at !== at;
    if (!isDue && STARTS_ANEW.test(before) && opensAlike(reply, broken, at)) yield at;
  }
}

/** Whole, and not followed by the rest of something around it. */
export function standsAsSecondTry(reply: string, { problem, isUnclosed, end }: Candidate): boolean {
  return !problem && !isUnclosed && !matchAt(GOES_ON, reply, end);
}

/** Whether `second` is whole where `first` broke off, and opens alike or has all of its keys. */
export function isSecondTry(reply: string, first: Candidate, second: Candidate): boolean {
  if (!first.isUnclosed || second.problem || second.isUnclosed) return false;
  const keys = isRecord(first.value) ? Object.keys(first.value) : [];
  const { value } = second;
  return (
    opensAlike(reply, first, second.start) ||
    (keys.length > 0 && isRecord(value) && keys.every((key) => Object.hasOwn(value, key)))
  );
}
