// How the arguments of a call may be written, judging by one rendered call. Each guess is then read back.

import { isRecord } from "@kit/core";
import { readCandidate } from "../../find/candidate.js";
import { limitsOf } from "../../options.js";
import { callsOf } from "../calls/json-calls.js";
import type { CallFormat, JsonCalls, TagArguments } from "../formats/format.js";
import { callWith, KEYS, NUMBERS, type ProbeCall, TEXTS } from "./probes.js";
import { around, commonPrefix, commonSuffix, distinct, lastPiece, withoutEnd } from "./stretches.js";

/** A reply around one of its calls. */
export interface Cut {
  readonly before: string;
  /** From the name to the arguments. Absent where JSON holds the name. */
  readonly afterName?: string;
  readonly after: string;
}

export interface Guess {
  readonly arguments: CallFormat["arguments"];
  /** For a reply whose first call has the probe's texts. */
  cut(reply: string): Cut | undefined;
}

export type Write = (call: ProbeCall) => string;

const NAME = "{name}";

export function guessArguments(write: Write, isFine: boolean): Guess[] {
  const reply = write(callWith(TEXTS));
  const quote = around(reply, [`${KEYS[0]}:`, TEXTS[0]])?.[1]?.trim();
  return [
    ...[{ as: "json-call" } as const, ...withOwnKeys(reply), { as: "json-call", nameIsKey: true } as const].map(
      inJsonCall,
    ),
    inBrackets({ as: "json" }, "{", "}"),
    ...(quote && !/^["']$/.test(quote) ? [inBrackets({ as: "json", quote }, "{", "}")] : []),
    inBrackets({ as: "python" }, "(", ")"),
    ...inTags(write, isFine),
  ];
}

/** Each JSON value that starts before the call's name, the outermost first. */
function* valuesIn(reply: string): Generator<{ value: unknown; start: number; end: number }> {
  for (const { index: start } of reply.slice(0, reply.indexOf(KEYS[0])).matchAll(/\[\s*\{|\{\s*["']/g)) {
    const from = reply[start] === "[" ? [start, reply.indexOf("{", start)] : [start];
    for (const each of from) {
      const { value, end, problem, isUnclosed } = readCandidate(reply, each, { limits: limitsOf({}) });
      if (!problem && !isUnclosed) yield { value, start: each, end };
    }
  }
}

function withOwnKeys(reply: string): JsonCalls[] {
  return [...valuesIn(reply)].flatMap(({ value }): JsonCalls[] => {
    const keyOf = (text: string): string | undefined =>
      Object.entries(isRecord(value) ? value : {}).find(([, each]) => JSON.stringify(each).includes(text))?.[0];
    const [name, given, id] = [keyOf(NAME), keyOf(KEYS[0]), keyOf("{id}")];
    return name && given ? [{ as: "json-call", keys: { name, arguments: given, ...(id && { id }) } }] : [];
  });
}

function inJsonCall(form: JsonCalls): Guess {
  return {
    arguments: form,
    cut(reply: string): Cut | undefined {
      for (const { value, start, end } of valuesIn(reply))
        if (callsOf(value, form, false)?.[0]?.name === NAME)
          return { before: reply.slice(0, start).replaceAll(NAME, "{word}"), after: reply.slice(end) };
      return undefined;
    },
  };
}

function inBrackets(form: CallFormat["arguments"], opener: string, closer: string): Guess {
  return {
    arguments: form,
    cut(reply: string): Cut | undefined {
      const [before, lead, , rest] = around(reply, [NAME, KEYS[0], TEXTS[1]]) ?? [];
      if (before === undefined || !lead?.includes(opener) || !rest?.includes(closer)) return undefined;
      return {
        before,
        afterName: lead.slice(0, lead.lastIndexOf(opener)),
        after: rest.slice(rest.indexOf(closer) + 1),
      };
    },
  };
}

interface Tag {
  readonly beforeKey: string;
  readonly opens: string;
  readonly separator: string;
  readonly closes: string;
}

function tagOf(write: Write, values: readonly [unknown, unknown], isFine: boolean): Tag | undefined {
  const stretches = around(write(callWith(values)), [NAME, KEYS[0], String(values[0])]);
  const [, lead, afterKey, rest] = stretches ?? [];
  const [between, , last] = around(rest, [KEYS[1], String(values[1])]) ?? [];
  if (lead === undefined || afterKey === undefined || between === undefined || last === undefined) return undefined;
  const common = commonSuffix(between, lead);
  const beforeKey = isFine ? lastPiece(common) : common.trimStart();
  const closerAndMore = withKey(withoutEnd(between, beforeKey));
  const closes = commonPrefix(closerAndMore, withKey(last));
  return {
    beforeKey,
    opens: `${beforeKey}{key}${withKey(afterKey)}`,
    separator: closerAndMore.slice(closes.length),
    closes: closes.trim() ? closes.trimEnd() : closerAndMore.replace(/\S.*/s, ""),
  };
}

const withKey = (stretch: string): string => stretch.replaceAll(KEYS[0], "{key}").replaceAll(KEYS[1], "{key}");

/** The delimiter with a placeholder for the one word in which it differs for a number, and that word. */
function withType(ofText: string, ofNumber: string): [delimiter: string, textType: string] | undefined {
  const [a, b] = [ofText.split(/(\w+)/), ofNumber.split(/(\w+)/)];
  const [at, other] = a.flatMap((word, i) => (word === b[i] ? [] : [i]));
  if (a.length !== b.length || at === undefined || other !== undefined) return undefined;
  return [a.with(at, "{type}").join(""), a[at] as string];
}

function inTags(write: Write, isFine: boolean): Guess[] {
  const text = tagOf(write, TEXTS, isFine);
  const number = tagOf(write, NUMBERS, isFine) ?? text;
  if (!text || !number) return [];
  const isJson = text.opens === `${number.opens}"`;
  const tag = isJson ? number : text;
  const [typed, textType] = withType(tag.opens, number.opens) ?? [];
  const padding = [/\s*$/.exec(tag.opens)?.[0] ?? "", /^\s*/.exec(tag.closes)?.[0] ?? ""] as const;
  const anchor = tag.closes.trim() === "" && tag.closes.includes("\n") ? "{line}" : "";
  const form: TagArguments = {
    as: "tags",
    value: {
      opens: distinct(typed ? [typed] : [tag.opens, number.opens]).map((delimiter) => anchor + delimiter),
      separator: distinct([tag.separator]),
      closes: distinct([tag.closes, number.closes]),
    },
    padding,
    ...(textType && { textType }),
  };
  function cut(reply: string): Cut | undefined {
    const [before, lead, , rest] = around(reply, [NAME, KEYS[0], TEXTS[1]]) ?? [];
    if (before === undefined || lead === undefined || rest === undefined || !text) return undefined;
    const closer = text.closes.trim() ? text.closes.replaceAll("{key}", KEYS[1]) : "";
    return { before, afterName: withoutEnd(lead, text.beforeKey), after: rest.slice(closer.length) };
  }
  const escapes = isJson ? (["json"] as const) : ([undefined, "cdata", "xml"] as const);
  return [false, true].flatMap((nests) =>
    escapes.map((each) => ({ arguments: { ...form, ...(each && { escapes: each }), ...(nests && { nests }) }, cut })),
  );
}
