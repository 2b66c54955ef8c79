// Whether a format gives back exactly the turns that a template wrote.

import { isSameJson } from "../../fit/recognize.js";
import type { TurnFormat } from "../formats/format.js";
import { readTurn } from "../read-turn.js";
import { CHECKS, type Probe, SCHEMAS, WITH_SIGNS } from "./probes.js";
import type { Renderer } from "./render.js";

/** A reply, and those parts of its probe that the template wrote into it. */
export interface Sample extends Required<Probe> {
  readonly reply: string;
}

export function sampleOf({ replyOf }: Renderer, probe: Probe): Sample[] {
  const reply = replyOf(probe);
  if (reply === undefined) return [];
  const written = (part = ""): string => (reply.includes(part) ? part : "");
  const calls = probe.calls?.filter(({ name }) => reply.includes(name)) ?? [];
  return [{ reply, text: written(probe.text), reasoning: written(probe.reasoning), calls }];
}

export function samplesOf(renderer: Renderer): Sample[] {
  // A template that puts a text in quotes and escapes nothing writes what no reader could give back.
  const isLossy = ({ reply }: Sample): boolean => [...`"'`].some((quote) => reply.includes(quote + WITH_SIGNS + quote));
  return CHECKS.flatMap((probe) => sampleOf(renderer, probe)).filter((sample) => !isLossy(sample));
}

export function readsBack(format: TurnFormat, { reply, text, reasoning, calls }: Sample): boolean {
  const startsInReasoning = reasoning !== "" && format.startsInReasoning;
  const read = readTurn(reply, { format, tools: SCHEMAS, startsInReasoning, strict: true });
  if (!read.ok) return false;
  const { value } = read;
  // Some templates make reasoning of the text before a call.
  const isSaid =
    calls.length > 0 ? value.reasoning + value.text === text : value.reasoning === reasoning && value.text === text;
  return (
    isSaid &&
    isSameJson(
      value.calls.map(({ name, arguments: given }) => ({ name, arguments: given })),
      calls,
    )
  );
}

/** Delimiters that are cut in the wrong place read a whole turn well, and take a part of a call for all of it. */
export function refusesCuts(format: TurnFormat, { reply, calls }: Sample): boolean {
  return [...reply.matchAll(/\W/g)].every(({ index }) => {
    const read = readTurn(reply.slice(0, index + 1), { format, tools: SCHEMAS, startsInReasoning: false });
    return !read.ok || read.value.calls.every((call, i) => isSameJson(call.arguments, calls[i]?.arguments));
  });
}
