// Marks with what each means, and the search for the first of them. At one place the longest wins, and then the earlier.

import { escapeRegExp, matchAt } from "../../find/text.js";
import { compileMark, type Mark, type Match, matchMark, type Window } from "./mark.js";

export interface Found<Meaning> extends Match {
  readonly meaning: Meaning;
}

export type Entry<Meaning> = readonly [source: string, meaning: Meaning];

interface Compiled<Meaning> {
  readonly mark: Mark;
  readonly meaning: Meaning;
}

/** So many characters of a mark are looked for by one regular expression, which is much faster than trying each mark. */
const CLUE_LENGTH = 4;

export class MarkSet<Meaning> {
  private readonly all: readonly Compiled<Meaning>[];
  /** By the text at a place, the marks that may start there. */
  private readonly byClue = new Map<string, readonly Compiled<Meaning>[]>();
  private readonly withShortHead: readonly Compiled<Meaning>[];
  private readonly clues: RegExp;

  /** In a complete reply, a mark that the end cuts is found only if `showsCut` says so. */
  constructor(
    entries: readonly Entry<Meaning>[],
    private readonly showsCut: (found: Found<Meaning>, window: Window) => boolean = () => false,
  ) {
    this.all = entries.map(([source, meaning]) => ({ mark: compileMark(source), meaning }));
    this.withShortHead = this.all.filter(({ mark }) => mark.head.length < CLUE_LENGTH);
    const clues = new Set(this.all.flatMap(({ mark }) => (mark.head || mark.anchor ? [clueOf(mark)] : [])));
    this.clues = new RegExp([...clues].join("|") || "(?!)", "g");
    for (const { mark } of this.all)
      for (let length = 1; length <= Math.min(CLUE_LENGTH, mark.head.length); length++) {
        const clue = mark.head.slice(0, length);
        const mayStart = ({ mark: { head } }: Compiled<Meaning>): boolean =>
          head.startsWith(clue) || clue.startsWith(head);
        if (!this.byClue.has(clue)) this.byClue.set(clue, this.all.filter(mayStart));
      }
  }

  /** While the reply is not complete, a partial match says that more text must decide. */
  at(window: Window, from: number): Found<Meaning> | undefined {
    const clue = window.text.slice(from - window.start, from - window.start + CLUE_LENGTH);
    let best: Found<Meaning> | undefined;
    for (const { mark, meaning } of clue ? (this.byClue.get(clue) ?? this.withShortHead) : this.all) {
      const match = matchMark(mark, window, from);
      if (!match) continue;
      const found = Object.assign(match, { meaning });
      if (found.isPartial && !window.isComplete) return found;
      if (found.isPartial && !this.showsCut(found, window)) continue;
      if (
        !best ||
        lengthOf(found, window) > lengthOf(best, window) ||
        (best.isPartial && !found.isPartial && lengthOf(found, window) === lengthOf(best, window))
      )
        best = found;
    }
    return best;
  }

  /** A mark that starts with a placeholder, and has no anchor, is not looked for. */
  from(window: Window, from: number): Found<Meaning> | undefined {
    const { text, start } = window;
    for (let clue = matchAt(this.clues, text, from - start); clue; clue = matchAt(this.clues, text, clue.index + 1)) {
      const found = this.at(window, start + clue.index);
      if (found) return found;
    }
    return undefined;
  }
}

/** White space at the end of a reply does not make a cut mark longer than a whole one. */
function lengthOf({ start, reach, isPartial }: Match, window: Window): number {
  return isPartial ? window.text.slice(start - window.start).trimEnd().length : reach - start;
}

function clueOf({ anchor, head, parts }: Mark): string {
  const [first = "", ...rest] = head.slice(0, CLUE_LENGTH).split("").map(escapeRegExp);
  const [, gap, next] = parts;
  // A lone bracket is too common to be a clue.
  if (head.length === 1 && gap?.is === "space" && next?.is === "literal")
    rest.push(`\\s|${escapeRegExp(next.text.charAt(0))}`);
  const source = first + rest.map((each) => `(?:${each}|$)`).join("");
  return anchor && head.length < 2 ? `(?=${source})${anchor.source}` : source;
}
