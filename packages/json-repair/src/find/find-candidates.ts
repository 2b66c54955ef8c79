// The first stage: every value that a reply may be said to hold.

import { createLineIndex, fail, type LineIndex, ok, quote, type Result } from "@kit/core";
import type { JsonCode, JsonDiagnostic } from "../codes.js";
import { checkText, limitsOf, type RepairOptions, refuse, tooDeepMessage } from "../options.js";
import { isTooDeep, parseValid, startsTooDeep, suspectEscapes } from "../parse-valid.js";
import type { ReadOptions } from "../repair/source.js";
import { type Candidate, candidateOf } from "./candidate.js";
import { describe } from "./describe.js";
import { readOnlyValue, readScalar } from "./only-value.js";
import { scanReply } from "./scan-reply.js";

export type ReplyEnd = "first" | "last";

export interface Search extends ReadOptions {
  readonly marker?: string;
  readonly pick: ReplyEnd;
  /** The text is meant to be one value, so a lone string counts too. */
  readonly isOneValue?: boolean;
  /** Reads a reply in which none of the `values` is meant as the answer. `start` is past its reasoning. */
  readonly readProse?: (reply: string, start: number, values: readonly Candidate[]) => Candidate | undefined;
}

export interface Found {
  /** At least one, in the order of the reply. */
  readonly candidates: readonly Candidate[];
  /** Empty for a reply that had been parsed already. */
  readonly reply: string;
  readonly lines: LineIndex;
  readonly search: Search;
}

const HTML_PAGE = /^\s{0,99}<(?:!doctype html|html)[\s>]/i;
/** As in "1.", which starts a list of points. */
const ENDS_IN_ORDINAL = /\d\.\s*$/;

export function searchOf(
  options: RepairOptions<string> & { readonly marker?: string; readonly pick?: ReplyEnd },
  isOneValue = false,
): Search {
  const { finished, marker, pick = marker === undefined ? "first" : "last" } = options;
  if (pick !== "first" && pick !== "last") throw new RangeError(`pick must be "first" or "last", got ${pick}.`);
  return { limits: limitsOf(options), finished, marker, pick, isOneValue };
}

export function findCandidates(given: unknown, search: Search): Result<Found, JsonCode> {
  if (!search.isOneValue && isParsed(given)) {
    const candidates = [candidateOf({ value: given, place: "object" })];
    return ok({ candidates, reply: "", lines: createLineIndex(""), search });
  }
  const refusal = checkText(given, search.limits);
  if (refusal) return refusal;
  const reply = given as string;
  const lines = createLineIndex(reply);
  const candidates = readWhole(reply, search) ?? searchText(reply, lines, search);
  return candidates.ok ? ok({ candidates: candidates.value, reply, lines, search }) : candidates;
}

export function diagnosticsOf(candidate: Candidate, { reply, lines, search }: Found): JsonDiagnostic[] {
  return describe(candidate, reply, lines, search.limits);
}

function isParsed(reply: unknown): boolean {
  return Array.isArray(reply) || Object.prototype.toString.call(reply) === "[object Object]";
}

/** Undefined unless the text is one value and nothing else. */
function readWhole(text: string, search: Search): Result<Candidate[], JsonCode> | undefined {
  const { limits, marker, isOneValue } = search;
  const value = marker !== undefined || startsTooDeep(text, limits.maxDepth) ? undefined : parseValid(text);
  if (value === undefined) {
    const only = isOneValue && readOnlyValue(text, search);
    return only ? ok([only]) : undefined;
  }
  if (isTooDeep(value, text.length, limits.maxDepth)) return refuse("too-deep", tooDeepMessage(limits));
  const notes = suspectEscapes(text);
  const origin = { text, from: 0, to: text.length, options: search };
  const counts = notes[0] && new Map([[notes[0].code, notes.length]]);
  return ok([
    candidateOf({
      value,
      end: text.length,
      place: "whole",
      notes: notes.slice(0, limits.maxDiagnostics),
      counts,
      origin,
    }),
  ]);
}

function searchText(reply: string, lines: LineIndex, search: Search): Result<Candidate[], JsonCode> {
  const { limits, marker } = search;
  if (HTML_PAGE.test(reply))
    return refuse("no-json", "This is an HTML page, not JSON. It may be the error page of a server or proxy.");
  const { candidates, textStart, fatal, openReasoning } = scanReply(reply, search, marker);
  if (fatal) return fail(describe(fatal, reply, lines, limits));
  if (openReasoning !== undefined) {
    const message = "The reply ends inside its reasoning, before any answer. It may have run out of tokens.";
    return fail({ code: "unfinished-reasoning", severity: "error", message, ...lines.positionAt(openReasoning) });
  }
  if (candidates.length > 0) {
    const instead = marker === undefined ? search.readProse?.(reply, textStart, candidates) : undefined;
    return ok(instead ? [instead] : candidates);
  }
  if (marker !== undefined)
    return refuse("no-marker", `The reply has no ${marker}=. Write ${marker}= and then the JSON value.`);
  // A string in other quotes may be prose, so only a number or a literal is taken here.
  const scalar = readScalar(reply, textStart, search);
  if (
    scalar &&
    typeof scalar.value !== "string" &&
    !scalar.counts.has("tuple") &&
    !ENDS_IN_ORDINAL.test(reply.slice(-40))
  )
    return ok([scalar]);
  const inProse = search.readProse?.(reply, textStart, []);
  if (inProse) return ok([inProse]);
  const text = reply.trim();
  const what = text ? `There is no JSON in ${quote(text)}` : "The reply is empty";
  return refuse("no-json", `${what}. Answer with a JSON object or array.`);
}
