// Text that is one value and nothing else, which needs no search.
import type { Note } from "../repair/repair-log.js";
import type { ReadOptions } from "../repair/source.js";
import { type Candidate, readCandidate } from "./candidate.js";
import { hasDoubledQuotes } from "./doubled-quotes.js";
import { HEAD_LENGTH } from "./sighting.js";
import { matchAt, skipSpace, startsContainer } from "./text.js";
import { ValueReader } from "./value-reader.js";

const SIGNS_OF_PROSE = ["unquoted-string", "missing-quote", "missing-bracket", "comment", "ellipsis"] as const;
const COMMENT = /\s*(\/\/.*|#.*|\/\*[\s\S]*?\*\/)/y;
/** What touches the value and ends as JSON does is more of it, and no comment. */
const ENDS_AS_JSON = /"[^"]{0,200}[\]}]\s*$/;
/** As in `[NO RESPONSE]` and `[Sorry, I cannot help with that]`. */
const WORDS_IN_BRACKETS = /^\[(?:[^,\]]{0,200}\p{L}[^,\]]{0,200}\]|[^\]]{0,200}(?:\p{L}+ ){3})/u;

/** The text from `from` as one string, number, literal or tuple, if it is that and nothing else. */
export function readScalar(text: string, from: number, options: ReadOptions): Candidate | undefined {
  const start = skipSpace(text, from);
  if (startsContainer(text, start)) return undefined;
  const candidate = readCandidate(text, start, options);
  return isScalar(candidate) && skipSpace(text, candidate.end) === text.length
    ? { ...candidate, place: "whole" }
    : undefined;
}

function isScalar({ problem, counts }: Candidate): boolean {
  return !problem && !SIGNS_OF_PROSE.some((code) => counts.has(code));
}

/** For text that is meant as one value: that value, when only comments are around it. Its span takes those in. */
export function readOnlyValue(text: string, options: ReadOptions): Candidate | undefined {
  const comments: Note[] = [];
  function pastComments(from: number): number {
    let at = from;
    for (let match = matchAt(COMMENT, text, at); match; match = matchAt(COMMENT, text, at)) {
      if (/^[^\s]/.test(match[0]) && from > 0 && ENDS_AS_JSON.test(match[0].slice(-HEAD_LENGTH))) break;
      at += match[0].length;
      comments.push({ code: "comment", at: at - (match[1] as string).length });
    }
    return skipSpace(text, at);
  }
  const start = pastComments(0);
  const isContainer = startsContainer(text, start);
  // The value in a CSV cell is found by the search.
  if (!isContainer && startsContainer(text, start + 1) && hasDoubledQuotes(text, start + 1)) return undefined;
  const candidate = isContainer
    ? new ValueReader(text, options).read(start, false)
    : readCandidate(text, start, options);
  const { problem, counts, notes, value, end } = candidate;
  const isProse = isContainer
    ? (counts.has("unquoted-string") &&
        WORDS_IN_BRACKETS.test(text.slice(start, start + HEAD_LENGTH).split(/["'{]/, 1)[0] ?? "")) ||
      (counts.has("ellipsis") && Object.keys(value ?? {}).length === 0)
    : !isScalar(candidate);
  if (problem || isProse || pastComments(end) < text.length) return undefined;
  const inside = counts.get("comment") ?? 0;
  return {
    ...candidate,
    start: 0,
    end: text.length,
    place: "whole",
    notes: [...notes, ...comments.slice(0, Math.max(0, options.limits.maxDiagnostics - inside))],
    counts: comments.length > 0 ? new Map([...counts, ["comment", inside + comments.length]]) : counts,
  };
}
