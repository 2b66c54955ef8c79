// What is known of the condition of an `#if`, given what has been assumed of others. Conditions are as the lexer gives them.

/** A macro or a comparison that is taken as true or false. */
export interface Fact {
  readonly term: string;
  readonly holds: boolean;
}

type Condition = { readonly negated: boolean } & (
  | { readonly is: "term"; readonly term: string }
  | { readonly is: "any" | "all"; readonly parts: readonly Condition[] }
);

const JOINERS = [
  ["||", "any"],
  ["&&", "all"],
] as const;
const COMPARISON = /^([^<>=!]+)([<>]=?|[=!]=)([^<>=!]+)$/;
const EQUALS_NUMBER = /^(.+==)\d+$/;
const CONSTANT = /^(?:\d+|true|false|)$/;
const ZERO = /^(?:0+|false)$/;

/** The search for facts that make a condition true gives up after this many tries. */
const MOST_TRIES = 24;

/** Undefined when the facts do not settle it. The empty condition of an `#else` is true. */
export function truthOf(text: string, facts: readonly Fact[]): boolean | undefined {
  const condition = parse(text);
  if (satisfy(condition, facts) === "impossible") return false;
  return satisfy({ ...condition, negated: !condition.negated }, facts) === "impossible" ? true : undefined;
}

/** Further facts that make `taken` true and all of `passed` false. None if no such are found. */
export function factsFor(taken: string, passed: readonly string[], facts: readonly Fact[]): readonly Fact[] {
  const parts = [parse(taken), ...passed.map((text) => parse(text, true))];
  const found = satisfy({ is: "all", negated: false, parts }, facts);
  return typeof found === "string" ? [] : found.slice(facts.length);
}

type Outcome = readonly Fact[] | "impossible" | "gave up";

/** The given facts, followed by those that make the condition true. */
function satisfy(condition: Condition, given: readonly Fact[]): Outcome {
  let tries = 0;
  function search(facts: readonly Fact[]): Outcome {
    const value = evaluate(condition, facts);
    if (typeof value === "boolean") return value ? facts : "impossible";
    if (++tries > MOST_TRIES) return "gave up";
    const found = search([...facts, value]);
    return found === "impossible" ? search([...facts, { ...value, holds: !value.holds }]) : found;
  }
  return search(given);
}

/** Its value or, while that is open, a fact that would bring it nearer to `wanted`. */
function evaluate(condition: Condition, facts: readonly Fact[], wanted = true): boolean | Fact {
  const { negated } = condition;
  if (condition.is === "term") {
    const value = truthOfTerm(condition.term, facts);
    return value === undefined ? { term: condition.term, holds: wanted !== negated } : value !== negated;
  }
  const decisive = condition.is === "any";
  let open: Fact | undefined;
  for (const part of condition.parts) {
    const value = evaluate(part, facts, wanted !== negated);
    if (value === decisive) return decisive !== negated;
    if (typeof value !== "boolean") open ??= value;
  }
  return open ?? decisive === negated;
}

function truthOfTerm(term: string, facts: readonly Fact[]): boolean | undefined {
  if (CONSTANT.test(term)) return !ZERO.test(term);
  const known = facts.findLast((fact) => fact.term === term);
  if (known) return known.holds;
  // `V==1` rules out `V==2`.
  const left = EQUALS_NUMBER.exec(term)?.[1];
  return left && facts.some((fact) => fact.holds && fact.term.startsWith(left) && EQUALS_NUMBER.test(fact.term))
    ? false
    : undefined;
}

function parse(text: string, negated = false): Condition {
  for (const [joiner, is] of JOINERS) {
    const parts = splitOutsideBrackets(text, joiner);
    if (parts.length > 1) return { is, negated, parts: parts.map((part) => parse(part)) };
  }
  if (text.startsWith("!")) return parse(text.slice(1), !negated);
  if (isBracketed(text)) return parse(text.slice(1, -1), negated);
  const [, left, sign, right] = COMPARISON.exec(text) ?? [];
  // Every comparison is written with `<` or `==`, so that opposites share a term.
  if (sign === ">" || sign === "<=")
    return { is: "term", term: `${right}<${left}`, negated: negated !== (sign === "<=") };
  if (sign === ">=") return { is: "term", term: `${left}<${right}`, negated: !negated };
  if (sign === "!=") return { is: "term", term: `${left}==${right}`, negated: !negated };
  return { is: "term", term: text, negated };
}

function splitOutsideBrackets(text: string, joiner: string): string[] {
  if (!text.includes(joiner)) return [text];
  const parts: string[] = [];
  let from = 0;
  for (let i = 0, depth = 0; i < text.length; i++) {
    depth += depthChange(text[i]);
    if (depth !== 0 || i < from || !text.startsWith(joiner, i)) continue;
    parts.push(text.slice(from, i));
    from = i + joiner.length;
  }
  return [...parts, text.slice(from)];
}

/** `(a<b)` is, and `(a)<(b)` is not. */
function isBracketed(text: string): boolean {
  if (!text.startsWith("(")) return false;
  let end = 1;
  for (let depth = 1; depth > 0 && end < text.length; end++) depth += depthChange(text[end]);
  return end === text.length && text.endsWith(")");
}

function depthChange(character: string | undefined): number {
  return Number(character === "(") - Number(character === ")");
}
