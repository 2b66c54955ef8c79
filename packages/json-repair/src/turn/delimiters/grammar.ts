// A format as the sets of delimiters that the readers look for.

import { firstKeys } from "../calls/call-keys.js";
import { families, usualReasoning } from "../formats/built-in.js";
import {
  type CallFormat,
  type Delimiters,
  type JsonCalls,
  listOf,
  mergeFormats,
  type TurnFormat,
} from "../formats/format.js";
import { once } from "../once.js";
import { type CallDelimiters, callDelimitersOf, startsOf } from "./call-delimiters.js";
import { FOLLOWED_BY, isToken, type Window } from "./delimiter.js";
import { DelimiterSet, type Entry, type Found } from "./delimiter-set.js";

export interface CallStart {
  readonly is: "call";
  readonly delimiters: () => CallDelimiters;
  /** It starts with a token. Without one, only its place tells a call from prose. */
  readonly hasToken: boolean;
}

export type InText =
  | CallStart
  | { readonly is: "reasoning"; readonly inside: () => DelimiterSet<InReasoning> }
  | { readonly is: "result"; readonly ends: DelimiterSet<null> | undefined; readonly hasToken: boolean }
  | { readonly is: "json"; readonly mayBeCall: boolean }
  | { readonly is: "broken-call" | "end-of-reasoning" | "silent" | "fence" };

export type InReasoning = "end" | "silent" | "call";

export interface Grammar {
  readonly startsInReasoning: boolean;
  readonly inText: DelimiterSet<InText>;
  /** For reasoning that the prompt opened, with whichever delimiter. */
  readonly inOpenedReasoning: () => DelimiterSet<InReasoning>;
  readonly callStarts: () => DelimiterSet<InText>;
  /** How JSON with no delimiter names a call. */
  readonly bareCalls: JsonCalls;
  /**
   * What may follow such a call: a separator before the next, or a closing delimiter whose opening one was in the
   * prompt.
   */
  readonly afterBareCall: () => DelimiterSet<null>;
}

/** A reply that ends with so much of a call's token is cut off. */
const SHORTEST_CUT_TOKEN = 4;

const grammars = new WeakMap<TurnFormat, Grammar>();
let builtIn: TurnFormat | undefined;

/** It is made once for each format, which must not change afterwards. */
export function grammarOf(given: TurnFormat | undefined): Grammar {
  if (given === undefined) builtIn ??= mergeFormats(families());
  else if (!grammars.has(given) && !isFormat(given))
    throw new TypeError(
      `format must be the value that learnFormat gave, or have version 1, and in each of its calls arguments.as: ${WAYS.join(", ")}.`,
    );
  const format = given ?? (builtIn as TurnFormat);
  const grammar = grammars.get(format) ?? compile(format);
  grammars.set(format, grammar);
  return grammar;
}

const WAYS: readonly unknown[] = ["json-call", "json", "python", "tags"];

function isFormat(given: TurnFormat | null): boolean {
  const isWay = (form: CallFormat["arguments"] | undefined): boolean =>
    WAYS.includes(form?.as) && (form?.as !== "tags" || Boolean(form.value));
  const { version, calls = [] } = given ?? {};
  return version === 1 && Array.isArray(calls) && calls.every((each) => isWay(each?.arguments));
}

function meaning<Meaning>(delimiters: Delimiters | undefined, what: Meaning): Entry<Meaning>[] {
  return listOf(delimiters).flatMap((delimiter) => (delimiter.trim() ? [[delimiter, what] as const] : []));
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
  const starts = calls.map((format) => ({ ...startsOf(format), delimiters: once(() => callDelimitersOf(format)) }));
  const callStarts = starts.flatMap(({ whole, delimiters }) =>
    whole.map((start): Entry<InText> => [start, { is: "call", delimiters, hasToken: isToken(start) }]),
  );
  const endsOfReasoning = reasoning.flatMap(({ closes }) => listOf(closes));
  const inReasoning = (ends: Delimiters | undefined): Entry<InReasoning>[] => [
    ...meaning(ends, "end" as const),
    ...meaning(listOf(text.opens).filter(isToken), "end" as const),
    ...meaning(text.closes, "silent" as const),
  ];
  const entries: Entry<InText>[] = [
    ...callStarts,
    ...reasoning.flatMap(({ opens, closes }) =>
      meaning<InText>(opens, { is: "reasoning", inside: once(() => new DelimiterSet(inReasoning(closes))) }),
    ),
    ...results.flatMap(({ opens, closes }) =>
      listOf(opens).flatMap((delimiter) =>
        meaning<InText>(delimiter, {
          is: "result",
          ends: closes ? new DelimiterSet(meaning(closes, null)) : undefined,
          hasToken: isToken(delimiter),
        }),
      ),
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
    afterBareCall: once(() => {
      const closers = calls.flatMap((each) => (each.arguments.as === "json-call" ? listOf(each.list?.closes) : []));
      return new DelimiterSet(meaning([...closers.filter(isToken), `,${FOLLOWED_BY} {`, `;${FOLLOWED_BY} {`], null));
    }),
    inText: new DelimiterSet(entries, showsCutCall),
    callStarts: once(() => new DelimiterSet(callStarts)),
    inOpenedReasoning: once(() => {
      const withToken = callStarts.map(([start]) => start).filter(isToken);
      const again = reasoning.flatMap(({ opens }) => listOf(opens).map((delimiter) => `{start}${delimiter}`));
      return new DelimiterSet([
        ...inReasoning(endsOfReasoning),
        ...meaning(again, "silent" as const),
        ...meaning(withToken, "call" as const),
      ]);
    }),
  };
}

function jsonStarts({ keys, nameIsKey }: JsonCalls): Entry<InText>[] {
  const starting = [...firstKeys(), ...Object.values(keys ?? {}), ...(nameIsKey ? ["{tool}"] : [])];
  const objects = (starts: string[]): string[] => starts.flatMap((start) => [`{ ${start}`, `[ { ${start}`]);
  return [
    ...meaning<InText>(objects(['"', "'"]), { is: "json", mayBeCall: false }),
    ...meaning<InText>(objects(["name :", ...starting.flatMap((key) => [`"${key}"`, `'${key}'`])]), {
      is: "json",
      mayBeCall: true,
    }),
  ];
}

function showsCutCall({ meaning, start, name }: Found<InText>, window: Window): boolean {
  const rest = window.text.slice(start - window.start).trimEnd();
  if (meaning.is === "json") return /["']/.test(rest);
  // A header that has come past its first token.
  if (meaning.is !== "call") return /^<\|\w+\|>/.test(rest);
  if (meaning.hasToken) return rest.length >= SHORTEST_CUT_TOKEN;
  return name !== undefined && rest !== name && (!rest.endsWith(name) || window.toolNames.includes(name));
}
