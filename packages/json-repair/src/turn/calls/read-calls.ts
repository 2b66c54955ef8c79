// One list of calls, from the start of its first to its closing delimiters.

import { quote } from "@kit/core";
import type { Growing } from "../../stream/json-stream.js";
import type { CallDelimiters } from "../delimiters/call-delimiters.js";
import type { Match } from "../delimiters/delimiter-set.js";
import type { Wait } from "../delimiters/input-buffer.js";
import { listOf } from "../formats/format.js";
import { badCall, cutCall, repair, warning } from "../notes.js";
import type { Arguments, Context, Draft } from "./draft.js";
import { addCalls, callsOf, follow, followCalls, readFenced } from "./json-calls.js";
import { readPython } from "./python.js";
import { readQuotedJson } from "./quoted-json.js";
import { TagReader } from "./tags.js";

/** After JSON, these show that it was closed too early. */
const MORE_JSON = /^(?:[ \t]*(?:,\s*)?["'{]|\s*\{)/;
const MORE_JSON_LENGTH = 8;

/** Gives the offset to go on from. `onWhole` is called after each call. */
export function* readCalls(
  context: Context,
  delimiters: CallDelimiters,
  first: Match,
  draft: Draft,
  onWhole?: () => void,
): Wait<number> {
  const { input } = context;
  const element = /^<[\w:]+>/.exec(input.slice(first.start, first.end))?.[0];
  let at = first.end;
  for (let opening: Match | undefined = first; opening; opening = yield* input.next(delimiters.nextCall, at)) {
    if (opening.isPartial) throw cutCall(opening.start, input.length);
    at = yield* closeCall(context, delimiters, yield* readCall(context, delimiters, opening, draft), draft);
    onWhole?.();
  }
  const end = yield* pastClosers(context, delimiters, at);
  if (end > at) return end;
  const closers = listOf(delimiters.format.list?.closes);
  const hasEnded = (yield* input.pastSpace(at)) === input.length;
  if (closers.includes("]"))
    throw hasEnded || (yield* input.pastRun(/[\s,]*/y, at)) === input.length
      ? cutCall(first.start, at)
      : badCall('Expected another call, or "]".', at);
  if (!hasEnded && element && closers.includes(element.replace("<", "</")))
    draft.notes.push(warning("missing-tag", at));
  return at;
}

function* pastClosers({ input }: Context, { closers }: CallDelimiters, from: number): Wait<number> {
  let at = from;
  for (let closer = yield* input.next(closers, at); closer; closer = yield* input.next(closers, at)) at = closer.end;
  return at;
}

/** Adds the call, or those of one JSON value, and gives where its arguments end. */
function* readCall(context: Context, delimiters: CallDelimiters, opening: Match, draft: Draft): Wait<number> {
  const { format } = delimiters;
  const { arguments: form } = format;
  const { name = "", id, end: start } = opening;
  const closers = [...listOf(format.call?.closes), ...listOf(format.list?.closes)].filter((delimiter) =>
    /^[^\s\]},]/.test(delimiter),
  );
  if (form.as === "json-call") {
    const read = yield* readFenced(context, start, closers, (from) => followCalls(context, draft, from, form));
    const calls = callsOf(read.value, form, true);
    if (!calls) throw badCall('Expected {"name": …, "arguments": {…}} here.', start, read.end);
    addCalls(draft, id === undefined ? calls : calls.map((call) => ({ id, ...call })), read, start);
    return read.end;
  }

  const { preview } = draft;
  const place = draft.calls.length;
  preview?.(place, name);
  const show = preview && ((growing: Growing): void => preview(place, name, growing));
  let read: Arguments;
  if (form.as === "tags") read = yield* new TagReader(context, delimiters, form, name, show).read(start);
  else if (form.as === "python") read = yield* readPython(context, start, show);
  else if (!/^\s*[{`]/.test(context.input.slice(start, opening.reach))) read = { value: {}, end: start, notes: [] };
  else if (form.quote) read = yield* readQuotedJson(context, start, form.quote, show);
  else read = yield* readFenced(context, start, closers, (from) => show && follow(context, from, show));
  draft.calls.push({ name, arguments: read.value, id });
  for (const note of read.notes) draft.notes.push(note);
  return read.end;
}

function* closeCall({ input }: Context, delimiters: CallDelimiters, from: number, draft: Draft): Wait<number> {
  const { call, arguments: form } = delimiters.format;
  let at = from;
  let closer = yield* input.next(delimiters.closers, at);
  if (!closer && form.as.startsWith("json") && !(yield* input.next(delimiters.nextCall, at))) {
    at = yield* input.pastRun(/[\]}]*/y, at);
    if (at > from) draft.notes.push(repair("extra-bracket", from));
    closer = yield* input.next(delimiters.closers, at);
    if (!closer && MORE_JSON.test(yield* input.peek(at, MORE_JSON_LENGTH)))
      throw badCall(`More JSON follows the arguments of ${quote(draft.calls.at(-1)?.name ?? "")}.`, at);
  }
  if (closer?.meaning === "call") return closer.end;
  if (listOf(call?.closes).length > 0 && !closer?.isPartial && (yield* input.pastSpace(at)) < input.length)
    draft.notes.push(warning("missing-tag", at));
  return at;
}
