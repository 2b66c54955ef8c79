import type { TokenCounter } from "@kit/core";

export interface Excerpt {
  /** The source, byte for byte, but for a line `[… lines 12-40 left out …]` in place of each gap. */
  readonly text: string;
  /** The same with `65: ` before each line. */
  readonly numbered: string;
  /** The gaps, when it was shortened. */
  readonly omitted?: readonly { readonly startLine: number; readonly endLine: number }[];
}

const LONGEST_SIGNATURE = 8;

/** The most of a function that fits: its signature, its last line, and the lines nearest `focus`. Undefined if not even that line does. */
export function shorten(
  text: string,
  firstLine: number,
  focus: number,
  maxTokens: number | undefined,
  count: TokenCounter,
): Excerpt | undefined {
  const lines = text.split("\n");
  const number = (i: number): string => `${firstLine + i}: ${lines[i]?.replace(/\r$/, "")}`;
  const fits = (excerpt: Excerpt): boolean =>
    maxTokens === undefined || (count(excerpt.numbered) <= maxTokens && count(excerpt.text) <= maxTokens);
  const whole = { text, numbered: lines.map((_, i) => number(i)).join("\n") };
  if (fits(whole)) return whole;

  function keep(size: number, head: number, tail: number): Excerpt {
    const from = Math.max(0, Math.min(focus - firstLine - ((size - 1) >> 1), lines.length - size));
    const plain: string[] = [];
    const numbered: string[] = [];
    const omitted: { startLine: number; endLine: number }[] = [];
    let next = 0;
    for (const [start, end] of [
      [0, head],
      [from, from + size],
      [lines.length - tail, lines.length],
    ] as const) {
      if (start > next) {
        const gap = { startLine: firstLine + next, endLine: firstLine + start - 1 };
        omitted.push(gap);
        for (const list of [plain, numbered]) list.push(`[… lines ${gap.startLine}-${gap.endLine} left out …]`);
      }
      for (next = Math.max(next, start); next < end; next++) {
        plain.push(lines[next] as string);
        numbered.push(number(next));
      }
    }
    return { text: plain.join("\n"), numbered: numbered.join("\n"), omitted };
  }

  const signature = lines.slice(0, LONGEST_SIGNATURE).findIndex((line) => /\{|:\s*$/.test(line)) + 1 || 1;
  const frame = (
    [
      [signature, 1],
      [1, 0],
      [0, 0],
    ] as const
  ).find(([head, tail]) => fits(keep(1, head, tail)));
  if (!frame) return undefined;
  // Doubling first keeps the work in proportion to the budget, not to the function.
  let [fitting, tooMany] = [1, 2];
  while (tooMany < lines.length && fits(keep(tooMany, frame[0], frame[1])))
    [fitting, tooMany] = [tooMany, Math.min(2 * tooMany, lines.length)];
  while (tooMany - fitting > 1) {
    const middle = (fitting + tooMany) >> 1;
    if (fits(keep(middle, frame[0], frame[1]))) fitting = middle;
    else tooMany = middle;
  }
  return keep(fitting, frame[0], frame[1]);
}
