// Expands the macros that the program defines. Where the branches of an `#if` define one twice, the last counts.
import { memo } from "../../memo.js";
import { Names } from "./names.js";
import { isName, type Token } from "./tokens.js";
import { Unreadable } from "./unreadable.js";

/** An expansion may handle this many tokens, and `MOST_GROWTH` more for each token that it starts with. */
const SPARE_TOKENS = 20_000;
const MOST_GROWTH = 100;
const MOST_NESTED_ARGUMENTS = 100;
/** A longer token counts as several, since pasting can double one again and again. */
const CHARACTERS_PER_TOKEN = 16;
const weightOf = ({ text }: Token): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);
const VARIADIC = "__VA_ARGS__";

interface Macro {
  /** The offset of its directive. */
  readonly start: number;
  readonly parameters?: readonly string[];
  readonly isVariadic?: boolean;
  /** An `#undef` has none. */
  readonly body?: readonly Token[];
}

export class Macros {
  /** Each file's directives for one name, in order. */
  private readonly known = new Names<Macro[]>();
  private readonly names = new Set<string>();

  /** `isKept`: the name is a function's, or has a rule, so it stays as it is written. */
  constructor(private readonly isKept: (name: string) => boolean) {}

  read(file: string, tokens: readonly Token[], isShared: boolean): void {
    const own = new Map<string, Macro[]>();
    for (const { directive: [verb, name, ...rest] = [], start } of tokens.filter(({ directive }) => directive)) {
      if (!isName(name) || (verb?.text !== "define" && verb?.text !== "undef") || this.isKept(name.text)) continue;
      const macro = verb.text === "undef" ? { start } : definitionOf(name, rest, start);
      memo(own, name.text, (): Macro[] => []).push(macro);
    }
    for (const [name, macros] of own) {
      this.known.add(name, file, macros, isShared && macros.at(-1)?.body !== undefined);
      this.names.add(name);
    }
  }

  /** All that a macro gives stands on the line of its name. */
  expand(tokens: readonly Token[], file: string): Token[] {
    let budget = SPARE_TOKENS + MOST_GROWTH * tokens.reduce((sum, token) => sum + weightOf(token), 0);
    const active = new Set<Macro>();

    const expandAll = (input: readonly Token[], depth: number): Token[] => {
      const output: Token[] = [];
      /** In reverse. A macro marks the end of its own expansion. */
      const pending: (Token | Macro)[] = input.toReversed();
      const take = (): Token | undefined => {
        for (let next = pending.pop(); next; next = pending.pop()) {
          if (!("text" in next)) active.delete(next);
          else {
            budget -= weightOf(next);
            if (budget >= 0 && depth <= MOST_NESTED_ARGUMENTS) return next;
            throw new Unreadable("its macros expand past the limit", next.line);
          }
        }
        return undefined;
      };
      for (let token = take(); token; token = take()) {
        const macro = this.names.has(token.text) ? this.find(token, file) : undefined;
        const isCalled = (): boolean => pending.findLast((each) => "text" in each)?.text === "(";
        if (!macro?.body || active.has(macro) || (macro.parameters && !isCalled())) {
          output.push(token);
          continue;
        }
        const args = macro.parameters ? readArguments(macro, take, token) : [];
        const replaced = substitute(macro, args, (arg) => expandAll(arg, depth + 1));
        active.add(macro);
        pending.push(macro);
        for (const each of replaced.toReversed()) pending.push({ ...each, line: token.line, start: token.start });
      }
      return output;
    };
    return expandAll(tokens, 0);
  }

  private find({ text, start }: Token, file: string): Macro | undefined {
    const own = this.known.findOwn(text, file)?.findLast((macro) => macro.start < start);
    return own ?? this.known.findShared(text, file)?.at(-1);
  }
}

function definitionOf(name: Token, rest: readonly Token[], start: number): Macro {
  if (rest[0]?.text !== "(" || rest[0].start !== name.start + name.text.length) return { start, body: rest };
  const end = rest.findIndex(({ text }) => text === ")");
  const head = rest.slice(1, end);
  const isVariadic = head.at(-1)?.text === "...";
  const parameters = head.filter(isName).map(({ text }) => text);
  if (isVariadic && !isName(head.at(-2))) parameters.push(VARIADIC);
  return { start, parameters, isVariadic, body: rest.slice(end + 1) };
}

function readArguments({ parameters = [], isVariadic }: Macro, take: () => Token | undefined, name: Token): Token[][] {
  const args: Token[][] = [[]];
  take();
  for (let depth = 0, token = take(); token; token = take()) {
    if (token.text === ")" && depth-- === 0) return args;
    if (token.text === "(") depth++;
    if (token.text === "," && depth === 0 && !(isVariadic && args.length === parameters.length)) args.push([]);
    else args.at(-1)?.push(token);
  }
  throw new Unreadable(`the call of ${name.text} never closes`, name.line);
}

function substitute(
  { parameters = [], body = [] }: Macro,
  args: Token[][],
  expand: (arg: Token[]) => Token[],
): Token[] {
  const output: Token[] = [];
  const expanded = new Map<number, Token[]>();
  /** Whether the operand before a `##` gave any token. */
  let hasLeft = false;
  for (const [at, token] of body.entries()) {
    const [before, after] = [body[at - 1]?.text, body[at + 1]?.text];
    if (token.text === "##" || token.text === "#") continue;
    const index = parameters.indexOf(token.text);
    const arg = args[index] ?? [];
    let given = [token];
    if (index >= 0 && before === "#")
      given = [{ ...token, text: JSON.stringify(arg.map(({ text }) => text).join("")) }];
    else if (index >= 0) given = before === "##" || after === "##" ? arg : memo(expanded, index, () => expand(arg));

    const left: Token | undefined = before === "##" && hasLeft ? output.at(-1) : undefined;
    const [first] = given;
    // GCC drops the comma of `, ## __VA_ARGS__` when there are none.
    if (left?.text === "," && !first) output.pop();
    const isPasted = left && first && left.text !== ",";
    if (isPasted) output[output.length - 1] = { ...left, text: left.text + first.text };
    for (const each of given.slice(isPasted ? 1 : 0)) output.push(each);
    hasLeft = left !== undefined || given.length > 0;
  }
  return output;
}
