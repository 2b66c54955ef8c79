// Tells JSON from the brackets of prose and code, and ranks what is JSON.
import type { Candidate, JsonPlace } from "./candidate.js";
import { skipSpace } from "./text.js";

/** The fenced block that the scan is in. */
export interface Fence {
  /** In lower case; empty when it has none. */
  readonly language: string;
  readonly bodyStart: number;
}

export const NOT_JSON = 0;
const DOUBTFUL = 1;
const IN_CODE = 2;
const MENDED_IN_PROSE = 3;
const IN_PROSE = 4;
const FENCED = 5;
export const FENCED_AS_JSON = 6;
const FIRST_LINE = 7;

const SCRIPT = /^(?:|js|javascript|ts|typescript|python|py|text|txt|plaintext)$/;
const STARTS_WITH_DATA = /^[[{｛［]\s*(?:[[{｛［]\s*)*(?:\\?["'“‘]|&quot;)/;
const INTRODUCED = /(?:[:=：`は]|\b(?:is|are|be|was|were|returns?|gives?))[ *]*$/i;
const CITES = /\b(?:see|in|per|by|cf\.|refs?\.?|references?|sources?|citations?|range|interval|of):? *$/i;
const REST_OF_LINE = /[ \t;,.`]*(?:\r?\n|$|<[|/])/y;

export function isJsonFence(fence: Fence | undefined): boolean {
  return fence?.language.startsWith("json") ?? false;
}

/** `first` says that no text but space and reasoning comes before the candidate. */
export function rank(
  candidate: Candidate,
  reply: string,
  fence: Fence | undefined,
  first: boolean,
): [number, JsonPlace] {
  const { start, end, counts, value } = candidate;
  const before = reply.slice(Math.max(0, start - 40), start);
  REST_OF_LINE.lastIndex = end;
  const alone =
    (first || /(?:[\n>]|```json)[ \t]*$/i.test(before)) &&
    (REST_OF_LINE.test(reply) || counts.has("truncated") || !!candidate.problem);
  const labelled = isJsonFence(fence);
  const sure = isPlainlyJson(candidate, reply, before);
  // Only an open bracket has arrived. In a sentence that is a stray sign.
  const barelyStarted = counts.has("truncated") && !sure && Object.keys(value as object).length === 0;
  if (barelyStarted && !first && !labelled) return [NOT_JSON, "prose"];
  if (!sure && !(labelled && alone && isFenceOfJson(candidate)) && !mayBeJson(candidate, before, alone, reply))
    return [NOT_JSON, "prose"];

  const whole = first && alone && skipSpace(reply, end) === reply.length;
  if (whole || (first && alone && sure)) return [FIRST_LINE, whole ? "whole" : "first-line"];
  if (fence) {
    if (labelled) return [FENCED_AS_JSON, "fence"];
    if (SCRIPT.test(fence.language) && alone && start - fence.bodyStart < 40) return [FENCED, "fence"];
    return [sure ? IN_CODE : SCRIPT.test(fence.language) ? DOUBTFUL : NOT_JSON, "fence"];
  }
  const place = first && alone ? "first-line" : "prose";
  if (!sure) return [alone && !Array.isArray(value) ? MENDED_IN_PROSE : DOUBTFUL, place];
  // A short list in a sentence is as often an aside as the answer, so it does not beat a broken object.
  const flat = Array.isArray(value) && value.every((item) => typeof item !== "object");
  return [counts.size > 0 || candidate.problem || flat ? MENDED_IN_PROSE : IN_PROSE, place];
}

/** It has a key in quotes, or it is a list that starts with a string. */
function isPlainlyJson(
  { start, sawQuotedKey, problem, counts, value }: Candidate,
  reply: string,
  before: string,
): boolean {
  const startsWithData = STARTS_WITH_DATA.test(reply.slice(start, start + 200));
  const isList = reply[start] === "[" || reply[start] === "［";
  // `row["name"]` is a subscript.
  if (isList && /[\w\])]$/.test(before) && !/json$/i.test(before) && !sawQuotedKey) return false;
  if (problem) return (sawQuotedKey && (!isList || startsWithData)) || (startsWithData && !/[\w=)] ?$/.test(before));
  if (sawQuotedKey) return !isList || startsWithData || typeof (value as unknown[])[0] !== "string";
  return (
    startsWithData && (isList || counts.has("truncated") || counts.has("missing-colon") || counts.has("missing-quote"))
  );
}

/** In a block fenced as JSON nearly anything is, but for a placeholder such as `[NO RESPONSE]`. */
function isFenceOfJson({ value, counts }: Candidate): boolean {
  return !(Array.isArray(value) && value.length === 1 && counts.has("unquoted-string"));
}

/** Keys without quotes, lists of numbers or bare words, and empty brackets: prose and code have these too. */
function mayBeJson({ value, counts, problem, end }: Candidate, before: string, alone: boolean, reply: string): boolean {
  // A statement block or a style rule.
  if (counts.has("semicolon") && (counts.has("wrong-colon") || counts.has("unquoted-string"))) return false;
  if (problem) return (counts.get("unquoted-key") ?? 0) > (alone ? 0 : 1) && !counts.has("wrong-colon");
  const size = Object.keys(value as object).length;
  const introduced = INTRODUCED.test(before) && !CITES.test(before);
  if (size === 0) return !counts.has("ellipsis") && (alone || introduced);
  if (!Array.isArray(value)) return alone || !(counts.has("wrong-colon") || /\w$/.test(before));
  if (/[\w\])]$/.test(before) || reply[end] === "(") return false;
  if (value.some((item) => typeof item === "object" && item !== null && Object.keys(item).length > 0)) {
    // `[[1]]` and `[[Page]]` are links.
    return alone || value.flat().length > 1 || counts.has("unquoted-key");
  }
  if (counts.has("unquoted-string"))
    return alone && size > 1 && !value.some((item) => String(item).split(" ", 4).length > 3);
  return alone || (size > 1 && (introduced || (size > 2 && !CITES.test(before))));
}
