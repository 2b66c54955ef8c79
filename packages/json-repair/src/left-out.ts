// Warnings about what a reply holds besides the value that was taken.

import { quote } from "@kit/core";
import { inOrder } from "./choose.js";
import type { JsonDiagnostic } from "./codes.js";
import type { Candidate } from "./find/candidate.js";
import type { Found } from "./find/find-candidates.js";
import { skipSpace } from "./find/text.js";

export function otherValues(chosen: Candidate, found: Found): JsonDiagnostic[] {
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
