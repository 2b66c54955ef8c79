// One pass over a reply, in which each call takes its own text, so that a mark inside an argument is none.

import { fail, ok, type Result } from "@kit/core";
import { describe } from "../../find/describe.js";
import { endOfReasoning, isMention, REASONING_MARK } from "../../find/reasoning.js";
import { HEAD_LENGTH } from "../../find/sighting.js";
import { matchAt, skipSpace } from "../../find/text.js";
import { ValueReader } from "../../find/value-reader.js";
import { isObject } from "../../is-object.js";
import { refuse } from "../../options.js";
import type { FitCode, FitDiagnostic } from "../codes.js";
import { isEchoOfSchema } from "../recognize.js";
import { ANY } from "../shape.js";
import { badCall, type Calls, type CallText, callsOf, cutCall, type RawCall } from "./call.js";
import { FORMS, type Form, OPENING_MARKS } from "./forms.js";
import { isQuotedAt, RESULT_END, RESULT_START, sentenceGoesOn } from "./quoted.js";

const JSON_START = String.raw`\[?\s{0,9}\{\s{0,80}(?:["']|name\b|$)`;
const LANDMARKS = /* @__PURE__ */ landmarks();
const SHORTEST_MARK_START = 4;
const ENDS_IN_HEADER = /<\|start\|>assistant(?!.*<\|message\|>).*$/;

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
  const leftOut: FitDiagnostic[] = [];
  let failure: readonly FitDiagnostic[] | undefined;

  // Each of these gives the offset to go on from.

  function take(group: Group, read: Calls, at: number, isQuoted: boolean): number {
    const placed = read.diagnostics.map((each) => ({ ...lines.positionAt(at), ...each }));
    if (!read.ok) {
      failure = placed;
      return reply.length;
    }
    if (isQuoted)
      leftOut.push({
        code: "only-example",
        severity: "warning",
        message: "Left out a call that is only quoted, defined or given as an example.",
        ...lines.positionAt(at),
      });
    else {
      for (const call of read.value.calls) group.calls.push(call);
      group.diagnostics.push(...placed);
    }
    return read.value.end;
  }

  function atForm(form: Form, at: number, found: string): number {
    const read = form.read(text, at, found);
    const isInSentence =
      found.startsWith("[") && found !== "[TOOL_CALLS]" && read.ok && sentenceGoesOn(reply, read.value.end);
    return take(marked, read, at, isInSentence || isQuotedAt(reply, at));
  }

  function atJson(start: number): number {
    const read = reader.read(start, false);
    const { end } = read;
    const calls = callsOf(read.value, false);
    const isBroken = read.problem !== undefined || read.isUnclosed;
    const mayBeCall = isBroken
      ? end === reply.length || /["'](?:arguments|parameters)["']/.test(reply.slice(start, end))
      : calls !== undefined;
    if (!mayBeCall) return end;
    const isDefinition = calls?.some((call) => isObject(call.arguments) && isEchoOfSchema(call.arguments, ANY));
    const accepted = text.accept(read);
    const isQuoted = isDefinition || isQuotedAt(reply, start) || sentenceGoesOn(reply, end);
    return take(plain, accepted.ok ? ok({ calls: calls ?? [], end }, accepted.diagnostics) : accepted, start, isQuoted);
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

  function pastResult(from: number): number {
    const end = matchAt(RESULT_END, reply, from) as RegExpExecArray;
    return end.index + end[0].length;
  }

  function atLandmark(match: RegExpExecArray): number {
    const { 0: found, index } = match;
    const [mark, result, json] = match.slice(FORMS.length + 1);
    const after = index + found.length;
    if (json) return atJson(skipSpace(reply, index));
    if (isMention(reply, index, after)) return after;
    if (mark) return atReasoningMark(mark, after);
    return result ? pastResult(after) : atForm(FORMS.find((_, i) => match[i + 1]) as Form, index, found);
  }

  for (let match = matchAt(LANDMARKS, reply, 0); match && !reader.fatal; )
    match = matchAt(LANDMARKS, reply, atLandmark(match));
  if (reader.fatal) return fail(describe(reader.fatal, reply, lines, text.options.limits));
  if (failure) return fail(failure);
  const endsInMark = (mark: string): boolean =>
    [...mark].some((_, i) => i >= SHORTEST_MARK_START && reply.endsWith(mark.slice(0, i)));
  if (OPENING_MARKS.some(endsInMark) || ENDS_IN_HEADER.test(reply.slice(-HEAD_LENGTH))) return cutCall();
  if (marked.calls.length > 0 && plain.calls.length > 0)
    return badCall("Some calls have a mark, and some are bare JSON. Write all in one form.");
  const { calls, diagnostics } = marked.calls.length > 0 ? marked : plain;
  return ok(calls, [...diagnostics, ...leftOut]);
}

/** Each alternative is a group: the forms in their order, and then these three. */
function landmarks(): RegExp {
  const sources = [...FORMS.map(({ starts }) => starts), REASONING_MARK, RESULT_START, JSON_START];
  return new RegExp(sources.map((source) => `(${source})`).join("|"), "g");
}
