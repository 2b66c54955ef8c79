// A closing bracket that does not match is of the wrong kind, or surplus, or follows one that is missing.
// Each reading leaves another container open, and we take the one that the text goes on to fill.
import { BACKSLASH, BACKTICK, DOUBLE_QUOTE, LINE_FEED } from "./ascii.js";
import { type Closer, isCloser, isOpener, isSpace, type Kind, kindOf } from "./characters.js";
import type { Source } from "./source.js";

/** How many containers the mismatched bracket at `at` closes, or undefined when the text does not tell. */
export function containersClosed(source: Source, at: number, expected: readonly Closer[]): number | undefined {
  const depth = expected.length;
  const match = expected.lastIndexOf(kindOf(source.text.charCodeAt(at)) as Closer);
  const closing = match < 0 ? [1] : [depth - match, 1];
  let before = at - 1;
  while (isSpace(kindOf(source.text.charCodeAt(before)))) before--;
  // A surplus bracket nearly always repeats the one before it.
  const likely = isCloser(kindOf(source.text.charCodeAt(before))) ? [...closing, 0] : closing;

  source.look(at);
  for (const [readings, exact] of [
    [likely, true],
    [[0], true],
    [[...closing, 0], false],
  ] as const) {
    const fitting = readings.filter((count) => fits(source, at + 1, expected, depth - count, exact));
    if (fitting.length === 1 || (fitting.length > 1 && !source.final)) return fitting[0];
    if (fitting.length > 1) {
      const left = unmatchedClosers(source, at + 1);
      return fitting.find((count) => depth - count === left);
    }
  }
  // Where only brackets are left, every reading gives the same value.
  let next = at;
  while (isCloser(source.kindAt(next))) next = source.skipBlank(next + 1);
  return source.kindAt(next) === "end" || source.fenceAt(next) ? closing[0] : undefined;
}

/** Whether the text goes on as it would with `depth` containers open. Unless `exact`, any bracket closes any. */
function fits(source: Source, from: number, expected: readonly Closer[], depth: number, exact: boolean): boolean {
  let open = depth;
  let comma = false;
  let next = source.skipBlank(from);
  for (let kind = source.kindAt(next); isCloser(kind) || kind === "comma"; kind = source.kindAt(next)) {
    comma = kind === "comma";
    if (!comma && (open-- === 0 || (exact && expected[open] !== kind))) return false;
    next = source.skipBlank(next + 1);
  }
  if (source.kindAt(next) === "end" || source.fenceAt(next)) return open === 0;
  const key = source.keyAt(next);
  if (open === 0) return key !== "quoted" && !(comma && (key === "bare" || source.valueAt(next)));
  if (expected[open - 1] === "}") return key !== "none" && (comma || key === "quoted" || source.bareKeys);
  return key !== "loose" && key !== "quoted" && source.valueAt(next);
}

/** How many more brackets the rest of the text closes than it opens. */
export function unmatchedClosers(source: Source, from: number, withParentheses = true): number {
  let balance = 0;
  walkOutsideStrings(source, from, (kind) => {
    if (withParentheses || (kind !== "(" && kind !== ")")) balance += Number(isCloser(kind)) - Number(isOpener(kind));
    return true;
  });
  return balance;
}

/** The bracket that closes a run of values with commas between them, if one does before a line ends the run. */
export function closerOfRun(source: Source, from: number): Closer | undefined {
  let depth = 0;
  let closer: Closer | undefined;
  let last: Kind = "comma";
  let hasLineEnded = false;
  walkOutsideStrings(source, from, (kind, code) => {
    if (isSpace(kind)) {
      hasLineEnded ||= code === LINE_FEED && depth === 0 && last !== "comma";
      return true;
    }
    if (hasLineEnded && !isCloser(kind) && kind !== "comma") return false;
    [last, hasLineEnded] = [kind, false];
    if (isCloser(kind) && depth === 0) closer = kind;
    depth += Number(isOpener(kind)) - Number(isCloser(kind));
    return closer === undefined;
  });
  return closer;
}

/** Up to a fence, or until `visit` gives false. Strings end with their line. */
function walkOutsideStrings(source: Source, from: number, visit: (kind: Kind, code: number) => boolean): void {
  const { text } = source;
  let inString = false;
  let i = from;
  for (; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === DOUBLE_QUOTE) inString = !inString;
    else if (code === LINE_FEED) inString = false;
    if (code === BACKSLASH) i++;
    else if (!inString && ((code === BACKTICK && text.startsWith("```", i)) || !visit(kindOf(code), code))) break;
  }
  source.budget.payForReading(i - from);
}
