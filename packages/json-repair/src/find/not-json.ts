// Tells JSON from the brackets of prose and code.
import { kindOf } from "../repair/characters.js";
import { isJsonLanguage, type Sighting } from "./sighting.js";

export interface ProseRule {
  readonly name: string;
  /** A reply in which this rule finds no JSON. The tests run it. */
  readonly example: string;
  readonly matches: (seen: Sighting) => boolean;
}

const STARTS_WITH_DATA = /^[[{｛［]\s*(?:[[{｛［]\s*)*(?:\\?["'“‘]|&quot;)/;
/** A list that opens as data does, with no string: `[1,`, `[[true]` or `[{`. */
const STARTS_WITH_ITEM = /^[[［]\s*(?:[[［]\s*)*(?:(?:-?[\d.]+|true|false|null|)\s*[,\]]|\{)/;
const INTRODUCED = /(?:[:=：`は]|\b(?:is|are|be|was|were|returns?|gives?|so))[ *]*$/i;
const CITES = /\b(?:see|in|per|by|cf\.|refs?\.?|references?|sources?|citations?|range|interval|of):? *$/i;
const ENDS_OPERAND = /[\w\])]$/;
const MOST_WORDS_IN_ITEM = 3;

const sizeOf = (value: unknown): number => (Array.isArray(value) ? value.length : Object.keys(value ?? {}).length);
const isFilled = (value: unknown): boolean => typeof value === "object" && sizeOf(value) > 0;
export const isIntroduced = ({ before }: Sighting): boolean => INTRODUCED.test(before) && !CITES.test(before);
/** The items of a list that has some. */
const itemsOf = ({ value }: Sighting): unknown[] | undefined =>
  Array.isArray(value) && value.length > 0 ? value : undefined;
/** The same, when none is a container with anything in it. */
const flatItemsOf = (seen: Sighting): unknown[] | undefined =>
  itemsOf(seen)?.some(isFilled) ? undefined : itemsOf(seen);

/** Keys without quotes, lists of numbers or bare words, and empty brackets: prose and code have these too. */
export const PROSE_RULES: readonly ProseRule[] = [
  {
    name: "stray bracket",
    example: "It is: [",
    matches: ({ isUnclosed, problem, value, isFirst, language }) =>
      isUnclosed && !problem && sizeOf(value) === 0 && !isFirst && !isJsonLanguage(language),
  },
  {
    name: "statements or a style rule",
    example: "h1 { color: red; }",
    matches: ({ counts }) => counts.has("semicolon") && (counts.has("wrong-colon") || counts.has("unquoted-string")),
  },
  {
    name: "unreadable, with few keys",
    example: "Use the {name} placeholder.",
    matches: ({ problem, counts, isAlone }) =>
      problem !== undefined && ((counts.get("unquoted-key") ?? 0) < (isAlone ? 1 : 2) || counts.has("wrong-colon")),
  },
  {
    name: "empty brackets",
    example: "void f() {}",
    matches: (seen) =>
      !seen.problem &&
      sizeOf(seen.value) === 0 &&
      (seen.counts.has("ellipsis") || !(seen.isAlone || isIntroduced(seen))),
  },
  {
    name: "block of code",
    example: "if (a) { x = 1 }",
    matches: ({ value, counts, before, isAlone }) =>
      isFilled(value) && !Array.isArray(value) && !isAlone && (counts.has("wrong-colon") || /\w$/.test(before)),
  },
  {
    name: "initialiser",
    example: "vec v = {1, 2, 3};",
    matches: ({ counts, value, isAlone }) => counts.has("set") && Array.isArray(value) && !isAlone,
  },
  {
    name: "subscript",
    example: "Take grid[1, 2, 3] first.",
    matches: (seen) => itemsOf(seen) !== undefined && ENDS_OPERAND.test(seen.before),
  },
  {
    name: "link",
    example: "Here: [1, 2](http://x.test)",
    matches: (seen) => itemsOf(seen) !== undefined && seen.next === "(",
  },
  {
    name: "wiki link",
    example: "See [[Main Page]] for more.",
    matches: (seen) =>
      itemsOf(seen)?.some(isFilled) === true &&
      !seen.isAlone &&
      (seen.value as unknown[]).flat().length <= 1 &&
      !seen.counts.has("unquoted-key"),
  },
  {
    name: "words in brackets",
    example: "[NO RESPONSE]",
    matches(seen) {
      const items = seen.counts.has("unquoted-string") ? flatItemsOf(seen) : undefined;
      const isSentence = (item: unknown): boolean =>
        String(item).split(" ", MOST_WORDS_IN_ITEM + 1).length > MOST_WORDS_IN_ITEM;
      return items !== undefined && (!seen.isAlone || items.length === 1 || items.some(isSentence));
    },
  },
  {
    name: "citation or range",
    example: "As shown in [1, 2], it holds.",
    matches(seen) {
      const size = seen.isAlone ? 0 : (flatItemsOf(seen)?.length ?? 0);
      return size === 1 || (size > 1 && !isIntroduced(seen) && (size === 2 || CITES.test(seen.before)));
    },
  },
];

/** It has a key in quotes, or it is a list that starts with a string. No prose rule is asked about it. */
export function isPlainlyJson({
  head,
  before,
  sawQuotedKey,
  problem,
  counts,
  value,
  isAlone,
  isUnclosed,
}: Sighting): boolean {
  const startsWithData = STARTS_WITH_DATA.test(head);
  const isList = kindOf(head.charCodeAt(0)) === "[";
  // `row["name"]` is a subscript.
  if (isList && ENDS_OPERAND.test(before) && !/json$/i.test(before) && !sawQuotedKey) return false;
  if (problem && STARTS_WITH_ITEM.test(head) && (sawQuotedKey || /["'] *:/.test(head)) && isAlone) return true;
  if (problem) return (sawQuotedKey && (!isList || startsWithData)) || (startsWithData && !/[\w=)] ?$/.test(before));
  if (sawQuotedKey) return !isList || startsWithData || typeof (value as unknown[])[0] !== "string";
  return startsWithData && (isList || isUnclosed || counts.has("missing-colon") || counts.has("missing-quote"));
}

/** The rule by which this is prose or code, if one is. It must not be plainly JSON. */
export function findProseRule(seen: Sighting): ProseRule | undefined {
  // In a block fenced as JSON nearly anything is, but for a placeholder such as `[NO RESPONSE]`.
  const isPlaceholder = itemsOf(seen)?.length === 1 && seen.counts.has("unquoted-string");
  if (isJsonLanguage(seen.language) && seen.isAlone && !isPlaceholder) return undefined;
  return PROSE_RULES.find(({ matches }) => matches(seen));
}
