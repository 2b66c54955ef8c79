// What values that break an obligation rest on. Only those that the other side can choose make a witness.
import { firstStep } from "../../trail.js";
import type { Id } from "../domain/identity.js";
import { firstByteOf } from "../domain/memory.js";
import { childrenOf, POINTER, type SymbolTerm, symbolsIn, type Term, UNTRUSTED } from "../domain/term.js";
import type { Model } from "../solver/solve.js";

/** `chosen`: the other side gives it any value. `open`: it is trusted, and not known. `guessed`: it came through unknown code. */
export type Certainty = "fixed" | "chosen" | "open" | "guessed";

export function certaintyOf({ role, operands, labels }: SymbolTerm): Certainty {
  switch (role.is) {
    case "data":
      return "chosen";
    case "derived": {
      const from = symbolsIn(operands.slice(0, 1)).map(certaintyOf);
      // A text that lies in one of several places is the other side's if it is so in one.
      if (labels & UNTRUSTED && from.includes("chosen")) return "chosen";
      return from.includes("guessed") ? "guessed" : "open";
    }
    case "guess":
      return "guessed";
    case "object":
    case "view":
    case "carried":
    case "rounds":
      return "fixed";
    default:
      return labels & UNTRUSTED ? "guessed" : "open";
  }
}

const isBranch = ({ role }: SymbolTerm): boolean => role.is === "unknown" && role.of === "branch";

export interface Evidence {
  /** The symbols that give the access its offset, length and size, and those of the comparisons that bear on them. */
  readonly inAccess: readonly SymbolTerm[];
  readonly inChecks: readonly SymbolTerm[];
  /** A check has looked at the same text in a way that is not tied to the number, as `memcmp` does to its length. */
  readonly isVetted: boolean;
}

export function evidenceOf({ valueFor, conditions }: Model, access: readonly Term[]): Evidence {
  const comparisons: SymbolTerm[][] = [];
  const seen = new Set<Id>();
  const cache = new Map<Id, SymbolTerm[]>();
  /** Follows only the branches that these values take. */
  function symbolsOf(term: Term): SymbolTerm[] {
    let symbols = cache.get(term.id);
    if (symbols) return symbols;
    if (term.kind === "symbol")
      symbols = term.role.is === "view" ? symbolsOf(term.operands[0] as Term) : term.role.is === "object" ? [] : [term];
    else if (term.kind === "choice") {
      const [condition, yes, no] = term.operands as [Term, Term, Term];
      consult(condition);
      // A choice that nothing is known of may never be made so.
      const selectors = symbolsIn([condition]);
      const blind = selectors.filter((each) => each.role.is === "guess" && each.operands.length === 0);
      symbols = [...symbolsOf(valueFor(condition) ? yes : no), ...(valueFor(condition) ? blind : [])];
      symbols.push(...selectors.filter(isBranch).slice(0, 1));
    } else symbols = [...new Set(childrenOf(term).flatMap(symbolsOf))];
    cache.set(term.id, symbols);
    return symbols;
  }
  function consult(condition: Term): void {
    if (condition.kind === "sum" || seen.has(condition.id)) return;
    seen.add(condition.id);
    if (condition.kind !== "and" && condition.kind !== "not") comparisons.push(symbolsOf(condition));
    else if (condition.kind === "not" || valueFor(condition)) condition.operands.forEach(consult);
    else consult(condition.operands.find((each) => !valueFor(each)) as Term);
  }
  const inAccess = new Map(access.flatMap(symbolsOf).map((each) => [each.id, each]));
  // What chooses among the values of the access bears on it, whatever its symbols.
  const known = new Map(
    [...inAccess.values(), ...comparisons.flat().filter((each) => each.points !== POINTER)].map((each) => [
      each.id,
      each,
    ]),
  );
  conditions.forEach(consult);

  const behind = (symbol: SymbolTerm): SymbolTerm[] =>
    symbol.role.is === "guess" || symbol.role.is === "unknown" || symbol.role.is === "decision"
      ? symbolsIn(symbol.operands).flatMap((each) => (each.role.is === "decision" ? behind(each) : each))
      : [];
  // Where a loop's facts were simplified, its values may be ones that no run gives.
  const guessesIn = ({ role }: SymbolTerm): SymbolTerm[] =>
    role.is === "carried" || role.is === "rounds"
      ? symbolsIn([role.facts().always]).filter((each) => each.role.is === "guess")
      : [];
  for (const symbol of inAccess.values()) {
    const [rounds] = symbol.role.is === "carried" ? symbolsIn(symbol.operands.slice(0, 1)) : [];
    const lostConditions = rounds ? guessesIn(rounds).filter(({ name }) => !name) : [];
    for (const each of [...guessesIn(symbol), ...lostConditions]) known.set(each.id, each);
  }
  // A copy of the input that was lost track of may be what is checked.
  const sources = new Set([...inAccess.values()].flatMap(({ trail }) => (trail ? firstStep(trail) : [])));
  for (const [only, other] of comparisons)
    if (
      only?.role.is === "guess" &&
      !other &&
      only.high > 1n &&
      !only.points &&
      symbolsIn(only.operands).some(({ trail }) => trail && sources.has(firstStep(trail)))
    )
      known.set(only.id, only);
  const vets = (check: SymbolTerm, used: SymbolTerm): boolean =>
    check.id !== used.id &&
    check.role.is === "derived" &&
    used.role.is === "derived" &&
    check.operands[0]?.id === used.operands[0]?.id &&
    // A comparison tells something only where it matched.
    (check.low === -1n && check.high === 1n ? valueFor(check) === 0n : !firstByteOf(used));
  const derived = [...inAccess.values()].filter(({ role }) => role.is === "derived");
  const isVetted = comparisons.some((symbols) =>
    symbols.some((check) => !inAccess.has(check.id) && derived.some((used) => vets(check, used))),
  );
  const waiting = new Set(comparisons);
  for (let before = -1; before < known.size; ) {
    before = known.size;
    for (const symbols of waiting) {
      if (![...symbols, ...symbols.flatMap(behind)].some(({ id }) => known.has(id))) continue;
      waiting.delete(symbols);
      // Whether a pointer is null says nothing of a number.
      for (const each of symbols.length === 1 && symbols[0]?.points === POINTER && symbols[0].role.is !== "unknown"
        ? []
        : symbols)
        known.set(each.id, each);
    }
  }
  // One branch can be chosen freely. Two may belong to builds, or to back ends, that exclude each other.
  const isFree = [...known.values()].filter(isBranch).length < 2;
  const inChecks = [...known.values()].filter((each) => (isBranch(each) ? !isFree : !inAccess.has(each.id)));
  return { inAccess: [...inAccess.values()].filter((each) => !isBranch(each)), inChecks, isVetted };
}
