// What the readers of each form of tool call share.

import { createLineIndex, fail, type LineIndex, ok, type Result } from "@kit/core";
import { type Candidate, readCandidate } from "../../find/candidate.js";
import { describe } from "../../find/describe.js";
import { isObject } from "../../is-object.js";
import { Budget } from "../../mend/budget.js";
import type { ReadOptions } from "../../mend/source.js";
import { type Limits, refuse } from "../../options.js";
import { refusedByStrict } from "../../strict.js";
import type { FitCode } from "../codes.js";
import { type Spellings, withSpellings } from "../fitter.js";

export interface RawCall {
  readonly name: string;
  readonly arguments: unknown;
  /** A key beside the name and the arguments, which may be an argument that a misplaced brace left outside. */
  readonly strayKey?: string;
}

/** Calls that were read, and where the text goes on. */
export type Calls = Result<{ readonly calls: readonly RawCall[]; readonly end: number }, FitCode>;

export const TOOL_NAME = String.raw`[A-Za-z_][\w.-]{0,100}`;
/** After these a value may lack its end, or a part. No tool may run on it. */
export const UNSAFE_TO_RUN: readonly FitCode[] = ["truncated", "ellipsis", "missing-quote", "last-resort"];
const ABOUT_THE_CALL = /^(?:name|tool|tool_name|function|(?:(?:tool_)?call_)?id|type|index|thought|reasoning)$/;
const ARGUMENT_KEYS = ["arguments", "parameters", "args", "input"];

export function cutCall(): Extract<Calls, { ok: false }> {
  return refuse("truncated", "A tool call is cut off, and must not be run. Give it in full.");
}

export function badCall(message: string): Extract<Calls, { ok: false }> {
  return fail({ code: "bad-tool-call", severity: "error", message });
}

/** Reads the JSON of calls, and keeps the spelling of its numbers. */
export class CallText {
  readonly spellings: Spellings = new Map();
  readonly options: ReadOptions;
  readonly lines: LineIndex;
  private readonly budget: Budget;
  private readonly lastFound = new Map<string, number>();

  constructor(
    readonly reply: string,
    limits: Limits,
  ) {
    this.options = withSpellings({ limits }, this.spellings);
    this.budget = new Budget(reply.length);
    this.lines = createLineIndex(reply);
  }

  /** The value at `start`. One that lacks only its last brackets is whole when `closer` follows it. */
  readJson(start: number, closer?: string): Result<Candidate, FitCode> {
    const { reply, options, budget } = this;
    const closerAt = closer ? this.find(closer, start) : -1;
    const inside =
      closerAt < 0 ? undefined : readCandidate(reply.slice(0, closerAt), start, { ...options, finished: true }, budget);
    if (inside && !inside.problem && !inside.counts.has("missing-quote")) return this.accept(inside);
    // The closer may be a part of a string.
    const read = readCandidate(reply, start, options, budget);
    return this.accept(inside && (read.problem || read.isUnclosed) ? inside : read);
  }

  /** As `indexOf`, for offsets that only grow. No stretch of the reply is searched twice. */
  private find(closer: string, from: number): number {
    const last = this.lastFound.get(closer);
    const at = last !== undefined && (last < 0 || last >= from) ? last : this.reply.indexOf(closer, from);
    this.lastFound.set(closer, at);
    return at;
  }

  accept(read: Candidate): Result<Candidate, FitCode> {
    const diagnostics = describe(read, this.reply, this.lines, this.options.limits);
    const refused = read.problem ? diagnostics : refusedByStrict(diagnostics, UNSAFE_TO_RUN);
    return refused ? fail(refused) : ok(read, diagnostics);
  }
}

/** The calls in `{"name", "arguments"}`, a list of such, or the openai forms. Undefined for other JSON. */
export function callsOf(value: unknown, mayLackArguments: boolean): RawCall[] | undefined {
  if (Array.isArray(value)) {
    const each = value.map((item) => (Array.isArray(item) ? undefined : callsOf(item, mayLackArguments)));
    return each.every((calls) => calls !== undefined) ? each.flat() : undefined;
  }
  if (!isObject(value)) return undefined;
  const inner = value.tool_calls ?? value.function_call ?? value.function;
  if (typeof inner === "object" && inner !== null) return callsOf(inner, true);
  const name = value.name ?? value.tool_name ?? value.tool ?? inner;
  const key = ARGUMENT_KEYS.find((each) => Object.hasOwn(value, each));
  if (typeof name !== "string") return undefined;
  if (key === undefined && !mayLackArguments) return undefined;
  const strayKey = Object.keys(value).find((each) => each !== key && !ABOUT_THE_CALL.test(each));
  return [{ name, arguments: (key && value[key]) ?? {}, strayKey }];
}
