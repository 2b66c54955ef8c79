// A set of secret values, and their hiding in any text.
import { type Span, TextFinder } from "./text-finder.js";

const HIDDEN = "[hidden]";
/** A value with so many letters and digits is also known in another letter case, and with other marks between them. */
const RESPELLED = { shortest: 6, longest: 100, between: /^[\s._/-]{0,3}$/ } as const;
const SIGN = /[\p{L}\d]/gu;

export class SecretValues {
  private readonly exact = new TextFinder();
  private readonly respelled = new TextFinder();

  constructor(values: Iterable<string> = []) {
    for (const value of values) this.add(value);
  }

  add(value: string): void {
    this.exact.add(value);
    const signs = value.match(SIGN) ?? [];
    if (signs.length >= RESPELLED.shortest && signs.length <= RESPELLED.longest)
      this.respelled.add(signs.map((sign) => sign.toLowerCase()).join(""));
  }

  *spansIn(text: string): Generator<Span> {
    yield* this.exact.spansIn(text);
    if (this.respelled.isEmpty) return;
    const { signs, starts, ends } = signsOf(text);
    for (const [from, to] of this.respelled.spansIn(signs)) yield [starts[from] as number, ends[to - 1] as number];
  }
}

/** The letters and digits in lower case, with a space where they are too far apart, and where each came from. */
function signsOf(text: string): { signs: string; starts: number[]; ends: number[] } {
  const [starts, ends]: [number[], number[]] = [[], []];
  let signs = "";
  for (const { 0: sign, index } of text.matchAll(SIGN)) {
    signs += (RESPELLED.between.test(text.slice(ends.at(-1), index)) ? "" : " ") + sign.toLowerCase();
    while (starts.length < signs.length) {
      starts.push(index);
      ends.push(index + sign.length);
    }
  }
  return { signs, starts, ends };
}

export function hideIn(text: string, ...secrets: readonly SecretValues[]): string {
  const spans = secrets.flatMap((each) => [...each.spansIn(text)]).sort(([a], [b]) => a - b);
  let shown = "";
  let hiddenUpTo = 0;
  for (const [start, end] of spans) {
    if (start > hiddenUpTo || !shown) shown += text.slice(hiddenUpTo, start) + HIDDEN;
    hiddenUpTo = Math.max(hiddenUpTo, end);
  }
  return shown + text.slice(hiddenUpTo);
}
