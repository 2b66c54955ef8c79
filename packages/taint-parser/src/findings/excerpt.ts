// The lines of source that a finding carries.
import type { FindingMeta } from "@kit/core";
import type { SourceFile } from "../program/sources.js";

/** The lines on each side of a finding. */
export const CONTEXT = 3;
const LONGEST_LINE = 300;

export function lineOf({ text, lines }: SourceFile, line: number): string {
  const [start, end] = [lines.lineStart(line), lines.lineEnd(line)];
  return end - start > LONGEST_LINE ? `${text.slice(start, start + LONGEST_LINE)}…` : text.slice(start, end);
}

/** Empty for a line past the end. */
export function codeAround(source: SourceFile, line: number): Pick<FindingMeta, "code"> {
  const first = Math.max(1, line - CONTEXT);
  const shown: string[] = [];
  for (let n = first; n <= Math.min(source.lines.lineCount(), line + CONTEXT); n++) shown.push(lineOf(source, n));
  return shown.length > 0 ? { code: { start_line: first, text: shown.join("\n") } } : {};
}
