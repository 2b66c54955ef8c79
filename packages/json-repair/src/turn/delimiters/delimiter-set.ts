// Delimiters with what each means, and the search for the first of them. At one place the longest wins, and then the
// earlier. They are kept as a tree of their parts, so that what many start with is matched once.

import { escapeRegExp, matchAt } from "../../find/text.js";
import { AT_LINE_START, LOOK_BACK, NO_MATCH, type Part, partsOf, pastPart, RAN_OUT, type Window } from "./delimiter.js";

export interface Fields {
  readonly name?: string;
  readonly id?: string;
  readonly key?: string;
  readonly type?: string;
}

/** Its offsets are in the reply. */
export interface Match extends Fields {
  readonly start: number;
  readonly end: number;
  /** Where the match ends with what had to follow it. */
  readonly reach: number;
  /** The text ended first. */
  readonly isPartial: boolean;
}

export interface Found<Meaning> extends Match {
  readonly meaning: Meaning;
}

export type Entry<Meaning> = readonly [delimiter: string, meaning: Meaning];

interface Node {
  readonly part: Part;
  readonly children: Map<string, Node>;
  /** The children that are literals, by their first character, and the others. */
  readonly literals: Map<string, Node[]>;
  readonly others: Node[];
  /** By their place among the entries: the delimiters that pass through here, and the first that ends here. */
  readonly delimiters: number[];
  ends?: number;
}

/** What has been matched on the way to a node. */
interface Path extends Fields {
  readonly end?: number;
}

/** So many characters of a delimiter are looked for by one regular expression, which is much faster than the tree. */
const CLUE_LENGTH = 4;
/** Of two delimiters of one length the whole one wins. The order of the entries decides within this margin. */
const CUT_COUNTS_LESS = 0.5;
const NO_PATH: Path = { name: undefined, id: undefined, key: undefined, type: undefined, end: undefined };
const NO_NODES: readonly Node[] = [];
const nodeOf = (part: Part): Node => ({
  part,
  children: new Map(),
  literals: new Map(),
  others: [],
  delimiters: [],
  ends: undefined,
});

export class DelimiterSet<Meaning> {
  private readonly root = nodeOf({ is: "here" });
  private readonly clues: RegExp;
  private readonly hasDelimitersAtStart: boolean;
  /** Of the walk that is under way. */
  private best: Found<Meaning> | undefined;
  private bestRank = 0;

  /** In a complete reply, a delimiter that the end cuts is found only if `showsCut` says so. */
  constructor(
    private readonly entries: readonly Entry<Meaning>[],
    private readonly showsCut: (found: Found<Meaning>, window: Window) => boolean = () => false,
  ) {
    const delimiters = entries.map(([delimiter]) => partsOf(delimiter));
    for (const [place, parts] of delimiters.entries()) add(this.root, parts, place);
    this.clues = cluesOf(delimiters);
    this.hasDelimitersAtStart = delimiters.some(([first]) => first?.is === "reply-start");
  }

  /** While the reply is not complete, a partial match says that more text must decide. */
  at(window: Window, from: number): Found<Meaning> | undefined {
    if (window.isComplete && from === window.start + window.text.length) return undefined;
    this.best = undefined;
    this.bestRank = Number.NEGATIVE_INFINITY;
    this.walk(this.root, window, from, from - window.start, NO_PATH);
    return this.best;
  }

  /** A delimiter that starts with a placeholder, and has no anchor, is not looked for. */
  from(window: Window, from: number): Found<Meaning> | undefined {
    const { text, start } = window;
    for (let at = from - start; at <= text.length; at++) {
      const isNearStart = this.hasDelimitersAtStart && start + at < LOOK_BACK;
      if (!isNearStart) at = matchAt(this.clues, text, at)?.index ?? Number.POSITIVE_INFINITY;
      const found = at <= text.length ? this.at(window, start + at) : undefined;
      if (found) return found;
    }
    return undefined;
  }

  private walk(node: Node, window: Window, start: number, at: number, path: Path): void {
    const { text } = window;
    if (node.ends !== undefined) this.offer(node.ends, window, start, at, path, false);
    if (at < text.length)
      for (const child of node.literals.get(text.charAt(at)) ?? NO_NODES) this.step(child, window, start, at, path);
    else
      for (const children of node.literals.values())
        for (const child of children) this.step(child, window, start, at, path);
    for (const child of node.others) this.step(child, window, start, at, path);
  }

  private step(node: Node, window: Window, start: number, at: number, path: Path): void {
    if (this.bestRank === Number.POSITIVE_INFINITY) return;
    const { part, delimiters } = node;
    const end = pastPart(part, window, at);
    if (end === NO_MATCH) return;
    if (end === RAN_OUT) {
      for (const place of window.isComplete ? delimiters : delimiters.slice(0, 1))
        this.offer(place, window, start, window.text.length, path, true);
    } else if (part.is === "here") this.walk(node, window, start, end, { ...path, end: window.start + at });
    else if (part.is === "placeholder" && part.into && path[part.into] === undefined)
      this.walk(node, window, start, end, { ...path, [part.into]: window.text.slice(at, end).trimEnd() });
    else this.walk(node, window, start, end, path);
  }

  private offer(place: number, window: Window, start: number, at: number, path: Path, isPartial: boolean): void {
    const reach = window.start + at;
    // White space at the end of a reply does not make a cut delimiter longer than a whole one.
    const length = isPartial
      ? window.text.slice(start - window.start).trimEnd().length - CUT_COUNTS_LESS
      : reach - start;
    const mustWait = isPartial && !window.isComplete;
    const rank = mustWait ? Number.POSITIVE_INFINITY : length - (place / this.entries.length) * CUT_COUNTS_LESS;
    if (rank <= this.bestRank) return;
    const { name, id, key, type, end = reach } = path;
    const found = {
      start,
      end,
      reach,
      isPartial,
      name,
      id,
      key,
      type,
      meaning: (this.entries[place] as Entry<Meaning>)[1],
    };
    if (isPartial && !mustWait && !this.showsCut(found, window)) return;
    this.best = found;
    this.bestRank = rank;
  }
}

function add(root: Node, parts: readonly Part[], place: number): void {
  let node = root;
  for (const part of parts) {
    const key = JSON.stringify(part);
    const child = node.children.get(key) ?? nodeOf(part);
    if (!node.children.has(key)) {
      node.children.set(key, child);
      if (part.is !== "literal") node.others.push(child);
      else node.literals.set(part.text.charAt(0), [...(node.literals.get(part.text.charAt(0)) ?? []), child]);
    }
    child.delimiters.push(place);
    node = child;
  }
  node.ends ??= place;
}

/** Finds each place where a delimiter may start, also one that the end of the text cuts. */
function cluesOf(delimiters: readonly (readonly Part[])[]): RegExp {
  const byFirst = new Map<string, Set<string>>();
  for (const parts of delimiters) {
    const isAtLineStart = parts[0]?.is === "line-start";
    const [head, gap, next] = isAtLineStart ? parts.slice(1) : parts;
    if (head?.is !== "literal" && !isAtLineStart) continue;
    const text = head?.is === "literal" ? head.text : "";
    const [first = "", ...rest] = text.slice(0, CLUE_LENGTH).split("").map(escapeRegExp);
    // A lone bracket is too common to be a clue.
    if (text.length === 1 && gap?.is === "space" && next?.is === "literal")
      rest.push(`\\s|${escapeRegExp(next.text.charAt(0))}`);
    const anchor = isAtLineStart ? `(?<=${AT_LINE_START.source}${first})` : "";
    byFirst.set(first, (byFirst.get(first) ?? new Set()).add(anchor + rest.map((each) => `(?:${each}|$)`).join("")));
  }
  const sources = [...byFirst].map(([first, rests]) => `${first}(?:${[...rests].join("|")})`);
  return new RegExp(sources.join("|") || "(?!)", "g");
}
