import type { JsonCode, JsonDiagnostic } from "../codes.js";
import type { Candidate } from "../find/candidate.js";
import type { Found } from "../find/find-candidates.js";
import { RANKS } from "../find/rank.js";

/** Signs that a value which fits is not the answer. */
export function doubtsAbout(chosen: Candidate, { candidates, reply, lines }: Found): JsonDiagnostic[] {
  const { place, rank, start, value, isAlone } = chosen;
  if (place === "whole" && candidates.length === 1) return [];
  const warning = (code: JsonCode, message: string, at: number): JsonDiagnostic[] => [
    { code, severity: "warning", message, ...lines.positionAt(at) },
  ];
  const last = candidates.at(-1) as Candidate;
  if (last !== chosen && last.isUnclosed && last.end === reply.length)
    return warning("truncated", "The text ends inside a later value, which may be the answer.", last.start);
  // Asked for data, a model may write a program, whose sample data fits the schema.
  if (place === "fence" && rank <= RANKS.inCode)
    return warning("only-example", "The value is a part of some code.", start);
  const isEmpty = typeof value === "object" && value !== null && Object.keys(value).length === 0;
  return place === "prose" && !isAlone && isEmpty
    ? warning("only-example", "These empty brackets are a part of a sentence.", start)
    : [];
}
