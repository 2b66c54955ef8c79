import { createLineIndex, type Diagnostic, formatDiagnostics } from "@kit/core";

/** How much of a long line is shown on each side of a repair. */
const REACH = 50;
const WIDE = /[\p{sc=Han}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u30ff\uff01-\uff60]/gu;

/** Each diagnostic under its line of the text, with a mark at its column. `firstLine` is the number of the text's first line. */
export function explain(text: string, diagnostics: readonly Diagnostic[], firstLine = 1): string {
  const lines = createLineIndex(text);
  const shown = (from: number, to: number): string => text.slice(from, to).replace(/\p{Cc}/gu, " ");
  let previous = "";
  return diagnostics
    .map(({ line, column, ...rest }) => {
      const said = formatDiagnostics([rest]);
      if (line === undefined || column === undefined) return said;
      const [start, end] = [lines.lineStart(line), lines.lineEnd(line)];
      const at = start + column - 1;
      const [from, to] =
        end - start > 2 * REACH ? [Math.max(start, at - REACH), Math.min(end, at + REACH)] : [start, end];
      const source = `${String(line + firstLine - 1).padStart(5)} | ${shown(from, to)}\n`;
      const indent = " ".repeat([...shown(from, at).replace(WIDE, "  ")].length);
      const heading = source === previous ? "" : source;
      previous = source;
      return `${heading}      | ${indent}^ ${said}`;
    })
    .join("\n");
}
