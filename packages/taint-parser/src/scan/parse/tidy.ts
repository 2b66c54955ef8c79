// Rewrites what the grammar cannot read, or would misread, for want of the headers that define it.
import { isName, isShouted, pairBrackets, type Token } from "./tokens.js";

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));
const TYPE_WORDS = words(
  "void char short int long float double signed unsigned bool _Bool struct union enum const volatile",
);
const QUALIFIERS = words("const volatile static extern register inline restrict typedef struct union enum");
const STATEMENT_WORDS = words("if else for while do switch case default return goto break continue sizeof");
const STATEMENT_STARTS = words("; { } : # ) else do");
/** Compilers' own words, and those that many projects have for them. They mean nothing to the analysis. */
const DECORATION =
  /^(?:_Noreturn|_Thread_local|_Nullable|_Nonnull|__(?:(?:maybe|always)_unused|unused|used|packed|noreturn|weak|user|iomem|force|init|exit|cold|must_check|read_mostly|thread|extension__|(?:inline|restrict|const|volatile|signed)(?:__)?|always_inline|noinline|cdecl|stdcall))$/;
const DECORATION_WITH_BRACKETS =
  /^(?:__attribute(?:__)?|__declspec|__aligned|__section|__printf|_Alignas|alignas|_Pragma)$/;
const LOOP_MACRO = /for_?each/i;

export interface Tidied {
  readonly tokens: Token[];
  /** The macros that the program does not define, and whose meaning was guessed. */
  readonly guessed: Token[];
}

/** Decides what to put for the token at an index, and for how many. With undefined, the token stays. */
type Rewrite = (
  at: number,
  tokens: readonly Token[],
  partners: Int32Array,
) => { readonly put: readonly (string | Token)[]; readonly count: number; readonly isGuess?: boolean } | undefined;

function rewrite({ tokens, guessed }: Tidied, decide: Rewrite): Tidied {
  const partners = pairBrackets(tokens);
  const result: Tidied = { tokens: [], guessed: [...guessed] };
  for (let at = 0; at < tokens.length; ) {
    const token = tokens[at] as Token;
    const { put, count, isGuess } = decide(at, tokens, partners) ?? { put: [token], count: 1 };
    for (const each of put) result.tokens.push(typeof each === "string" ? { ...token, text: each } : each);
    if (isGuess) result.guessed.push(token);
    at += count;
  }
  return result;
}

/** The index after a name and, if it has them, its brackets. */
function endOfUse(at: number, tokens: readonly Token[], partners: Int32Array): number {
  return tokens[at + 1]?.text === "(" ? Math.max(at, partners[at + 1] ?? at) + 1 : at + 1;
}

const dropDecoration: Rewrite = (at, tokens, partners) => {
  const text = tokens[at]?.text ?? "";
  if (DECORATION.test(text)) return { put: [], count: 1 };
  return DECORATION_WITH_BRACKETS.test(text) ? { put: [], count: endOfUse(at, tokens, partners) - at } : undefined;
};

export function withoutDecorations(tokens: Token[]): Token[] {
  return rewrite({ tokens, guessed: [] }, dropDecoration).tokens;
}

/** `LIST_FOREACH(a, b) { … }` is read as a loop. */
const openLoop: Rewrite = (at, tokens, partners) => {
  const token = tokens[at];
  if (tokens[at + 1]?.text !== "(" || !STATEMENT_STARTS.has(tokens[at - 1]?.text ?? "")) return undefined;
  if (!isName(token) || STATEMENT_WORDS.has(token.text)) return undefined;
  const end = endOfUse(at, tokens, partners);
  const next = tokens[end];
  if (next?.text !== "{" && !(LOOP_MACRO.test(token.text) && next?.text !== ";")) return undefined;
  const isLoop = LOOP_MACRO.test(token.text);
  // It sets the variable that it is given first.
  const address = isLoop && isName(tokens[at + 2]) && tokens[at + 3]?.text === "," ? ["&"] : [];
  return {
    put: ["while", "(", token, "(", ...address, ...tokens.slice(at + 2, end), ")"],
    count: end - at,
    isGuess: !isLoop,
  };
};

/** Ends a macro that stands as a statement, where `needsEnd` says so of the token after it. */
function endMacro(needsEnd: (next: Token, isOnNextLine: boolean) => boolean): Rewrite {
  return (at, tokens, partners) => {
    const token = tokens[at] as Token;
    if (!/^[;{}#]$/.test(tokens[at - 1]?.text ?? "") || !isShouted(token.text)) return undefined;
    const end = endOfUse(at, tokens, partners);
    const next = tokens[end];
    if (end === at + 1 && next?.text === ";") return { put: [token], count: 1, isGuess: true };
    const isAlone = next && needsEnd(next, next.line > (tokens[end - 1]?.line ?? 0));
    return isAlone ? { put: [...tokens.slice(at, end), ";"], count: end - at, isGuess: true } : undefined;
  };
}

/** The grammar would take a macro on a line of its own for the type of what follows. */
const endStatement = endMacro((next, isOnNextLine) => isOnNextLine && isName(next));
/** These may also be the last item of a list. */
const endLastStatement = endMacro(({ text }) => text === "}" || text === "#");

/** The rewrites that every body gets. It must start with its `{`. */
export function tidy(tokens: Token[], isType: (name: string) => boolean): Tidied {
  /** The grammar takes `(n) - 1` for a cast, and `(size_t) * p` for a product only when told. */
  const openBrackets: Rewrite = (at, all) => {
    const [before, name, after] = [all[at - 1], all[at + 1], all[at + 3]?.text ?? ""];
    if (all[at]?.text !== "(" || all[at + 2]?.text !== ")" || !isName(name) || !/^[-+*&]$/.test(after))
      return undefined;
    const isCall = (isName(before) && before.text !== "return") || before?.text === "]";
    if (isCall || TYPE_WORDS.has(name.text) || isType(name.text)) return undefined;
    return { put: [name], count: 3 };
  };
  /** It takes `(p[0]) & 1` and `(n * (m)) - 1` for casts too. */
  const markValue: Rewrite = (at, all, partners) => {
    const [before, name] = [all[at - 1], all[at + 1]];
    if (all[at]?.text !== "(" || !isName(name) || !/^[-+*&]$/.test(all[(partners[at] ?? at) + 1]?.text ?? ""))
      return undefined;
    const next = [2, 3, 4].map((step) => all[at + step]?.text).join("");
    const isCall = isName(before) && before.text !== "return";
    const isTyped = TYPE_WORDS.has(name.text) || /typeof|sizeof/.test(name.text) || isType(name.text);
    return !isCall && !isTyped && /^(?:\[|\*?\([^*])/.test(next) ? { put: ["(", "0", ","], count: 1 } : undefined;
  };
  /** It takes `free(make(a * b));` for a declaration. */
  const markCall: Rewrite = (at, all, partners) => {
    const name = all[at];
    if (all[at + 1]?.text !== "(" || !/^[;{}#]$/.test(all[at - 1]?.text ?? "") || !isName(name)) return undefined;
    const isCall =
      !STATEMENT_WORDS.has(name.text) && !TYPE_WORDS.has(name.text) && !isType(name.text) && !/asm/.test(name.text);
    const isStatement = all[endOfUse(at, all, partners)]?.text === ";";
    return isCall && isStatement ? { put: ["0", ",", name], count: 1 } : undefined;
  };
  return [openBrackets, markValue, openLoop, endStatement, markCall].reduce(rewrite, { tokens, guessed: [] });
}

/** `container_of(p, struct box, link)` has a type where a value should be. */
const replaceTypeArgument: Rewrite = (at, tokens, partners) => {
  const token = tokens[at];
  if (!isName(token) || tokens[at + 1]?.text !== "(" || TYPE_WORDS.has(token.text)) return undefined;
  // After a type, the brackets hold parameters.
  if (STATEMENT_WORDS.has(token.text) || /typeof/.test(token.text) || TYPE_WORDS.has(tokens[at - 1]?.text ?? ""))
    return undefined;
  const end = endOfUse(at, tokens, partners) - 1;
  const put: (string | Token)[] = [token, "("];
  let isChanged = false;
  for (let from = at + 2, to = from; to <= end; to = Math.max(to, partners[to] ?? to) + 1) {
    if (to < end && tokens[to]?.text !== ",") continue;
    const isEmpty = from === to && end > at + 2;
    const isType = isEmpty || TYPE_WORDS.has(tokens[from]?.text ?? "") || (from < to && tokens[to - 1]?.text === "*");
    for (const each of isType ? ["0", tokens[to] as Token] : tokens.slice(from, to + 1)) put.push(each);
    isChanged ||= isType;
    from = to + 1;
  }
  return isChanged ? { put, count: end + 1 - at } : undefined;
};

/** In `EXPORT int n` and `char UNUSED *p`, a type and a name are there without it. */
const dropUnknownWord: Rewrite = (at, tokens) => {
  const isMacroLike = ({ text }: Token): boolean => isShouted(text) || text.startsWith("__");
  if (!isMacroLike(tokens[at] as Token)) return undefined;
  const wordsFrom = (step: number): Token[] => {
    const found: Token[] = [];
    for (let i = at + step; found.length < 2; i += step) {
      const token = tokens[i];
      if (token?.text === "*" || QUALIFIERS.has(token?.text ?? "")) continue;
      if (!isName(token) || STATEMENT_WORDS.has(token.text)) break;
      found.push(token);
    }
    return found;
  };
  const [before, after] = [wordsFrom(-1), wordsFrom(1)];
  const touchesWord = isName(tokens[at - 1]) || isName(tokens[at + 1]);
  // Of two such words before a name, the second is taken for the type.
  const others = before.filter((token) => !isMacroLike(token)).length + after.length;
  return touchesWord && others >= 2 ? { put: [], count: 1, isGuess: true } : undefined;
};

/** The guesses for a body that did not parse as it was. */
export function guessMacros(tidied: Tidied): Tidied {
  return [replaceTypeArgument, endLastStatement, dropUnknownWord].reduce(rewrite, tidied);
}

export function guessDeclaration(tokens: Token[]): Token[] {
  return rewrite({ tokens, guessed: [] }, dropUnknownWord).tokens;
}
