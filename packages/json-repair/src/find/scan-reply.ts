import type { ReadOptions } from "../repair/source.js";
import type { Candidate } from "./candidate.js";
import { passFence, patternsFor } from "./landmarks.js";
import { mentionsMarker, readMarked } from "./marker.js";
import { isIntroduced } from "./not-json.js";
import { findRankRule, placeOf, RANKS } from "./rank.js";
import { endOfReasoning, isInSentence, isMention, startsUnmarkedReasoning } from "./reasoning.js";
import { isSecondTry } from "./second-try.js";
import { type Fence, HEAD_LENGTH, isJsonLanguage, sightingOf } from "./sighting.js";
import { matchAt, skipSpace, startsContainer } from "./text.js";
import { ValueReader } from "./value-reader.js";

export interface Scan {
  /** In the order of the reply. With a marker, only what follows one. */
  readonly candidates: Candidate[];
  /** Where the text starts, after any reasoning that leads it. */
  readonly textStart: number;
  /** Where reasoning that never ends begins. */
  readonly openReasoning?: number;
  readonly fatal?: Candidate;
}

/** Brackets that are not worth a parse: a citation or subscript in a sentence, and a run of braces. */
const PLAINLY_PROSE = /\[\w{1,20}\](?=[ .,;:)]{0,9}[\w[])|\{\{\{/y;
const OPENS_AS_DATA = /[[{]\s{0,80}(?:["[{\d-]|true|false|null)/y;
const STARTS_WITH_KEY = /"[^"\n]{1,100}" *: *(?:["[{\d-]|true|false|null)/y;

export function scanReply(reply: string, options: ReadOptions, marker?: string): Scan {
  const { landmarks } = patternsFor(marker);
  const reader = new ValueReader(reply, options, marker);
  let candidates: Candidate[] = [];
  let fence: Fence | undefined;
  let textStart = skipSpace(reply, 0);
  let openReasoning = startsUnmarkedReasoning(reply, textStart) ? textStart : undefined;
  let hasReasoned = false;
  /** The last brackets that open as data does, and are not JSON. */
  let rejected: Candidate | undefined;
  /** Those of which the rest of the reply has none. */
  const absentEnds = new Set<RegExp>();

  function add(candidate: Candidate): void {
    const previous = candidates.at(-1);
    if (previous && isSecondTry(reply, previous, candidate)) {
      candidate.rank = Math.max(candidate.rank, previous.rank);
      previous.rank = RANKS.notJson;
    }
    candidates.push(candidate);
  }

  // Each of these takes what is at a landmark, and gives the offset to go on from.

  function atBracket(start: number): number {
    if (matchAt(PLAINLY_PROSE, reply, start)) return start + 1;
    const candidate = reader.read(start, fence !== undefined);
    const seen = sightingOf(candidate, reply, fence, candidate.start === textStart);
    candidate.rank = findRankRule(seen).rank;
    candidate.place = placeOf(seen);
    candidate.isAlone = seen.isAlone;
    const isEnclosed = rejected !== undefined && start < rejected.end;
    if (isEnclosed) candidate.enclosedFrom = rejected?.start;
    if (candidate.rank === RANKS.notJson) {
      const previous = candidates.at(-1);
      if (previous && !previous.isAlone && !fence && !candidate.problem && isIntroduced(seen))
        previous.lookalikeAt ??= start;
      if (!isEnclosed && matchAt(OPENS_AS_DATA, reply, start)) rejected = candidate;
      return start + 1;
    }
    if (marker === undefined) add(reader.tryLastResort(candidate));
    return candidate.end;
  }

  function atMarker(name: string, at: number, after: number): number {
    const candidate = readMarked(reader, name, after);
    if (candidates.length === 0 || !mentionsMarker(reply, at, candidate))
      candidates.push({ ...candidate, place: "marker" });
    return candidate.problem ? Math.max(after, candidate.end - 1) : candidate.end;
  }

  /** An object whose first brace was in the prompt starts with a key. */
  function atStartOfText(at: number): number {
    return matchAt(STARTS_WITH_KEY, reply, at) ? atBracket(at) : at;
  }

  function atReasoningDelimiter(delimiter: string, at: number): number {
    const after = at + delimiter.length;
    const pattern = endOfReasoning(delimiter);
    const end = pattern && findEnd(pattern, after);
    const mayBeMention = end === undefined && candidates.length > 0 && isInSentence(reply, at, after);
    const hasAnswerAfter = (): boolean => !pattern && /[[{]/.test(reply.slice(after, after + HEAD_LENGTH));
    const isSurplus =
      delimiter.startsWith("</") &&
      hasReasoned &&
      candidates.at(-1)?.isAlone &&
      skipSpace(reply, after) === reply.length;
    if (isSurplus || isMention(reply, at, after) || (mayBeMention && !hasAnswerAfter())) return after;
    if (pattern && end === undefined) {
      openReasoning = at;
      return reply.length;
    }
    hasReasoned = true;
    const resume = skipSpace(reply, end ?? after);
    if (!pattern) [candidates, fence] = [[], undefined];
    if (pattern && at !== textStart) return resume;
    textStart = resume;
    return atStartOfText(resume);
  }

  function findEnd(pattern: RegExp, from: number): number | undefined {
    pattern.lastIndex = from;
    if (!absentEnds.has(pattern) && pattern.test(reply)) return pattern.lastIndex;
    absentEnds.add(pattern);
    return undefined;
  }

  /** A block fenced as JSON may hold a string, number or literal alone. */
  function atFence(at: number): number {
    const passed = passFence(reply, at, fence);
    fence = passed.fence;
    if (!isJsonLanguage(fence?.language)) return passed.next;
    const start = skipSpace(reply, passed.next);
    if (marker !== undefined || !/["\dtfn-]/.test(reply.charAt(start))) return start;
    const next = atStartOfText(start);
    if (next > start) return next;
    const candidate = reader.read(start, true);
    if (candidate.problem || candidate.counts.size > 0 || !reply.startsWith("```", skipSpace(reply, candidate.end)))
      return start;
    add({ ...candidate, place: "fence", rank: RANKS.fencedAsJson });
    return candidate.end;
  }

  for (let from = atStartOfText(textStart); !reader.fatal; ) {
    const match = matchAt(landmarks, reply, from);
    if (!match) break;
    const { 0: found, 1: delimiter, 2: markerText, index } = match;
    if (delimiter) from = atReasoningDelimiter(delimiter, index);
    else if (markerText && marker) from = atMarker(marker, index, index + found.length);
    else from = startsContainer(reply, index) ? atBracket(index) : atFence(index);
  }
  return { candidates, textStart, openReasoning, fatal: reader.fatal };
}
