// The stretches of text between probes, compared and cut so that no token is split.

/** Between two tokens, as in `</a><b>`, and at a line break. */
const BOUNDARY =
  /\s*\n\s*|(?<=>)\s*(?=\]?<|\[(?![<>]))|(?<=\])\s*(?=\[|<(?!\]))|(?<=[^\0-~])(?<=[\p{Pe}\p{Pf}])\s*(?=[\p{Ps}\p{Pi}<])/gu;
const OPENS_LAST = /(?:<+[^<>]*|\[[\w/]*|(?![\0-~])[\p{Ps}\p{Pi}][^\p{Pe}\p{Pf}]*)$/u;
const CLOSES_FIRST = /^(?:[^<>]*>+|\w*\](?!<\])|[^\p{Ps}\p{Pi}]*(?![\0-~])[\p{Pe}\p{Pf}])/u;

export function piecesOf(stretch: string): string[] {
  return stretch.split(BOUNDARY).flatMap((piece) => piece.trim() || []);
}

/** With the white space before it. */
export function firstPiece(stretch: string): string {
  const [first = ""] = piecesOf(stretch);
  return first ? stretch.slice(0, stretch.indexOf(first) + first.length) : stretch;
}

/** With the white space after it. */
export function lastPiece(stretch: string): string {
  const last = piecesOf(stretch).at(-1);
  return last ? stretch.slice(stretch.lastIndexOf(last)) : "";
}

export function commonPrefix(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  const common = a.slice(0, length);
  if (length === a.length || length === b.length) return common;
  const isInWord = /\w/.test(a.charAt(length) + b.charAt(length));
  return OPENS_LAST.test(common)
    ? common.replace(OPENS_LAST, "")
    : isInWord
      ? common.replace(/[^\s>\]"']*\w$|[@#%$/]+$/, "")
      : common;
}

export function commonSuffix(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a.at(-1 - length) === b.at(-1 - length)) length++;
  const common = a.slice(a.length - length);
  if (length === a.length || length === b.length) return common;
  const [first = "", second] = piecesOf(common);
  if (second !== undefined && !(piecesOf(a).includes(first) && piecesOf(b).includes(first)))
    return common.slice(firstPiece(common).length);
  const isInWord = /\w/.test(`${a.at(-1 - length)}${b.at(-1 - length)}`);
  return CLOSES_FIRST.test(common) ? common.replace(CLOSES_FIRST, "") : isInWord ? common.replace(/^\w+/, "") : common;
}

export const withoutEnd = (stretch: string, end: string): string => stretch.slice(0, stretch.length - end.length);
export const distinct = (delimiters: readonly string[]): string[] => [
  ...new Set(delimiters.flatMap((delimiter) => delimiter.trim() || [])),
];

/** The stretches of a reply around these words, in their order. Undefined if one is missing. */
export function around(reply: string | undefined, words: readonly string[]): string[] | undefined {
  const stretches: string[] = [];
  let rest = reply;
  for (const word of words) {
    const at = rest?.indexOf(word) ?? -1;
    if (rest === undefined || at < 0) return undefined;
    stretches.push(rest.slice(0, at));
    rest = rest.slice(at + word.length);
  }
  return rest === undefined ? undefined : [...stretches, rest];
}
