import { capDiagnostics, type LineIndex, quote } from "@kit/core";
import { type JsonDiagnostic, REPAIRS } from "../codes.js";
import type { Limits } from "../options.js";
import type { Candidate } from "./candidate.js";

/** `quote` shows 40 characters, and needs one more to tell that the text goes on. */
const QUOTED_LENGTH = 41;

/** The candidate's repairs in the order of the text, or its problem. */
export function describe(candidate: Candidate, reply: string, lines: LineIndex, limits: Limits): JsonDiagnostic[] {
  const { problem, notes, counts } = candidate;
  if (problem) {
    const { code, at, reason } = problem;
    const message =
      code === "too-deep" ? reason : `Cannot read the JSON at ${quote(reply.slice(at, at + QUOTED_LENGTH))}. ${reason}`;
    return [{ code, severity: "error", message, ...lines.positionAt(at) }];
  }
  const diagnostics = notes
    .toSorted((a, b) => a.at - b.at)
    .map(({ code, at }): JsonDiagnostic => {
      const { line, column } = lines.positionAt(at);
      return { code, severity: REPAIRS[code][0], message: REPAIRS[code][1], line, column };
    });
  const listed = diagnostics.length;
  for (const [code, count] of counts) {
    const omitted = count - limits.maxDiagnostics;
    if (omitted > 0) diagnostics.push({ code, severity: REPAIRS[code][0], message: "", omitted });
  }
  return diagnostics.length > listed ? capDiagnostics(diagnostics, limits.maxDiagnostics) : diagnostics;
}
