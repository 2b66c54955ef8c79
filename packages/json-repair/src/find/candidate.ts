import { capDiagnostics, type LineIndex, quote } from "@kit/core";
import { type JsonDiagnostic, NOTICES, REPAIRS, type RepairCode } from "../codes.js";
import { parse } from "../mend/parser.js";
import { Reading } from "../mend/reading.js";
import type { Note, Problem } from "../mend/source.js";
import type { Limits } from "../options.js";

/** Where in a reply a value was found. `object` is a reply that had been parsed already. */
export type JsonPlace = "object" | "whole" | "first-line" | "fence" | "prose" | "marker";

/** One attempt to read a value. It has a `value` or a `problem`. */
export interface Candidate {
  start: number;
  end: number;
  place: JsonPlace;
  /** The higher, the more likely that this is the answer. */
  rank: number;
  value: unknown;
  /** The mended JSON, when it was asked for. */
  text: string | undefined;
  problem: Problem | undefined;
  notes: readonly Note[];
  counts: ReadonlyMap<RepairCode, number>;
  sawQuotedKey: boolean;
  /** Characters read to get here. */
  work: number;
}

const NO_REPAIRS: Candidate["counts"] = new Map();

export function readCandidate(reply: string, start: number, limits: Limits, withText: boolean): Candidate {
  const reading = new Reading(reply, start, { limits, withText });
  const done = parse(reading) === "done";
  const { source, builder, position, sawQuotedKey } = reading;
  const counts = source.counts();
  const mended = withText && [...counts.keys()].some((code) => !NOTICES.includes(code));
  return {
    start,
    end: Math.max(position, start + 1),
    place: "prose",
    rank: 0,
    value: done ? builder.root : undefined,
    text: withText && !mended ? reply.slice(start, position) : builder.text(),
    problem: source.problem,
    notes: source.notes,
    counts,
    sawQuotedKey,
    work: Math.max(position, source.problem?.reached ?? 0) - start + source.extraWork,
  };
}

/** Stands for a place where a value was due and none starts. */
export function unreadable(problem: Problem): Candidate {
  const { at } = problem;
  return {
    start: at,
    end: at,
    place: "prose",
    rank: 0,
    value: undefined,
    text: undefined,
    problem,
    notes: [],
    counts: NO_REPAIRS,
    sawQuotedKey: false,
    work: 0,
  };
}

export function describeNotes(notes: readonly Note[], lines: LineIndex): JsonDiagnostic[] {
  return notes
    .toSorted((a, b) => a.at - b.at)
    .map(({ code, at }) => {
      const { line, column } = lines.positionAt(at);
      return { code, severity: REPAIRS[code][0], message: REPAIRS[code][1], line, column };
    });
}

/** The candidate's repairs in the order of the text, or its problem. */
export function describe(candidate: Candidate, reply: string, lines: LineIndex, limits: Limits): JsonDiagnostic[] {
  const { problem, notes, counts } = candidate;
  if (problem) {
    const { code, at, reason } = problem;
    const message =
      code === "too-deep" ? reason : `Cannot read the JSON at ${quote(reply.slice(at, at + 41))}. ${reason}`;
    return [{ code, severity: "error", message, ...lines.positionAt(at) }];
  }
  const diagnostics = describeNotes(notes, lines);
  const listed = diagnostics.length;
  for (const [code, count] of counts) {
    const omitted = count - limits.maxDiagnostics;
    if (omitted > 0) diagnostics.push({ code, severity: REPAIRS[code][0], message: "", omitted });
  }
  return diagnostics.length > listed ? capDiagnostics(diagnostics, limits.maxDiagnostics) : diagnostics;
}
