// Finds the function that the head of a declaration declares. Macros are not expanded, so where several
// words have brackets after them, the one that looks most like a name with parameters wins.

import { ANGLES, type Item, PARENS, SQUARE } from "./head.js";
import { isCallable, TYPES } from "./keywords.js";
import { ARROW, LITERAL, SCOPE, WORD } from "./lexer.js";
import { AMPERSAND, CLOSE_ANGLE, COLON, COMMA, DOT, STAR, TILDE } from "./signs.js";

export interface Declarator {
  readonly name: string;
  /** The indexes of its first item, qualifiers included, and of its parameters. */
  readonly first: number;
  readonly last: number;
  readonly parameters: readonly Item[];
  readonly score: number;
}

export function isMacroName(word: string): boolean {
  return word.length > 1 && !/[a-z]/.test(word) && /[A-Z]/.test(word);
}

/** The best declarator before any initialiser list or trailing return type. */
export function findDeclarator(items: readonly Item[], cpp: boolean, className: string): Declarator | undefined {
  let best: Declarator | undefined;
  for (const [i, { kind, text }] of items.entries()) {
    if (best && (kind === COLON || kind === ARROW || (cpp && text === "requires"))) break;
    const found = kind === PARENS ? declaratorAt(items, i, cpp, className) : undefined;
    if (found && found.score >= (best?.score ?? 0)) best = found;
  }
  return best;
}

/** The declarator whose parameters, or whose own brackets, are the item at `at`. */
export function declaratorAt(
  items: readonly Item[],
  at: number,
  cpp: boolean,
  className: string,
  depth = 0,
): Declarator | undefined {
  const inner = items[at]?.inner ?? [];
  const [before, after] = [items[at - 1], items[at + 1]];
  // `void (*f(int))(void)` and `int (*f(void))[4]`.
  if (
    (inner[0]?.kind === STAR || inner[0]?.kind === AMPERSAND || inner[1]?.kind === STAR) &&
    (after?.kind === PARENS || after?.kind === SQUARE) &&
    depth < 8
  ) {
    for (const [i, { kind }] of inner.entries()) {
      const nested = kind === PARENS && declaratorAt(inner, i, cpp, "", depth + 1);
      if (nested) return { ...nested, first: at, last: at + 1, score: 6 };
    }
  }
  // `int (f)(void)` and `int PREFIX(f)(void)`.
  if (before?.kind === PARENS) {
    const macro = items[at - 2];
    const wrapped = macro?.kind === WORD && isMacroName(macro.text) && (at > 2 || before.start === macro.end);
    const parts = before.inner ?? [];
    if (
      !parts.every(({ kind }) => kind === WORD || kind === SCOPE || (wrapped && kind === COMMA)) ||
      parts.length === 0 ||
      !looksLikeParameters(inner)
    )
      return undefined;
    const name = parts.map(({ text }) => text).join("");
    return {
      name: name.includes(",") ? `${macro?.text}(${name})` : name,
      first: at - (wrapped ? 2 : 1),
      last: at,
      parameters: inner,
      score: 5,
    };
  }

  let first = before?.kind === ANGLES && before.inner ? at - 2 : at - 1;
  let parameters = inner;
  // `int f OF((int a))`.
  if (
    inner.length === 1 &&
    inner[0]?.kind === PARENS &&
    /^_*(?:P|OF|ARGS|PARAMS|PROTO|ANSI_ARGS)_*$/.test(before?.text ?? "")
  ) {
    parameters = inner[0].inner ?? [];
    first--;
  }
  const word = items[first];
  if (word?.kind !== WORD || !isCallable(word.text, cpp)) return undefined;
  let name = word.text;
  if (items[first - 1]?.kind === TILDE) name = `${items[--first]?.text}${name}`;
  while (items[first - 1]?.kind === SCOPE) {
    const scope = items[first - 2]?.kind === ANGLES ? first - 3 : first - 2;
    const scopeName = items[scope];
    if (scopeName?.kind !== WORD || TYPES.has(scopeName.text)) break;
    name = `${scopeName.text}::${name}`;
    first = scope;
  }

  const special = name !== word.text || name === className || (cpp && name.startsWith("operator"));
  const previous = items[first - 1];
  const typed =
    special ||
    (previous !== undefined &&
      (previous.kind === WORD || previous.kind === STAR || previous.kind === AMPERSAND || previous.kind === ANGLES));
  const declared = looksLikeParameters(parameters);
  const macro = !special && isMacroName(name);
  // `TEST(suite, name) {` and `static DEFINE_HOOK(name) {` are macro calls, and so is anything with a literal for a parameter.
  if (macro && !(previous && (declared || (typed && !/^(?:static|inline|extern)$/.test(previous.text)))))
    return undefined;
  if (
    parameters.some((item, i) => item.kind === LITERAL && (i === 0 || parameters[i - 1]?.kind === COMMA)) &&
    !parameters.some(({ kind }) => kind === ANGLES)
  )
    return undefined;
  return { name, first, last: at, parameters, score: (declared ? 2 : 0) + (macro ? 0 : 2) + (typed ? 1 : 0) };
}

/** Nothing, or something with a type in it. A list of lone words may be either parameters or arguments. */
function looksLikeParameters(items: readonly Item[]): boolean {
  return (
    items.length === 0 ||
    items.some(({ kind, text }, i) => {
      const afterType = items[i - 1]?.kind === WORD || items[i - 1]?.kind === CLOSE_ANGLE;
      return (
        TYPES.has(text) ||
        (afterType && (kind === WORD || kind === STAR || kind === AMPERSAND)) ||
        (kind === DOT && items[i + 1]?.kind === DOT)
      );
    })
  );
}
