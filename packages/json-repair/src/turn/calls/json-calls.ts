// Calls in JSON: an object that names the tool, or the arguments after a name.

import { isRecord, quote } from "@kit/core";
import type { JsonObject } from "../../json-object.js";
import type { Wait } from "../delimiters/input-buffer.js";
import type { JsonCalls } from "../formats/format.js";
import { badCall } from "../notes.js";
import type { Call } from "../toolbox.js";
import { ARGUMENT_KEYS, ID_KEYS, NAME_KEYS, OTHER_KEYS, WRAPPER_KEYS } from "./call-keys.js";
import type { Context, Draft, Show } from "./draft.js";
import type { Json } from "./json-reader.js";
import { Rewriting } from "./rewriting.js";

export interface JsonCall extends Call {
  /** A key beside the name and the arguments, which may be an argument that a misplaced brace left outside. */
  readonly strayKey?: string;
}

const isAboutCall = (key: string): boolean => [NAME_KEYS, ID_KEYS, OTHER_KEYS].some((keys) => keys.includes(key));

const firstOf = (value: JsonObject, own: string | undefined, usual: readonly string[]): string | undefined =>
  own !== undefined && Object.hasOwn(value, own) ? own : usual.find((key) => Object.hasOwn(value, key));

function innerOf(value: JsonObject): object | undefined {
  const inner = value[WRAPPER_KEYS.find((key) => value[key] !== undefined && value[key] !== null) ?? ""];
  return typeof inner === "object" && inner !== null ? inner : undefined;
}

/** The calls in `{"name", "arguments"}`, a list of such, or the openai forms. Undefined for other JSON. */
export function callsOf(value: unknown, form: JsonCalls, mayLackArguments: boolean): JsonCall[] | undefined {
  if (Array.isArray(value)) {
    const each = value.map((item) => (Array.isArray(item) ? undefined : callsOf(item, form, mayLackArguments)));
    return each.every((calls) => calls !== undefined) ? each.flat() : undefined;
  }
  if (!isRecord(value)) return undefined;
  const { keys, nameIsKey } = form;
  if (nameIsKey) {
    const [first, second] = Object.entries(value);
    return first && !second && isRecord(first[1]) ? [{ name: first[0], arguments: first[1] }] : undefined;
  }
  const id = value[firstOf(value, keys?.id, ID_KEYS) ?? ""];
  const withId = typeof id === "string" ? { id } : {};
  const inner = innerOf(value);
  if (inner)
    return callsOf(inner, form, true)?.map((call) => (inner === value.function ? { ...call, ...withId } : call));
  const name = value[firstOf(value, keys?.name, NAME_KEYS) ?? ""];
  const key = firstOf(value, keys?.arguments, ARGUMENT_KEYS);
  if (typeof name !== "string" || (key === undefined && !mayLackArguments)) return undefined;
  const strayKey = Object.keys(value).find((each) => ![key, keys?.name, keys?.id].includes(each) && !isAboutCall(each));
  return [{ name, arguments: (key && value[key]) ?? {}, ...withId, strayKey }];
}

export function addCalls(draft: Draft, calls: readonly JsonCall[], { notes, end }: Json, at: number): void {
  for (const { strayKey, ...call } of calls) {
    if (strayKey !== undefined)
      throw badCall(`The call of ${quote(call.name)} has ${quote(strayKey)} outside its arguments.`, at, end);
    draft.calls.push(call);
  }
  for (const note of notes) draft.notes.push(note);
}

/** Shows the JSON from `start` on. */
export function follow({ input, toolbox }: Context, start: number, show: Show): ((to: number) => void) | undefined {
  const json = new Rewriting(input, toolbox.limits, show);
  json.write("", start);
  return json.follow();
}

/** Shows each call of a growing value once its arguments have started, so that its name is whole. */
export function followCalls(
  context: Context,
  draft: Draft,
  start: number,
  form: JsonCalls,
): ((to: number) => void) | undefined {
  const { preview } = draft;
  const first = draft.calls.length;
  let place = 0;
  if (!preview) return undefined;
  return follow(context, start, ({ value, open }) => {
    const items: unknown[] = Array.isArray(value) ? value : [value];
    for (; place < items.length; place++) {
      const call = startedCall(items[place], form);
      if (call) preview(first + place, call.name, { value: call.arguments, open });
      if (place === items.length - 1) break;
    }
  });
}

function startedCall(item: unknown, { keys, nameIsKey }: JsonCalls): Call | undefined {
  if (!isRecord(item)) return undefined;
  const object = isRecord(item.function) ? item.function : item;
  const nameKey = firstOf(object, keys?.name, NAME_KEYS);
  const argumentsKey = firstOf(object, keys?.arguments, ARGUMENT_KEYS);
  for (const key in object) {
    const name = nameIsKey ? key : key === nameKey ? object[key] : undefined;
    const given = object[nameIsKey ? key : (argumentsKey ?? "")];
    if (typeof name === "string") return isRecord(given) ? { name, arguments: given } : undefined;
    if (key === argumentsKey || !(isAboutCall(key) || key === keys?.id)) break;
  }
  return undefined;
}

/** Reads JSON that may be in a fence of its own, and gives where the text goes on. */
export function* readFenced(
  { input, json }: Context,
  from: number,
  closers: readonly string[],
  followFrom: (start: number) => ((to: number) => void) | undefined,
): Wait<Json> {
  const start = yield* input.pastRun(/[^[{]*/y, from);
  const isFenced = input.slice(from, start).includes("```");
  const read = yield* json.read(start, isFenced ? [...closers, "\n```"] : closers, followFrom(start));
  if (read.refusal) throw read.refusal;
  if (!isFenced) return read;
  return { ...read, end: yield* input.pastRun(/`*/y, yield* input.pastSpace(read.end)) };
}
