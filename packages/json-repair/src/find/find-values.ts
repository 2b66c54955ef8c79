import { capDiagnostics, createLineIndex, fail, type LineIndex, ok, quote, type Result } from "@kit/core";
import type { JsonCode, JsonDiagnostic } from "../codes.js";
import { checkText, type Limits, refuse, tooDeepMessage } from "../options.js";
import { isTooDeep, parseValid, startsTooDeep, suspectEscapes } from "../parse-valid.js";
import { type Candidate, describe, describeNotes, readCandidate } from "./candidate.js";
import { skipSpace } from "./rank.js";
import { scanReply } from "./scan-reply.js";

/** The result for text that is valid JSON as a whole, or past a limit. Undefined for any other. */
export function readWhole(text: string, limits: Limits): Result<unknown, JsonCode> | undefined {
  const refusal = checkText(text, limits);
  if (refusal) return refusal;
  const value = startsTooDeep(text, limits.maxDepth) ? undefined : parseValid(text);
  if (value === undefined) return undefined;
  if (isTooDeep(value, text.length, limits.maxDepth)) return refuse("too-deep", tooDeepMessage(limits));
  const notes = suspectEscapes(text);
  const diagnostics =
    notes.length > 0 ? capDiagnostics(describeNotes(notes, createLineIndex(text)), limits.maxDiagnostics) : [];
  return { ok: true, value, diagnostics };
}

export interface Values {
  /** At least one, in the order of the reply. */
  readonly candidates: readonly Candidate[];
  readonly lines: LineIndex;
  describe(candidate: Candidate): JsonDiagnostic[];
}

/** The candidates in a reply that is not valid JSON as a whole. */
export function findValues(
  reply: string,
  limits: Limits,
  withText: boolean,
  marker?: string,
): Result<Values, JsonCode> {
  if (/^\s{0,99}<(?:!doctype html|html)[\s>]/i.test(reply)) {
    return refuse("no-json", "This is an HTML page, not JSON. It may be the error page of a server or proxy.");
  }
  const { candidates, textStart, fatal, openReasoning } = scanReply(reply, limits, withText, marker);
  const lines = createLineIndex(reply);
  if (fatal) return fail(describe(fatal, reply, lines, limits));
  if (openReasoning !== undefined) {
    const message = "The reply ends inside its reasoning, before any answer. It may have run out of tokens.";
    return fail({ code: "unfinished-reasoning", severity: "error", message, ...lines.positionAt(openReasoning) });
  }
  if (candidates.length === 0 && marker !== undefined) {
    return refuse("no-marker", `The reply has no ${marker}=. Write ${marker}= and then the JSON value.`);
  }
  const literal = candidates.length === 0 ? readScalar(reply, textStart, limits, withText) : undefined;
  // A string in other quotes may be prose, so only a number or a literal is taken here.
  if (
    literal &&
    typeof literal.value !== "string" &&
    !literal.counts.has("tuple") &&
    !/\d\.\s*$/.test(reply.slice(-40))
  )
    candidates.push(literal);
  if (candidates.length === 0) {
    const text = reply.trim();
    return refuse(
      "no-json",
      `${text ? `There is no JSON in ${quote(text)}` : "The reply is empty"}. Answer with a JSON object or array.`,
    );
  }
  return ok({ candidates, lines, describe: (candidate: Candidate) => describe(candidate, reply, lines, limits) });
}

/** The text as one string, number, literal or tuple, if it is that and nothing else. */
export function readScalar(text: string, from: number, limits: Limits, withText: boolean): Candidate | undefined {
  const start = skipSpace(text, from);
  if (/[[{｛［]/.test(text.charAt(start))) return undefined;
  const candidate = readCandidate(text, start, limits, withText);
  const { problem, counts, end } = candidate;
  const prose = (["unquoted-string", "missing-quote", "missing-bracket", "comment", "ellipsis"] as const).some((code) =>
    counts.has(code),
  );
  return problem || prose || skipSpace(text, end) < text.length ? undefined : { ...candidate, place: "whole" };
}
