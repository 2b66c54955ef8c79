// One pass over a reply, in which each call takes its own text, so that a mark inside an argument is none.

import { fail, ok, type Result } from "@kit/core";
import { isExampleAt } from "../../examples.js";
import { describe } from "../../find/describe.js";
import { endOfReasoning, isMention, REASONING_MARK } from "../../find/reasoning.js";
import { matchAt, skipSpace } from "../../find/text.js";
import { ValueReader } from "../../find/value-reader.js";
import { isObject } from "../../is-object.js";
import { refuse } from "../../options.js";
import type { FitCode, FitDiagnostic } from "../codes.js";
import { isEchoOfSchema } from "../recognize.js";
import { ANY } from "../shape.js";
import { type Calls, type CallText, callsOf, cutCall, type RawCall } from "./call.js";
import { FORMS, OPENING_MARKS } from "./forms.js";

const LANDMARKS = new RegExp(
  [...FORMS.map(({ starts }) => starts), REASONING_MARK, String.raw`\[?\s{0,9}\{\s{0,80}(?:["']|name\b|$)`]
    .map((source) => `(${source})`)
    .join("|"),
  "g",
);
const SHORTEST_MARK_START = 4;

interface Group {
  calls: RawCall[];
  diagnostics: FitDiagnostic[];
}

/** Calls with a mark or, when there are none, bare JSON that has the form of one. */
export function findCalls(text: CallText): Result<RawCall[], FitCode> {
  const { reply, lines } = text;
  const reader = new ValueReader(reply, text.options);
  const marked: Group = { calls: [], diagnostics: [] };
  const plain: Group = { calls: [], diagnostics: [] };
  let failure: readonly FitDiagnostic[] | undefined;

  function take(group: Group, read: Calls, at: number): number {
    const placed = read.diagnostics.map((each) => ({ ...lines.positionAt(at), ...each }));
    if (!read.ok) {
      failure = placed;
      return reply.length;
    }
    for (const call of read.value.calls) group.calls.push(call);
    group.diagnostics.push(...placed);
    return read.value.end;
  }

  function atJson(start: number): number {
    const read = reader.read(start, false);
    const calls = callsOf(read.value, false);
    const isBroken = read.problem !== undefined || read.isUnclosed;
    const mayBeCall = isBroken
      ? read.end === reply.length || /["'](?:arguments|parameters)["']/.test(reply.slice(start, read.end))
      : calls !== undefined;
    if (!mayBeCall) return read.end;
    if (
      !isBroken &&
      (isExampleAt(reply, start) ||
        calls?.some((call) => isObject(call.arguments) && isEchoOfSchema(call.arguments, ANY)))
    ) {
      plain.diagnostics.push({
        code: "only-example",
        severity: "warning",
        message: "Left out what is given as an example or a definition of a call.",
        ...lines.positionAt(start),
      });
      return read.end;
    }
    const accepted = text.accept(read);
    return take(plain, accepted.ok ? ok({ calls: calls ?? [], end: read.end }, accepted.diagnostics) : accepted, start);
  }

  function atReasoningMark(mark: string, from: number): number {
    const pattern = endOfReasoning(mark);
    const end = pattern && matchAt(pattern, reply, from);
    if (end) return end.index + end[0].length;
    if (pattern) {
      failure = refuse(
        "unfinished-reasoning",
        "The reply ends inside its reasoning. It may have run out of tokens.",
      ).diagnostics;
      return reply.length;
    }
    // All before a lone closing mark was reasoning.
    for (const each of [marked, plain]) Object.assign(each, { calls: [], diagnostics: [] });
    return from;
  }

  for (let match = matchAt(LANDMARKS, reply, 0); match && !reader.fatal; ) {
    const { 0: found, index } = match;
    const group = match.findIndex((part, i) => i > 0 && part !== undefined) - 1;
    let next = index + found.length;
    const form = FORMS[group];
    const isJson = group > FORMS.length;
    if (isJson || !isMention(reply, index, next)) {
      if (!isJson && !form) next = atReasoningMark(found, next);
      else next = form ? take(marked, form.read(text, index, found), index) : atJson(skipSpace(reply, index));
    }
    match = matchAt(LANDMARKS, reply, next);
  }
  if (reader.fatal) return fail(describe(reader.fatal, reply, lines, text.options.limits));
  if (failure) return fail(failure);
  const endsInMark = (mark: string): boolean =>
    [...mark].some((_, i) => i >= SHORTEST_MARK_START && reply.endsWith(mark.slice(0, i)));
  if (OPENING_MARKS.some(endsInMark)) return cutCall();
  if (marked.calls.length === 0) return ok(plain.calls, plain.diagnostics);
  const message = "Left out JSON that has the form of a call, and not the mark that the other calls have.";
  return ok(
    marked.calls,
    plain.calls.length > 0
      ? [...marked.diagnostics, { code: "several-values", severity: "warning", message }]
      : marked.diagnostics,
  );
}
