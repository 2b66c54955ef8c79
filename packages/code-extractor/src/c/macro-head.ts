// The head of a function that a macro may define, such as `TEST(suite, name)`. Its body decides whether it is one.
import type { FunctionHead } from "./classify.js";
import { type Item, PARENS, SQUARE } from "./head.js";
import { isCallable, TYPES } from "./keywords.js";
import { LITERAL, WORD } from "./lexer.js";
import { AMPERSAND, COMMA, EQUALS, STAR } from "./signs.js";

const BEFORE_MACRO = /^(?:static|inline|extern|"C")$/;
const AFTER_MACRO = /^(?:const|noexcept|override|final|try)$/;
const OPENS_TYPE = /^(?:typedef|struct|union|enum|class|namespace)$/;
const LOOP = /for_?each/i;
const PARAMETER_COUNT = /(?<!\d)\d{1,2}$/;

/** For a head that declares no ordinary function. */
export function macroHead(items: readonly Item[], source: string, cpp: boolean): FunctionHead | undefined {
  const isCall = (at: number): boolean =>
    items[at]?.kind === WORD && items[at + 1]?.kind === PARENS && isCallable((items[at] as Item).text, cpp);
  const startsLine = (at: number): boolean => source.slice(items[at - 1]?.end, items[at]?.start).includes("\n");

  let at = items.findLastIndex(({ text }) => !AFTER_MACRO.test(text)) - 1;
  if (!isCall(at)) return undefined;
  // In `HOOK(x) LOCKS(m)` the second only decorates. One on an earlier line is a declaration of its own.
  while (isCall(at - 2) && !startsLine(at)) at -= 2;
  const { text: macro } = items[at] as Item;
  const lead = items[at - 1]?.kind ?? WORD;
  if (lead !== WORD && lead !== LITERAL && lead !== PARENS && lead !== SQUARE) return undefined;
  if (LOOP.test(macro) || items.some(({ kind, text }) => kind === EQUALS || OPENS_TYPE.test(text))) return undefined;

  let first = at;
  while (BEFORE_MACRO.test(items[first - 1]?.text ?? "")) first--;
  const { start } = items[first] as Item;
  // With a directive after it, the `static` may be in some builds only.
  const specifiers = source.slice(start, (items[at] as Item).start);
  const isStatic = items.slice(first, at).some(({ text }) => text === "static") && !specifiers.includes("#");
  const written = namingArguments(macro, argumentsOf(items[at + 1] as Item)).map((argument) =>
    source.slice(argument[0]?.start, argument.at(-1)?.end).replace(/\s+/g, " "),
  );
  const name = `${macro}(${written.join(", ")})`;
  return { is: "function", name, start, linkage: isStatic ? "internal" : "external", macro };
}

type Argument = readonly Item[];

/** None is empty. */
function argumentsOf({ inner = [] }: Item): Argument[] {
  const all: Item[][] = [[]];
  for (const item of inner) {
    if (item.kind === COMMA) all.push([]);
    else all.at(-1)?.push(item);
  }
  return all.filter(({ length }) => length > 0);
}

/** Those between a return type and the parameters, or all if that leaves none. */
function namingArguments(macro: string, all: readonly Argument[]): readonly Argument[] {
  // `SYSCALL_DEFINE2` takes a name, and then a type and a name for each of two parameters.
  if (all.length === 1 + 2 * Number(PARAMETER_COUNT.exec(macro)?.[0])) return all.slice(0, 1);
  const from = all.findIndex((argument) => !declares(argument));
  if (from < 0) return all;
  const to = all.findIndex((argument, i) => i > from && declares(argument));
  return all.slice(from, to < 0 ? undefined : to);
}

/** A type, a parameter, or a list of them in brackets. */
function declares(argument: Argument): boolean {
  return argument.some(({ kind, text }, i) => {
    const afterWord = argument[i - 1]?.kind === WORD;
    return (
      TYPES.has(text) ||
      (i === 0 && kind === PARENS) ||
      (afterWord && (kind === WORD || kind === STAR || kind === AMPERSAND))
    );
  });
}
