/** Both count from 1. Columns count UTF-16 code units. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export interface LineIndex {
  /** A final line break starts no further line, and empty text has no lines. */
  lineCount(): number;
  positionAt(offset: number): Position;
  /** The offset of a line's first character; the length of the text for a line past the last. */
  lineStart(line: number): number;
  /** The offset just past a line's text, before its line break. */
  lineEnd(line: number): number;
}

/** Maps offsets to lines and back. Lines end at LF or CRLF. It reads only as far as it has been asked about. */
export function createLineIndex(text: string): LineIndex {
  // A typed array takes a quarter of the memory that a growing plain one does.
  let starts = new Uint32Array(16);
  let known = 1;
  let scanned = 0;

  function scan(offset: number, lines: number): void {
    while (scanned < text.length && (scanned < offset || known < lines)) {
      const lineBreak = text.indexOf("\n", scanned);
      scanned = lineBreak < 0 ? text.length : lineBreak + 1;
      if (lineBreak < 0) break;
      if (known === starts.length) {
        const full = starts;
        starts = new Uint32Array(2 * known);
        starts.set(full);
      }
      starts[known++] = scanned;
    }
  }

  return {
    lineCount(): number {
      scan(text.length, 0);
      return starts[known - 1] === text.length ? known - 1 : known;
    },
    positionAt(offset: number): Position {
      scan(offset, 0);
      let low = 0;
      let high = known - 1;
      while (low < high) {
        const middle = (low + high + 1) >>> 1;
        if ((starts[middle] as number) <= offset) low = middle;
        else high = middle - 1;
      }
      return { line: low + 1, column: offset - (starts[low] as number) + 1 };
    },
    lineStart(line: number): number {
      scan(0, line);
      return line <= known ? (starts[line - 1] ?? 0) : text.length;
    },
    lineEnd(line: number): number {
      scan(0, line + 1);
      if (line >= known) return text.length;
      const next = starts[line] as number;
      return text[next - 2] === "\r" ? next - 2 : next - 1;
    },
  };
}
