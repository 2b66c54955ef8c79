import { NOTICES, type RepairCode } from "../codes.js";
import type { Budget } from "../repair/budget.js";
import { parse } from "../repair/parser.js";
import { type Cut, Reading } from "../repair/reading.js";
import type { Note } from "../repair/repair-log.js";
import type { Problem, ReadOptions } from "../repair/source.js";

/** Where in a reply a value was found. `object` is a reply that had been parsed already. */
export type JsonPlace = "object" | "whole" | "first-line" | "fence" | "prose" | "marker";

/** One attempt to read a value. It has a `value` or a `problem`. */
export interface Candidate {
  start: number;
  end: number;
  place: JsonPlace;
  /** The higher, the more likely that this is the answer. */
  rank: number;
  /** It has its lines to itself. */
  isAlone: boolean;
  /** The start of brackets around it that open as data does, and could not be taken. */
  enclosedFrom?: number;
  /** For one in a sentence: later brackets that are introduced as an answer is, and were taken for prose. */
  lookalikeAt?: number;
  /** Its text ends before its brackets close. */
  isUnclosed: boolean;
  readonly cut?: Cut;
  readonly value: unknown;
  readonly problem: Problem | undefined;
  readonly notes: readonly Note[];
  readonly counts: ReadonlyMap<RepairCode, number>;
  readonly sawQuotedKey: boolean;
  /** What was read, to read it again: the reply, a part of it, or a rewriting of it. Absent for an `object`. */
  readonly origin: Origin | undefined;
}

export interface Origin {
  readonly text: string;
  readonly from: number;
  readonly to: number;
  readonly options: ReadOptions;
}

const NO_REPAIRS: Candidate["counts"] = new Map();

/** Reads of one reply share its `budget`. */
export function readCandidate(text: string, start: number, options: ReadOptions, budget?: Budget): Candidate {
  const reading = new Reading(text, start, options, budget);
  const done = parse(reading) === "done";
  const { source, builder, position, sawQuotedKey } = reading;
  return {
    start,
    end: Math.max(position, start + 1),
    place: "prose",
    rank: 0,
    isAlone: false,
    isUnclosed: reading.cut !== undefined,
    cut: reading.cut,
    value: done ? builder.root : undefined,
    problem: source.problem,
    notes: source.repairs.notes,
    counts: source.repairs.counts(),
    sawQuotedKey,
    origin: { text, from: start, to: position, options },
  };
}

/** A candidate that our parser did not read. */
export function candidateOf({
  start = 0,
  end = start,
  place = "prose",
  value,
  problem,
  notes = [],
  counts = NO_REPAIRS,
  origin,
}: Partial<Candidate>): Candidate {
  return {
    start,
    end,
    place,
    rank: 0,
    isAlone: false,
    isUnclosed: false,
    value,
    problem,
    notes,
    counts,
    sawQuotedKey: false,
    origin,
  };
}

export function needsRepair({ counts }: Candidate): boolean {
  return [...counts.keys()].some((code) => !NOTICES.includes(code));
}

/** The value as JSON text, with numbers spelled as they came. What needed no repair is not reformatted. */
export function jsonTextOf(candidate: Candidate): string {
  const { origin, value, counts } = candidate;
  if (!origin) return JSON.stringify(value);
  const { text, from, to, options } = origin;
  if (!needsRepair(candidate) || counts.has("last-resort")) return text.slice(from, to);
  const reading = new Reading(text, from, { ...options, withText: true });
  parse(reading);
  return reading.builder.text() as string;
}
