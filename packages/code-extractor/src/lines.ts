import type { Result } from "@kit/core";
import { type CodeCode, refuse } from "./outline.js";
import type { Scanned } from "./scanned.js";

/** The refusal for a line that the source does not have. */
export function checkLine({ lines }: Scanned, line: number): Result<never, CodeCode> | undefined {
  const count = lines.lineCount();
  if (Number.isInteger(line) && line >= 1 && line <= count) return undefined;
  return refuse("line-out-of-range", `There is no line ${line}: the source has ${count} lines.`);
}

/** The offset of a line's text, which is after the byte order mark on line 1. */
export function textStart({ source, lines }: Scanned, line: number): number {
  return line === 1 && source.startsWith("\ufeff") ? 1 : lines.lineStart(line);
}

/** The number of items, sorted by line, that start on `line` or before. */
export function countUpTo<T>(items: readonly T[], line: number, lineOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (lineOf(items[middle] as T) <= line) low = middle + 1;
    else high = middle;
  }
  return low;
}
