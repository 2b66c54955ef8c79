// A format as the sets of marks that the readers look for.

import { families, usualReasoning } from "../formats/built-in.js";
import {
  type CallFormat,
  type JsonCalls,
  listOf,
  type Marks,
  mergeFormats,
  type TurnFormat,
} from "../formats/format.js";
import { once } from "../once.js";
import { type CallMarks, callMarksOf, startsOf } from "./call-marks.js";
import { isToken, type Window } from "./mark.js";
import { type Entry, type Found, MarkSet } from "./mark-set.js";

export interface CallStart {
  readonly is: "call";
  readonly marks: () => CallMarks;
  /** It starts with a token. Without one, only its place tells a call from prose. */
  readonly hasToken: boolean;
}

export type InText =
  | CallStart
  | { readonly is: "reasoning"; readonly inside: () => MarkSet<InReasoning> }
  | { readonly is: "result"; readonly ends: MarkSet<null> }
  | { readonly is: "json"; readonly mayBeCall: boolean }
  | { readonly is: "broken-call" | "end-of-reasoning" | "silent" | "fence" };

export type InReasoning = "end" | "silent" | "call";

export interface Grammar {
  readonly startsInReasoning: boolean;
  readonly inText: MarkSet<InText>;
  /** For reasoning that the prompt opened, with whichever mark. */
  readonly inOpenedReasoning: () => MarkSet<InReasoning>;
  readonly callStarts: () => MarkSet<InText>;
  /** How JSON with no mark names a call. */
  readonly bareCalls: JsonCalls;
}

/** An object that starts with another key is shown as it arrives. */
const FIRST_KEYS_OF_CALLS = [
  ...["name", "tool", "tool_name", "function", "function_call", "tool_calls", "arguments", "parameters", "args"],
  ...["input", "type", "id", "call_id", "tool_call_id", "index", "role", "thought", "reasoning"],
];
/** A reply that ends with so much of a call's token is cut off. */
const SHORTEST_CUT_TOKEN = 4;

const grammars = new WeakMap<TurnFormat, Grammar>();
let builtIn: TurnFormat | undefined;

/** It is made once for each format, which must not change afterwards. */
export function grammarOf(given: TurnFormat | undefined): Grammar {
  if (given === undefined) builtIn ??= mergeFormats(families());
  else if (given?.version !== 1) throw new TypeError("format must be the value that learnFormat gave, with version 1.");
  const format = given ?? (builtIn as TurnFormat);
  const grammar = grammars.get(format) ?? compile(format);
  grammars.set(format, grammar);
  return grammar;
}

function meaning<Meaning>(marks: Marks | undefined, what: Meaning): Entry<Meaning>[] {
  return listOf(marks).flatMap((mark) => (mark.trim() ? [[mark, what] as const] : []));
}

function compile({
  startsInReasoning = false,
  reasoning: own = [],
  text = {},
  results = [],
  calls = [],
}: TurnFormat): Grammar {
  const reasoning = own.length > 0 ? own : usualReasoning();
  const isBare = ({ list, call }: CallFormat): boolean => listOf(list?.opens).length + listOf(call?.opens).length === 0;
  const bare = calls.find(isBare)?.arguments;
  const bareCalls: JsonCalls = bare?.as === "json-call" ? bare : { as: "json-call" };
  const starts = calls.map((format) => ({ ...startsOf(format), marks: once(() => callMarksOf(format)) }));
  const callStarts = starts.flatMap(({ whole, marks }) =>
    whole.map((start): Entry<InText> => [start, { is: "call", marks, hasToken: isToken(start) }]),
  );
  const endsOfReasoning = reasoning.flatMap(({ closes }) => listOf(closes));
  const inReasoning = (ends: Marks | undefined): Entry<InReasoning>[] => [
    ...meaning(ends, "end" as const),
    ...meaning(listOf(text.opens).filter(isToken), "end" as const),
    ...meaning(text.closes, "silent" as const),
  ];
  const entries: Entry<InText>[] = [
    ...callStarts,
    ...reasoning.flatMap(({ opens, closes }) =>
      meaning<InText>(opens, { is: "reasoning", inside: once(() => new MarkSet(inReasoning(closes))) }),
    ),
    ...results.flatMap(({ opens, closes }) =>
      meaning<InText>(opens, { is: "result", ends: new MarkSet(meaning(closes, null)) }),
    ),
    ...meaning<InText>([...listOf(text.opens), ...listOf(text.closes)], { is: "silent" }),
    ...meaning<InText>(
      starts.flatMap(({ empty }) => empty),
      { is: "silent" },
    ),
    ...meaning<InText>(endsOfReasoning, { is: "end-of-reasoning" }),
    ...meaning<InText>([...new Set(starts.flatMap(({ broken }) => broken))], { is: "broken-call" }),
    ...meaning<InText>(["```", "~~~"], { is: "fence" }),
    ...jsonStarts(bareCalls),
  ];
  return {
    startsInReasoning,
    bareCalls,
    inText: new MarkSet(entries, showsCutCall),
    callStarts: once(() => new MarkSet(callStarts)),
    inOpenedReasoning: once(() => {
      const withToken = callStarts.map(([start]) => start).filter(isToken);
      const again = reasoning.flatMap(({ opens }) => listOf(opens).map((mark) => `{start}${mark}`));
      return new MarkSet([
        ...inReasoning(endsOfReasoning),
        ...meaning(again, "silent" as const),
        ...meaning(withToken, "call" as const),
      ]);
    }),
  };
}

function jsonStarts({ keys, nameIsKey }: JsonCalls): Entry<InText>[] {
  const firstKeys = [...FIRST_KEYS_OF_CALLS, ...Object.values(keys ?? {}), ...(nameIsKey ? ["{tool}"] : [])];
  const objects = (starts: string[]): string[] => starts.flatMap((start) => [`{ ${start}`, `[ { ${start}`]);
  return [
    ...meaning<InText>(objects(['"', "'"]), { is: "json", mayBeCall: false }),
    ...meaning<InText>(objects(["name :", ...firstKeys.flatMap((key) => [`"${key}"`, `'${key}'`])]), {
      is: "json",
      mayBeCall: true,
    }),
  ];
}

function showsCutCall({ meaning, start, name }: Found<InText>, window: Window): boolean {
  const rest = window.text.slice(start - window.start).trimEnd();
  if (meaning.is === "json") return /["']/.test(rest);
  if (meaning.is !== "call") return false;
  if (meaning.hasToken) return rest.length >= SHORTEST_CUT_TOKEN;
  return name !== undefined && rest !== name && (!rest.endsWith(name) || window.toolNames.includes(name));
}
