// JSON from a cell of a CSV file, where each of its quotes was doubled: "{""a"": 1}".
import type { Budget } from "../repair/budget.js";
import type { ReadOptions } from "../repair/source.js";
import { type Candidate, readCandidate } from "./candidate.js";
import { matchAt } from "./text.js";

/** The first string that is not empty opens with two quotes. */
const OPENS_DOUBLED = /[^"]{1,200}(?:""""[^"]{1,40}){0,8}""[^\s,:\]}"]/y;
const QUOTES = /""?/g;

export function hasDoubledQuotes(reply: string, start: number): boolean {
  return matchAt(OPENS_DOUBLED, reply, start) !== null;
}

/** Undefined when a single quote stands inside the value, which is then no such cell. */
export function readUndoubled(
  reply: string,
  start: number,
  options: ReadOptions,
  budget: Budget,
): Candidate | undefined {
  /** Where each pair is, once it is one quote. */
  const pairs: number[] = [];
  let cellEnd = reply.length;
  QUOTES.lastIndex = start;
  for (let match = QUOTES.exec(reply); match && cellEnd === reply.length; match = QUOTES.exec(reply)) {
    if (match[0] === '"') cellEnd = match.index;
    else pairs.push(match.index - start - pairs.length);
  }
  budget.payForReading(cellEnd - start);
  if (pairs.length < 2) return undefined;
  const read = readCandidate(reply.slice(start, cellEnd).replaceAll('""', '"'), 0, options, budget);
  const isInQuotes = reply[start - 1] === '"';
  if (read.problem || (read.isUnclosed && cellEnd < reply.length && !isInQuotes)) return undefined;

  const inReply = (at: number): number => {
    const pairsBefore = pairs.findIndex((pair) => pair >= at);
    return start + at + (pairsBefore < 0 ? pairs.length : pairsBefore);
  };
  const end = inReply(read.end);
  const quotes = Number(isInQuotes && end === cellEnd && cellEnd < reply.length);
  return {
    ...read,
    start: start - quotes,
    end: end + quotes,
    notes: [
      { code: "doubled-quotes", at: inReply(pairs[0] ?? 0) },
      ...read.notes.map(({ code, at }) => ({ code, at: inReply(at) })),
    ],
    counts: new Map([["doubled-quotes", 1], ...read.counts]),
  };
}
