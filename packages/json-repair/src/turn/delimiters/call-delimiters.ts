// The delimiters of one way to write calls, put together as they follow each other in a reply.

import { type CallFormat, listOf } from "../formats/format.js";
import { FOLLOWED_BY, isToken } from "./delimiter.js";
import { DelimiterSet, type Entry } from "./delimiter-set.js";

export type InValue = "value-end" | "key" | "call" | "call-end";

export interface CallDelimiters {
  readonly format: CallFormat;
  /** What may follow a call's arguments. One that the end of the reply cuts is found too. */
  readonly closers: DelimiterSet<"call" | "list">;
  /** The start of a further call in the same list. */
  readonly nextCall: DelimiterSet<null>;
  /** For tags: what may follow a name or a value, and what matters inside a value. */
  readonly afterValue: DelimiterSet<InValue>;
  readonly inValue: DelimiterSet<InValue>;
}

const JSON_FENCE = "```{word}";
const PYTHON_STARTS = [")", "{word} =", '"', "'", ..."0123456789"];

const withoutAnchor = (delimiter: string): string => delimiter.replace(/^\s*\{(?:start|line)\}/, "");
const startsWithField = (delimiter: string): boolean => /^\s*(?:$|\{(?:name|id|word|any|key|tool)\})/.test(delimiter);
const orNone = (delimiters: readonly string[]): readonly string[] => (delimiters.length > 0 ? delimiters : [""]);
const pairs = (firsts: readonly string[], seconds: readonly string[], between = " "): string[] =>
  firsts.flatMap((first) => seconds.map((second) => first + between + second));

function startsOfArguments({ arguments: written, call, list }: CallFormat): readonly string[] {
  const closers = listOf(call?.closes);
  switch (written.as) {
    case "json-call":
      return [" {", " [", ` ${JSON_FENCE} {`, ` ${JSON_FENCE} [`];
    case "json":
      return pairs([""], ["{", `${JSON_FENCE} {`, ...closers.filter(isToken)]);
    case "python":
      return pairs(["("], PYTHON_STARTS);
    case "tags":
      return pairs([""], [...listOf(written.value.opens), ...closers, ...listOf(list?.closes)].map(withoutAnchor));
  }
}

interface Starts {
  /** Up to a call's arguments, which must follow. */
  readonly whole: readonly string[];
  /** What says that a call follows, so that it is a fault if none does. */
  readonly broken: readonly string[];
  /** A list with no call in it. */
  readonly empty: readonly string[];
}

export function startsOf(format: CallFormat): Starts {
  const lists = listOf(format.list?.opens);
  const calls = listOf(format.call?.opens);
  const alone = calls.filter((call) => (lists.length > 0 ? isToken(call) : !startsWithField(call)));
  const openings = [...pairs(lists, orNone(calls).map(withoutAnchor)), ...alone];
  // `Action: Click` and `<search>` are also prose and HTML, but not with a tool's name and, for a tag, a plain body.
  const unmistakable = (call: string): string[] =>
    pairs(
      [call.replace("{name}", "{tool}")],
      orNone(listOf(format.call?.closes).map((closer) => `{word} {any}${closer}`)),
      "",
    );
  return {
    whole: pairs(openings, startsOfArguments(format), FOLLOWED_BY),
    broken: [
      ...lists.filter(isToken),
      ...alone.filter(isToken).map((call) => call.replace(/\{\w+\}.*/s, "")),
      ...alone
        .filter((call) => /\{(?:name|tool)\}.*[>:]$/s.test(call))
        .flatMap((call) => (isToken(call) ? call : unmistakable(call))),
    ],
    empty: pairs(lists.filter(isToken), listOf(format.list?.closes).filter(isToken)),
  };
}

export function callDelimitersOf(format: CallFormat): CallDelimiters {
  const { list, call, arguments: written } = format;
  const meaning = <Meaning>(delimiters: readonly string[], what: Meaning): Entry<Meaning>[] =>
    delimiters.filter((delimiter) => delimiter.trim()).map((delimiter) => [delimiter, what]);
  const separators = listOf(list?.separator);
  // With neither a delimiter nor a separator, any word could start a call.
  const calls = orNone(listOf(call?.opens)).filter((each) =>
    startsWithField(each) ? separators.length > 0 || written.as === "json-call" : !each.startsWith("{start}"),
  );
  const starts = written.as === "json-call" && !call?.opens ? [" {"] : startsOfArguments(format);
  const value = written.as === "tags" ? written.value : {};
  const keys = listOf(value.opens);
  const keysInValue = listOf(value.closes).length > 0 ? keys : pairs(orNone(listOf(value.separator)), keys);
  const ends = meaning([...listOf(call?.closes), ...listOf(list?.closes)], "call-end" as const);
  const further = pairs([...pairs(separators, calls.map(withoutAnchor)), ...calls], starts, FOLLOWED_BY);
  const anyCall = [...startsOf(format).whole, ...further.filter((start) => !startsWithField(start))];
  const otherCalls = written.as === "tags" ? meaning([...new Set(anyCall)], "call" as const) : [];
  return {
    format,
    closers: new DelimiterSet(
      [...meaning(listOf(call?.closes), "call" as const), ...meaning(listOf(list?.closes), "list" as const)],
      ({ start, reach }) => reach > start,
    ),
    nextCall: new DelimiterSet(meaning(further, null), ({ start, reach }) => reach > start + 1),
    afterValue: new DelimiterSet<InValue>([
      ...ends,
      ...meaning(pairs(["", ...listOf(value.separator)], keys.map(withoutAnchor)), "key" as const),
      ...otherCalls,
    ]),
    inValue: new DelimiterSet<InValue>([
      ...meaning(listOf(value.closes), "value-end" as const),
      ...meaning(
        keysInValue.filter((key) => !startsWithField(key)),
        "key" as const,
      ),
      ...ends,
      ...otherCalls,
    ]),
  };
}
