// Warnings about what a reply holds besides the value that was taken.

import { quote } from "@kit/core";
import { choose } from "./choose/choose.js";
import { isSurelyExample } from "./choose/examples.js";
import type { JsonDiagnostic } from "./codes.js";
import type { Candidate } from "./find/candidate.js";
import type { Found } from "./find/find-candidates.js";
import { HEAD_LENGTH } from "./find/sighting.js";
import { skipSpace } from "./find/text.js";
import { opensJson } from "./repair/ascii.js";
import { takenBack } from "./taken-back.js";

/** The start of a member, or of its value, right after a value. */
const MORE_DATA = /^\s*(?:[,:]\s*(?:["[{]|-?[\d.]+\s*(?:[,\]}]|$)|(?:true|false|null)\b)|"[^"\n]*"\s*[:,\]}])/;
/** The end of a member, or an opening bracket, right before one. */
const EARLIER_DATA = /(?:(?:["\]}]|(?:^|[\s,:[])(?:-?[\d.]+|true|false|null))\s*,|[[{]|[{,]\s*"[^"\n]*"\s*:?)\s*$/;
const ONLY_START = /^\s*(?:,|(?:,\s*)?[[{])\s*$/;
const BRACKET_OR_FENCE = /[[\]{}]|```|~~~/g;

/** Other values, or else a sign that the chosen one is an example, is taken back, or is only a part of a larger one. */
export function otherData(chosen: Candidate, found: Found): JsonDiagnostic[] {
  const { candidates, reply, lines } = found;
  if (candidates.length > 1) return otherValues(chosen, found);
  const { start, lookalikeAt } = chosen;
  if (lookalikeAt !== undefined) {
    const message = "These brackets were taken for prose, and may be the answer. Give one JSON value alone.";
    return [{ code: "several-values", severity: "warning", message, ...lines.positionAt(lookalikeAt) }];
  }
  if (isSurelyExample(chosen, reply))
    return [
      {
        code: "only-example",
        severity: "warning",
        message: "The only value is given as an example.",
        ...lines.positionAt(start),
      },
    ];
  const remains = remainsAround(0, found);
  return remains.length > 0 || chosen.end >= reply.length ? remains : takenBack(chosen, found);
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
  const endsAsNextStarts = to === reply.length && ONLY_START.test(after.slice(0, HEAD_LENGTH));
  if (endsAsNextStarts || MORE_DATA.test(after.slice(0, HEAD_LENGTH)) || closesUnopened(after))
    return textBetween(end, to, found);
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
  const { candidates, lines } = found;
  const other = choose({ ...found, candidates: candidates.filter((each) => each !== chosen) }).candidate;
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
