// Warnings about what a reply holds besides the value that was taken.

import { quote } from "@kit/core";
import { inOrder } from "./choose.js";
import type { JsonDiagnostic } from "./codes.js";
import type { Candidate } from "./find/candidate.js";
import type { Found } from "./find/find-candidates.js";
import { HEAD_LENGTH } from "./find/sighting.js";
import { skipSpace } from "./find/text.js";
import { opensJson } from "./mend/ascii.js";

/** The start of a member, or of its value, right after a value. */
const MORE_DATA = /^\s*(?:[,:]\s*(?:["[{]|-?[\d.]+\s*(?:[,\]}]|$)|(?:true|false|null)\b)|"[^"\n]*"\s*[:,\]}])/;
/** The end of a member, or an opening bracket, right before one. */
const EARLIER_DATA = /(?:(?:["\]}]|(?:^|[\s,:[])(?:-?[\d.]+|true|false|null))\s*,|[[{]|[{,]\s*"[^"\n]*"\s*:?)\s*$/;
const BRACKET_OR_FENCE = /[[\]{}]|```|~~~/g;

/** Other values, or else the remains of a larger one that the chosen value was a part of. */
export function otherData(chosen: Candidate, found: Found): JsonDiagnostic[] {
  return found.candidates.length > 1 ? otherValues(chosen, found) : remainsAround(0, found);
}

/** Warns when the text between a candidate and its neighbours looks like more of the same JSON. */
export function remainsAround(index: number, found: Found): JsonDiagnostic[] {
  const { reply, candidates } = found;
  const { start, end, problem, place, enclosedFrom } = candidates[index] as Candidate;
  if (problem || place === "whole" || place === "object") return [];
  if (enclosedFrom !== undefined) return textBetween(enclosedFrom, start, found);
  const from = Math.max(candidates[index - 1]?.end ?? 0, start - HEAD_LENGTH);
  const to = candidates[index + 1]?.start ?? reply.length;
  const after = reply.slice(end, to);
  if (MORE_DATA.test(after.slice(0, HEAD_LENGTH)) || closesUnopened(after)) return textBetween(end, to, found);
  const earlier = EARLIER_DATA.exec(reply.slice(from, start));
  return earlier ? textBetween(from + earlier.index, start, found) : [];
}

function closesUnopened(text: string): boolean {
  let depth = 0;
  for (const [sign] of text.matchAll(BRACKET_OR_FENCE)) {
    if (sign.length > 1) break;
    depth += opensJson(sign.charCodeAt(0)) ? 1 : -1;
    if (depth < 0) return true;
  }
  return false;
}

function otherValues(chosen: Candidate, found: Found): JsonDiagnostic[] {
  const other = inOrder(found).find((candidate) => candidate !== chosen);
  if (!other) return [];
  const { candidates, lines } = found;
  const message = `The reply holds ${candidates.length} JSON values. The one on line ${lines.positionAt(chosen.start).line} was taken.`;
  return [{ code: "several-values", severity: "warning", message, ...lines.positionAt(other.start) }];
}

export function surroundingText({ start, end }: Candidate, found: Found): JsonDiagnostic[] {
  return [...textBetween(0, start, found), ...textBetween(end, found.reply.length, found)];
}

function textBetween(after: number, to: number, { reply, lines }: Found): JsonDiagnostic[] {
  const from = skipSpace(reply, after);
  if (from >= to) return [];
  const message = `Left out ${quote(reply.slice(from, to))}, which is outside the value.`;
  return [{ code: "surrounding-text", severity: "warning", message, ...lines.positionAt(from) }];
}
