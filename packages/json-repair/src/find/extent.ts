// Where a value that is broken ends, since the parser cannot tell.
import { BACKSLASH, closesJson, DOUBLE_QUOTE, LINE_FEED, opensJson } from "../repair/ascii.js";

/** The offset of the first signpost outside strings, which are taken to end with their line. `pattern` finds those, escapes, quotes and line breaks. */
export function findSignpost(text: string, pattern: RegExp): number {
  let inString = false;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (match[0] === '"') inString = !inString;
    else if (match[0] === "\n") inString = false;
    else if (!inString && !match[0].startsWith("\\")) return match.index;
  }
  return -1;
}

/** Where a value that cannot be read ends, going by its brackets alone. */
export function looseExtent(text: string, start: number): { end: number; isClosed: boolean } {
  let depth = 0;
  let inString = false;
  for (let i = start; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === LINE_FEED) {
      inString = false;
      if (text.startsWith("```", i + 1)) return { end: i, isClosed: false };
    } else if (code === BACKSLASH) i++;
    else if (code === DOUBLE_QUOTE) inString = !inString;
    else if (inString) continue;
    else if (opensJson(code)) depth++;
    else if (closesJson(code) && --depth <= 0) return { end: i + 1, isClosed: true };
  }
  return { end: text.length, isClosed: false };
}
