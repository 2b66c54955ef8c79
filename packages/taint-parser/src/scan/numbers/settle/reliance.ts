// The symbols that a set of values really rests on: those on the branches that it takes.
import type { Id } from "../domain/identity.js";
import { childrenOf, type SymbolTerm, symbolsIn, type Term } from "../domain/term.js";
import type { Model } from "../solver/solve.js";

export interface Reliance {
  readonly inAccess: readonly SymbolTerm[];
  /** The symbols of each comparison that chooses among the values of the access, and of each one on the path too. */
  readonly choosing: readonly (readonly SymbolTerm[])[];
  readonly comparisons: readonly (readonly SymbolTerm[])[];
}

export const isBranch = ({ role }: SymbolTerm): boolean => role.is === "unknown" && role.of === "branch";

export function relianceOf({ valueFor, conditions }: Model, access: readonly Term[]): Reliance {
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
  const inAccess = [...new Map(access.flatMap(symbolsOf).map((each) => [each.id, each])).values()];
  const choosing = [...comparisons];
  conditions.forEach(consult);
  return { inAccess, choosing, comparisons };
}
