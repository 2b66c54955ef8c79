// The tokens of a declaration up to its brace, with each bracketed part folded into one item.

import { WORD } from "./lexer.js";
import { CLOSE_ANGLE, CLOSE_PAREN, CLOSE_SQUARE, EQUALS, OPEN_ANGLE, OPEN_PAREN, OPEN_SQUARE } from "./signs.js";

/** A list that is only added to, so that the branches of an `#if` can share what came before it. */
export interface Token {
  readonly kind: number;
  readonly start: number;
  readonly end: number;
  readonly previous: Token | undefined;
  readonly count: number;
}

export interface Item {
  /** As a token's. A folded part has the kind of its opening bracket. */
  readonly kind: number;
  readonly text: string;
  readonly start: number;
  end: number;
  inner?: Item[];
}

export const PARENS = OPEN_PAREN;
export const ANGLES = OPEN_ANGLE;
export const SQUARE = OPEN_SQUARE;

export function itemsOf(last: Token | undefined, source: string): Item[] {
  const tokens: Token[] = [];
  for (let token = last; token; token = token.previous) tokens.push(token);
  const top: Item[] = [];
  const open: Item[] = [];
  for (const { kind, start, end } of tokens.reverse()) {
    if (kind === CLOSE_PAREN || kind === CLOSE_SQUARE) {
      const group = open.pop();
      if (group) group.end = end;
      continue;
    }
    const item: Item = { kind, text: source.slice(start, end), start, end };
    (open.at(-1)?.inner ?? top).push(item);
    if (kind === PARENS || kind === SQUARE) {
      item.inner = [];
      open.push(item);
    }
  }
  return top;
}

/** Joins `operator` with its sign or type into one word, and folds template arguments. */
export function foldCpp(items: readonly Item[]): Item[] {
  const folded: Item[] = [];
  const open: number[] = [];
  for (let i = 0; i < items.length; i++) {
    const item = items[i] as Item;
    const touches = (other: Item | undefined, kind: number): boolean =>
      other?.kind === kind && (other.start === item.end || other.end === item.start);
    if (item.text === "operator") {
      let name = "operator";
      // In `operator()(int)` the first brackets are the name.
      for (let next = items[i + 1]; next && (next.kind !== PARENS || name === "operator"); next = items[++i + 1]) {
        name += next.inner
          ? next.kind === PARENS
            ? "()"
            : "[]"
          : `${next.kind === WORD && /\w$/.test(name) ? " " : ""}${next.text}`;
      }
      folded.push({ ...item, text: name, end: (items[i] as Item).end });
    } else if (
      item.kind === CLOSE_ANGLE &&
      open.length > 0 &&
      !(touches(items[i + 1], EQUALS) && items[i - 1]?.end !== item.start)
    ) {
      const [first, ...inner] = folded.splice(open.pop() as number) as [Item, ...Item[]];
      folded.push({ ...first, end: item.end, inner });
    } else {
      if (
        item.kind === ANGLES &&
        folded.at(-1)?.kind === WORD &&
        !touches(items[i + 1], ANGLES) &&
        !touches(items[i + 1], EQUALS)
      )
        open.push(folded.length);
      folded.push(item);
    }
  }
  // The `<` of `template <bool small = n < 4>` was a comparison, and took the bracket that ends the list.
  const unclosed = open.find((at) => folded[at - 1]?.text === "template");
  const taken = folded.findIndex(
    (item, at) => unclosed !== undefined && at > unclosed && item.kind === ANGLES && item.inner,
  );
  if (unclosed !== undefined && taken > 0 && folded[taken + 1]?.kind === WORD) {
    const [first, ...inner] = folded.splice(unclosed, taken - unclosed + 1) as [Item, ...Item[]];
    folded.splice(unclosed, 0, { ...first, end: (inner.at(-1) as Item).end, inner });
  }
  return folded;
}
