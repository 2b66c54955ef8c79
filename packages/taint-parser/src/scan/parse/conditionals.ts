// Takes out the branches of an `#if` that the known macros rule out. A macro that no file defines may come from the
// build, so a condition on it stays open, and all of its branches are read.
// code-extractor knows no macro's value, so its reading of `#if`, which only keeps braces paired, is not shared.
import { fold } from "./forms.js";
import { readNumber } from "./literals.js";
import { conditionalRole, isName, type Token } from "./tokens.js";

/** A macro's body. `false`: it is known not to be defined. Undefined: it is not known. */
export type Definition = readonly Token[] | false | undefined;

type Value = number | undefined;

const LEVELS = [
  ["||"],
  ["&&"],
  ["|"],
  ["^"],
  ["&"],
  ["==", "!="],
  ["<", "<=", ">", ">="],
  ["<<", ">>"],
  ["+", "-"],
  ["*", "/", "%"],
];
/** A condition may read this many tokens, with those of its macros. */
const MOST_TOKENS = 300;
const GUARD = /_H(?:PP)?_*$|INCLUDED/i;
const COMPARE: Readonly<Record<string, (a: number, b: number) => boolean>> = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

function combine(operator: string, a: Value, b: Value): Value {
  if (operator === "||") return a || b ? 1 : a === 0 && b === 0 ? 0 : undefined;
  if (operator === "&&") return a === 0 || b === 0 ? 0 : a && b ? 1 : undefined;
  const compare = COMPARE[operator];
  if (!Number.isSafeInteger(a) || !Number.isSafeInteger(b)) return undefined;
  return compare && a !== undefined && b !== undefined ? Number(compare(a, b)) : fold(operator, a, b);
}

function valueFor(condition: readonly Token[], definitionOf: (name: string) => Definition): Value {
  let budget = MOST_TOKENS;
  const has = (pattern: RegExp): boolean => condition.some(({ text }) => pattern.test(text));
  // A negative number would be converted.
  if (has(/^\d\w*u/i) && has(/^[-~]$/)) return undefined;
  function read(tokens: readonly Token[]): Value {
    let at = 0;
    const takes = (text: string): boolean => tokens[at]?.text === text && ++at > 0;
    function operand(): Value {
      const token = tokens[at++];
      if (!token || budget-- <= 0) return undefined;
      if (token.text === "!") return combine("==", operand(), 0);
      if (token.text === "-") return combine("-", 0, operand());
      if (token.text === "(") return [binary(0), takes(")")][0] as Value;
      if (token.text === "defined") {
        const hasBrackets = takes("(");
        const body = definitionOf(tokens[at++]?.text ?? "");
        if (hasBrackets) takes(")");
        return body === undefined ? undefined : Number(body !== false);
      }
      if (!isName(token)) return readNumber(token.text, token.line).value;
      const body = token.text === "false" ? false : definitionOf(token.text);
      return body === false ? 0 : body && read(body);
    }
    function binary(level: number): Value {
      const operators = LEVELS[level];
      if (!operators) return operand();
      let value = binary(level + 1);
      while (operators.includes(tokens[at]?.text ?? ""))
        value = combine((tokens[at++] as Token).text, value, binary(level + 1));
      return value;
    }
    const value = binary(0);
    // Anything else, such as the call of a macro, leaves it open.
    return at === tokens.length ? value : undefined;
  }
  return read(condition);
}

interface Conditional {
  /** Whether this branch is built. Undefined where that is open. */
  isBuilt: boolean | undefined;
  /** An earlier branch is known to be built. */
  isDecided: boolean;
  /** An `#if` of it is among the kept tokens. */
  isKept: boolean;
}

export interface Preprocessed {
  readonly tokens: Token[];
  /** What the file is known to leave defined. */
  readonly macros: ReadonlyMap<string, Definition>;
}

/** `outer` has the macros of the command line and of the headers. */
export function withoutDeadBranches(
  tokens: readonly Token[],
  outer: (name: string) => Definition,
  given: ReadonlySet<string>,
): Preprocessed {
  const macros = new Map<string, Definition>();
  const definitionOf = (name: string): Definition =>
    macros.has(name) ? macros.get(name) : name === "__cplusplus" ? false : outer(name);
  const kept: Token[] = [];
  const open: Conditional[] = [];
  const enclosing = { dead: 0, open: 0 };
  const count = ({ isBuilt }: Conditional, step: number): void => {
    if (isBuilt !== true) enclosing[isBuilt === false ? "dead" : "open"] += step;
  };

  function test([verb, ...rest]: readonly Token[], next: Token | undefined): boolean | undefined {
    const name = rest[0]?.text ?? "";
    if (verb?.text === "else") return true;
    if (!verb?.text.endsWith("def"))
      return [valueFor(rest, definitionOf)].map((value) => (value === undefined ? undefined : value !== 0))[0];
    const isNegated = verb.text.endsWith("ndef");
    const isDefault = isNegated && next?.directive?.[0]?.text === "define" && next.directive[1]?.text === name;
    // A header's guard has no value, and another copy of that header may have been read before. Whether the file
    // includes a header that gives a default its value is not known.
    const isGuard = (next?.directive?.length ?? 0) <= 2 || GUARD.test(name);
    if (isDefault && !given.has(name) && !macros.get(name)) return isGuard || !outer(name) ? true : undefined;
    const body = definitionOf(name);
    return body === undefined ? undefined : (body === false) === isNegated;
  }

  for (const [at, token] of tokens.entries()) {
    const role = conditionalRole(token);
    if (role === "if") open.push({ isBuilt: true, isDecided: false, isKept: false });
    const current = role === "endif" ? open.pop() : open.at(-1);
    if (role && current) {
      count(current, -1);
      if (role === "endif") {
        if (current.isKept) kept.push(token);
        continue;
      }
      const holds = enclosing.dead > 0 || current.isDecided ? false : test(token.directive ?? [], tokens[at + 1]);
      current.isDecided ||= holds === true;
      current.isBuilt = holds === true && current.isKept ? undefined : holds;
      count(current, 1);
      if (current.isBuilt !== undefined) continue;
      kept.push({
        ...token,
        directive: [{ ...token, text: !current.isKept ? "if" : holds ? "else" : "elif", directive: undefined }],
      });
      current.isKept = true;
    } else if (enclosing.dead === 0) {
      kept.push(token);
      const [verb, name, ...body] = token.directive ?? [];
      if (isName(name) && (verb?.text === "define" || verb?.text === "undef"))
        macros.set(name.text, enclosing.open > 0 ? undefined : verb.text === "define" && body);
    }
  }
  return { tokens: kept, macros };
}
