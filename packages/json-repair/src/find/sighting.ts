// A candidate with the text around it, as the rules that rank it see it.
import type { Candidate } from "./candidate.js";
import { matchAt, skipSpace } from "./text.js";

/** The fenced block that the scan is in. */
export interface Fence {
  /** In lower case; empty when it has none. */
  readonly language: string;
  readonly bodyStart: number;
}

export interface Sighting extends Pick<Candidate, "value" | "problem" | "counts" | "sawQuotedKey" | "isUnclosed"> {
  /** The text just before it, its own first characters, and the character after it. */
  readonly before: string;
  readonly head: string;
  readonly next: string;
  /** The language of its fenced block, and whether it is the first thing there. */
  readonly language: string | undefined;
  readonly opensBlock: boolean;
  /** Nothing but space and reasoning comes before it. */
  readonly isFirst: boolean;
  /** And nothing but space after it. */
  readonly isOnly: boolean;
  /** It has its lines to itself. */
  readonly isAlone: boolean;
}

export const CONTEXT_LENGTH = 40;
export const HEAD_LENGTH = 200;

const STARTS_LINE = /(?:[\n>▷]|```json|THINK\])[ \t]*$/i;
const REST_OF_LINE = /[ \t;,.`]*(?:\r?\n|$|<[|/])/y;

export function isJsonLanguage(language: string | undefined): boolean {
  return language?.startsWith("json") ?? false;
}

export function sightingOf(
  { start, end, value, problem, counts, sawQuotedKey, isUnclosed }: Candidate,
  reply: string,
  fence: Fence | undefined,
  isFirst: boolean,
): Sighting {
  const before = reply.slice(Math.max(0, start - CONTEXT_LENGTH), start);
  const endsLine = matchAt(REST_OF_LINE, reply, end) !== null || isUnclosed || problem !== undefined;
  return {
    value,
    problem,
    counts,
    sawQuotedKey,
    isUnclosed,
    before,
    head: reply.slice(start, start + HEAD_LENGTH),
    next: reply.charAt(end),
    language: fence?.language,
    opensBlock: fence !== undefined && start - fence.bodyStart < CONTEXT_LENGTH,
    isFirst,
    isOnly: isFirst && skipSpace(reply, end) === reply.length,
    isAlone: (isFirst || STARTS_LINE.test(before)) && endsLine,
  };
}
