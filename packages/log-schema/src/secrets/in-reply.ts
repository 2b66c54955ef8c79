// Where a raw reply holds a secret that is not known to the letter: after its key, or misread in part.
import { hideSpans } from "./secret-values.js";
import type { Span } from "./text-finder.js";

/** A word that has this many signs of a secret in a row is taken for a part of it. A shorter word must lie within it. */
const SHARED_SIGNS = 5;
const SHORTEST_PART = 4;
const WORD = /[\p{L}\d]+/gu;
/** A key in quotes, bold or bare, and what leads to its value. */
const KEY = /(?<key>[\p{L}\d][\p{L}\d _-]{0,60}?)\\?["'*`]{0,2}[ \t]{0,9}(?:[:=>|]|\bis\b)[*`]{0,2}\s{0,99}/gu;
const VALUE =
  /"(?<inDouble>(?:[^"\\]|\\.?)*)"?|'(?<inSingle>(?:[^'\\]|\\.?)*)'?|(?<none>null\b|None\b)|[[{]|-?[\d.]+(?=\s*[,}\]]\s)|[^\n<]*/dsy;
const STRING_OR_BRACKET = /"(?:[^"\\]|\\.)*"?|[[\]{}]/gs;

const signsOf = (text: string): string => text.match(WORD)?.join("").toLowerCase() ?? "";

function endOfBrackets(text: string, start: number): number {
  let depth = 0;
  STRING_OR_BRACKET.lastIndex = start;
  for (let token = STRING_OR_BRACKET.exec(text); token; token = STRING_OR_BRACKET.exec(text)) {
    if (!token[0].startsWith('"')) depth += "[{".includes(token[0]) ? 1 : -1;
    if (depth === 0) return STRING_OR_BRACKET.lastIndex;
  }
  return text.length;
}

/** The values that follow one of these keys, in JSON, in a list or in a sentence. */
export function spansAfterKeys(text: string, keys: readonly string[]): Span[] {
  const wanted = keys.map(signsOf).filter(Boolean);
  const spans: Span[] = [];
  for (const { 0: lead, index, groups } of wanted.length > 0 ? text.matchAll(KEY) : []) {
    const start = index + lead.length;
    const key = signsOf(groups?.key ?? "");
    if (start < (spans.at(-1)?.[1] ?? 0) || !wanted.some((each) => key.includes(each))) continue;
    VALUE.lastIndex = start;
    const { 0: value = "", groups: found, indices } = VALUE.exec(text) as RegExpExecArray;
    const quoted = indices?.groups?.inDouble ?? indices?.groups?.inSingle;
    const span: Span = quoted ?? [start, /^[[{]$/.test(value) ? endOfBrackets(text, start) : start + value.length];
    if (!found?.none && span[1] > span[0]) spans.push(span);
  }
  return spans;
}

/** Hides the words with a digit that are a part of one of these secrets, or have one in them. */
export function hidePartsOf(text: string, secrets: readonly string[]): string {
  const runsOf = (signs: string, length: number): string[] =>
    Array.from({ length: Math.max(0, signs.length - length + 1) }, (_, at) => signs.slice(at, at + length));
  const parts = new Set(
    secrets.map(signsOf).flatMap((signs) => [...runsOf(signs, SHARED_SIGNS), ...runsOf(signs, SHORTEST_PART)]),
  );
  const isPart = (word: string): boolean =>
    /\d/.test(word) && (parts.has(word) || runsOf(word, SHARED_SIGNS).some((run) => parts.has(run)));
  const words = parts.size > 0 ? [...text.matchAll(WORD)] : [];
  return hideSpans(
    text,
    words.flatMap(({ 0: word, index }): Span[] => (isPart(word.toLowerCase()) ? [[index, index + word.length]] : [])),
  );
}
