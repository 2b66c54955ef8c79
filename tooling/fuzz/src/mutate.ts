// Small random changes to a text. New pieces come from other inputs, so they are in the format's own words.
const LONGEST_INPUT = 60_000;
const ODD_CHARACTERS = [..."\0\t\r\n \"'`\\{}[]()<>#*/,:;=-09\u00a0\ufeff鍵😀", "\ud800"];
/** One input in this many has a piece repeated to the greatest length, which shows work that is not linear. */
const LONG_EVERY = 150;

const below = (limit: number): number => Math.floor(Math.random() * limit);
export const anyOf = <Item>(items: readonly Item[]): Item => items[below(items.length)] as Item;
/** Short far more often than long. */
const anyLength = (): number => 1 + below(2 ** below(8));

function pieceOf(text: string): string {
  const at = below(text.length);
  return text.slice(at, at + anyLength());
}

/** Each gives what takes the place of `own`, a piece of the text. */
const CHANGES: readonly ((own: string, other: string) => string)[] = [
  () => "",
  () => anyOf(ODD_CHARACTERS),
  (own) => anyOf(ODD_CHARACTERS) + own,
  (own) => own.repeat(2 + below(8)),
  (_, other) => pieceOf(other),
  (own, other) => pieceOf(other) + own,
  (own, other) => `${anyOf(other.split("\n"))}\n${own}`,
];

function changed(text: string, change: (own: string) => string): string {
  const at = below(text.length + 1);
  const end = at + anyLength();
  return text.slice(0, at) + change(text.slice(at, end)) + text.slice(end);
}

const repeated = (piece: string): string => piece.repeat(LONGEST_INPUT / (piece.length || 1));

export function mutate(corpus: readonly string[]): string {
  let text = anyOf(corpus);
  for (let left = 1 + below(4); left > 0; left--) text = changed(text, (own) => anyOf(CHANGES)(own, anyOf(corpus)));
  if (below(10) === 0) text = text.slice(0, below(text.length));
  if (below(LONG_EVERY) === 0) text = changed(text, (own) => repeated(below(2) === 0 ? own : own.charAt(0)) + own);
  return text;
}
