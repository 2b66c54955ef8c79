// In indented JSON each member starts a line, so the layout tells where a string ends when its quotes do not:
//
//     "steps": "Join them with " ".join(words).",
//     "answer": "a b"
import type { Source } from "./source.js";

const KEY_AT_START_OF_LINE = /\n([ \t]*)"[^"\n]+" ?: ?$/;
const LONGEST_LEAD = 140;
const MEMBER_OR_END = /\n([ \t]*)(?:"[^"\n]{1,100}" ?:|[\]}])/g;
const QUOTE_AT_END_OF_LINE = /" ?,?\s*$/;
const LONGEST_LINE_END = 20;

/**
 * For a string that follows a key at the start of a line: the quote before the next line that is indented no deeper
 * and holds a key or a closing bracket. -1 where there is none.
 */
export function closingQuoteByLayout(source: Source, start: number): number {
  const { text } = source;
  const indent = KEY_AT_START_OF_LINE.exec(text.slice(Math.max(0, start - LONGEST_LEAD), start))?.[1];
  if (indent === undefined || !source.final) return -1;
  MEMBER_OR_END.lastIndex = start;
  let line = MEMBER_OR_END.exec(text);
  while (line && (line[1] as string).length > indent.length) line = MEMBER_OR_END.exec(text);
  source.budget.payForReading((line?.index ?? text.length) - start);
  if (!line) return -1;
  const from = Math.max(start + 1, line.index - LONGEST_LINE_END);
  const quote = QUOTE_AT_END_OF_LINE.exec(text.slice(from, line.index));
  return quote ? from + quote.index : -1;
}
