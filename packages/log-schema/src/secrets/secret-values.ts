// A set of secret values, and their hiding in any text.
import { type Span, TextFinder } from "./text-finder.js";

const HIDDEN = "[hidden]";
/** A value with so many letters and digits is also known in another letter case, and with other marks between them. */
const RESPELLED = { shortest: 6, longest: 100, between: /^[\s\p{Cf}.,'’_/-]{0,3}$/u } as const;
const THOUSANDS_MARKS = [",", ".", " ", "'"];
const WORD = /[\p{L}\d]{1,1000}/gu;

export class SecretValues {
  private readonly exact = new TextFinder();
  private readonly respelled = new TextFinder();

  constructor(values: Iterable<string> = []) {
    for (const value of values) this.add(value);
  }

  add(value: string): void {
    for (const spelling of [value, ...groupedSpellingsOf(value)]) this.exact.add(spelling);
    const signs = value.match(WORD)?.join("") ?? "";
    if (signs.length >= RESPELLED.shortest && signs.length <= RESPELLED.longest)
      this.respelled.add(signs.toUpperCase());
  }

  *spansIn(text: string): Generator<Span> {
    yield* this.exact.spansIn(text);
    if (this.respelled.isEmpty) return;
    const { signs, words } = signsOf(text);
    for (const [from, to] of this.respelled.spansIn(signs)) yield [placeOf(from, words)[0], placeOf(to - 1, words)[1]];
  }
}

/** `1250` as `1,250` or `1.250`. */
function groupedSpellingsOf(value: string): string[] {
  const whole = /^-?(\d{4,15})(?:\.\d+)?$/.exec(value)?.[1];
  return whole ? THOUSANDS_MARKS.map((mark) => whole.replace(/\B(?=(?:\d{3})+$)/g, mark)) : [];
}

interface Word {
  readonly inText: Span;
  readonly inSigns: Span;
}

/** The letters and digits in capitals, with a space where they are too far apart. */
function signsOf(text: string): { signs: string; words: Word[] } {
  const words: Word[] = [];
  let signs = "";
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (!RESPELLED.between.test(text.slice(words.at(-1)?.inText[1], index))) signs += " ";
    const start = signs.length;
    signs += word.toUpperCase();
    words.push({ inText: [index, index + word.length], inSigns: [start, signs.length] });
  }
  return { signs, words };
}

/** Where a sign came from. In a word whose capitals are longer, as with ß, that is the whole word. */
function placeOf(sign: number, words: readonly Word[]): Span {
  let [low, high] = [0, words.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((words[middle] as Word).inSigns[1] <= sign) low = middle + 1;
    else high = middle;
  }
  const { inText, inSigns } = words[low] as Word;
  const at = inText[0] + sign - inSigns[0];
  return inText[1] - inText[0] === inSigns[1] - inSigns[0] ? [at, at + 1] : inText;
}

export function hideIn(text: string, ...secrets: readonly SecretValues[]): string {
  return hideSpans(
    text,
    secrets.flatMap((each) => [...each.spansIn(text)]),
  );
}

export function hideSpans(text: string, spans: readonly Span[]): string {
  let shown = "";
  let hiddenUpTo = 0;
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    if (start > hiddenUpTo || !shown) shown += text.slice(hiddenUpTo, start) + HIDDEN;
    hiddenUpTo = Math.max(hiddenUpTo, end);
  }
  return shown + text.slice(hiddenUpTo);
}
