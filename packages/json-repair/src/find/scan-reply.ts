// One pass over a reply that finds its top-level values, fences, reasoning and markers.
import { BACKSLASH, closesJson, DOUBLE_QUOTE, LINE_FEED, opensJson } from "../mend/ascii.js";
import { LAST_RESORT_LENGTH, lastResort } from "../mend/last-resort.js";
import type { ReadOptions } from "../mend/reading.js";
import { type Candidate, candidateOf, readCandidate } from "./candidate.js";
import { findRankRule, placeOf, RANKS } from "./rank.js";
import { type Fence, isJsonLanguage, sightingOf } from "./sighting.js";
import { skipSpace } from "./text.js";

export interface Scan {
  /** In the order of the reply. With a marker, only what follows one. */
  readonly candidates: Candidate[];
  /** Where the text starts, after any reasoning that leads it. */
  readonly textStart: number;
  /** Where reasoning that never ends begins. */
  readonly openReasoning?: number;
  /** What ended the scan early: a value too deep, or text too tangled to read in linear time. */
  readonly fatal?: Candidate;
}

export const REASONING_TAG = "<(/?)(think|thinking|reasoning|Think|Thinking|Reasoning|THINK|THINKING|REASONING)>";
/** After these repairs a value may have run over the text that follows it. */
const MAY_OVERRUN = ["truncated", "inner-quote", "missing-quote"] as const;
const FENCE_LINE = /(`+|~+)[ \t]*([\w+#-]*)/y;
/** Brackets that are not worth a parse: a citation or subscript in a sentence, and a run of braces. */
const PLAINLY_PROSE = /\[\w{1,20}\](?=[ .,;:)]{0,9}[\w[])|\{\{\{/y;
const STARTS_WITH_KEY = /"[^"\n]{1,100}" *: *(?:["[{\d-]|true|false|null)/y;
const SCALAR_LINE = /(?:"[^"\n]*(?:(?<=\\)"[^"\n]*){0,100}"|'[^'\n]*'|[-+.\w]{1,400})(?=[ \t`*]*(?:\r?\n|$))/y;
const BEFORE_MARKED_VALUE = /[\s*]*(?:(?:```+|~~~+)(?:json\w*|[a-z]+(?=\s))?\s*|`)?/iy;

/** The source of a pattern for the marker as a whole word, with its `=` or `:`. */
export function markerPattern(marker: string): string {
  if (!marker.trim()) throw new RangeError("marker must not be empty.");
  return `(?<![\\w-])_{0,2}${marker.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}[*_\`]{0,3}[ \\t]{0,20}[=:：＝]`;
}

function patternsFor(signposts: string): { landmarks: RegExp; insideValue: RegExp } {
  return {
    landmarks: new RegExp(`${signposts}|[[{｛［]|\`\`\`|~~~`, "g"),
    insideValue: new RegExp(`${signposts}|\\\\.|["\\n]`, "g"),
  };
}

const UNMARKED = patternsFor(REASONING_TAG);

export function scanReply(reply: string, options: ReadOptions, marker?: string): Scan {
  const { landmarks, insideValue } =
    marker === undefined ? UNMARKED : patternsFor(`${REASONING_TAG}|(${markerPattern(marker)})`);
  let candidates: Candidate[] = [];
  let fence: Fence | undefined;
  let textStart = skipSpace(reply, 0);
  let budget = 6 * reply.length + 100_000;
  let lastResortBudget = LAST_RESORT_LENGTH;
  let fatal: Candidate | undefined;

  /** Reads a value. A broken one ends at a marker or reasoning tag that is outside its strings. */
  function read(start: number): Candidate {
    let candidate = readCandidate(reply, start, options);
    budget -= candidate.work;
    if (candidate.problem?.code === "too-deep") fatal = candidate;
    else if (budget < 0) {
      const reason = "The reply has too many unclosed brackets and quotes.";
      fatal = { ...candidate, problem: { code: "unreadable", at: start, reason, reached: start } };
    } else if (candidate.problem || MAY_OVERRUN.some((code) => candidate.counts.has(code))) {
      if (candidate.problem) candidate.end = Math.max(candidate.end, looseEnd(reply, start));
      budget -= candidate.end - start;
      const text = reply.slice(start, candidate.end);
      const signpost = text.includes("<") || (marker && text.includes(marker)) ? findSignpost(text, insideValue) : -1;
      if (signpost > 0) candidate = readCandidate(reply.slice(0, start + signpost), start, options);
      if (signpost > 0 && candidate.problem) candidate.end = start + signpost;
    }
    return candidate;
  }

  function tryLastResort(candidate: Candidate): Candidate {
    const { start, end, problem } = candidate;
    if (problem?.code !== "unreadable" || end - start > lastResortBudget || !/[[{]/.test(reply.charAt(start)))
      return candidate;
    lastResortBudget -= end - start;
    const text = lastResort(reply.slice(start, end));
    const again = text === undefined ? undefined : readCandidate(text, 0, options);
    if (text === undefined || !again || again.problem) return candidate;
    const codes = /[\]}]\s*$/.test(reply.slice(start, end))
      ? (["last-resort"] as const)
      : (["last-resort", "truncated"] as const);
    const notes = codes.map((code) => ({ code, at: code === "truncated" ? end : problem.at }));
    return {
      ...candidate,
      value: again.value,
      origin: { text, from: 0, to: text.length, options },
      problem: undefined,
      notes,
      counts: new Map(codes.map((code) => [code, 1])),
    };
  }

  /** Takes the value at `start` if it is JSON, and gives the offset to go on from. */
  function consider(start: number): number {
    PLAINLY_PROSE.lastIndex = start;
    if (PLAINLY_PROSE.test(reply)) return start + 1;
    const candidate = read(start);
    const seen = sightingOf(candidate, reply, fence, start === textStart);
    candidate.rank = findRankRule(seen).rank;
    candidate.place = placeOf(seen);
    if (candidate.rank === RANKS.notJson) return start + 1;
    if (marker === undefined) candidates.push(tryLastResort(candidate));
    return candidate.end;
  }

  function considerMarked(markerAt: number, from: number): number {
    BEFORE_MARKED_VALUE.lastIndex = from;
    BEFORE_MARKED_VALUE.test(reply);
    const start = BEFORE_MARKED_VALUE.lastIndex;
    const candidate = readMarked(start);
    // "No FINDINGS: the code is safe" only mentions the marker.
    const mention =
      !/[[{｛［]/.test(reply.charAt(start)) && /\w[^\n]*$/.test(reply.slice(Math.max(0, markerAt - 40), markerAt));
    if (!(candidate.problem && mention && candidates.length > 0)) candidates.push({ ...candidate, place: "marker" });
    return candidate.problem ? Math.max(from, candidate.end - 1) : candidate.end;
  }

  function readMarked(start: number): Candidate {
    const container = /[[{｛［]/.test(reply.charAt(start));
    const problem = {
      code: "unreadable",
      at: start,
      reason: `Expected a JSON value after ${marker}=.`,
      reached: start,
    } as const;
    SCALAR_LINE.lastIndex = start;
    if (!container && !SCALAR_LINE.test(reply)) return candidateOf({ start, problem });
    const lineEnd = SCALAR_LINE.lastIndex;
    const candidate = container ? tryLastResort(read(start)) : readCandidate(reply.slice(0, lineEnd), start, options);
    const { value, counts } = candidate;
    const words =
      counts.has("unquoted-string") &&
      (!container || (Array.isArray(value) && value.length === 1 && typeof value[0] === "string"));
    return words ? candidateOf({ start, problem }) : candidate;
  }

  /** An object whose first brace was in the prompt starts with a key. */
  function startOfText(at: number): number {
    STARTS_WITH_KEY.lastIndex = at;
    return STARTS_WITH_KEY.test(reply) ? consider(at) : at;
  }

  landmarks.lastIndex = startOfText(textStart);
  for (let match = landmarks.exec(reply); match && !fatal; match = landmarks.exec(reply)) {
    const [found, closing, tag, markerFound] = match;
    const after = match.index + found.length;
    if (markerFound) landmarks.lastIndex = considerMarked(match.index, after);
    else if (tag) {
      if (reply[match.index - 1] === "`" && reply[after] === "`") continue;
      const end = closing ? match.index : reply.indexOf(`</${tag}>`, after);
      if (end < 0) return { candidates, textStart, openReasoning: match.index };
      if (closing) [candidates, fence] = [[], undefined];
      const resume = skipSpace(reply, end + tag.length + 3);
      if (closing || match.index === textStart) textStart = resume;
      landmarks.lastIndex = resume === textStart ? startOfText(resume) : resume;
    } else if (found.length === 3) {
      FENCE_LINE.lastIndex = match.index;
      const language = FENCE_LINE.exec(reply)?.[2]?.toLowerCase() ?? "";
      const closes = fence && !(language && reply[match.index - 1] === "\n");
      fence = closes ? undefined : { language, bodyStart: FENCE_LINE.lastIndex };
      landmarks.lastIndex = closes ? FENCE_LINE.lastIndex - language.length : FENCE_LINE.lastIndex;
      if (fence && isJsonLanguage(fence.language))
        landmarks.lastIndex = startOfJsonFence(skipSpace(reply, fence.bodyStart));
    } else landmarks.lastIndex = consider(match.index);
  }
  return { candidates, textStart, fatal };

  /** A block fenced as JSON may hold a string, number or literal alone. */
  function startOfJsonFence(at: number): number {
    if (marker !== undefined || !/["\dtfn-]/.test(reply.charAt(at))) return at;
    const next = startOfText(at);
    if (next > at) return next;
    const candidate = read(at);
    if (candidate.problem || candidate.counts.size > 0 || !reply.startsWith("```", skipSpace(reply, candidate.end)))
      return at;
    candidates.push({ ...candidate, place: "fence", rank: RANKS.fencedAsJson });
    return candidate.end;
  }
}

/** The offset of the first marker or reasoning tag outside strings, which are taken to end with their line. */
function findSignpost(text: string, pattern: RegExp): number {
  let inString = false;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (match[0] === '"') inString = !inString;
    else if (match[0] === "\n") inString = false;
    else if (!inString && (match[2] || match[3])) return match.index;
  }
  return -1;
}

/** Where a value that cannot be read ends, going by its brackets alone. */
function looseEnd(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let i = start; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === LINE_FEED) {
      inString = false;
      if (text.startsWith("```", i + 1)) return i;
    } else if (code === BACKSLASH) i++;
    else if (code === DOUBLE_QUOTE) inString = !inString;
    else if (inString) continue;
    else if (opensJson(code)) depth++;
    else if (closesJson(code) && --depth <= 0) return i + 1;
  }
  return text.length;
}
