// The symbols of a loop stand for values of earlier rounds, and have the labels of all that goes into those.
import { Substitution } from "../domain/substitute.js";
import { ZERO } from "../domain/sums.js";
import { guess, sourcesAmong, sourcesOf } from "../domain/symbols.js";
import type { SymbolTerm, Term } from "../domain/term.js";
import type { Carried } from "./invariants.js";

const isOfLoop = ({ role }: SymbolTerm): boolean => role.is === "carried" || role.is === "rounds";

/** Labels reach a symbol through its operands. These are known only now, and must not lead back to it. */
export function passLabels(
  rounds: SymbolTerm,
  carried: readonly Carried[],
  goesOn: Term,
  isOfRound: (symbol: SymbolTerm) => boolean,
): void {
  const own = new Map(carried.map((each) => [each.symbol.id, each]));
  const outside = new Substitution({
    seed: 0,
    renames: () => false,
    replace: (old, self) =>
      isOfLoop(old) && isOfRound(old)
        ? guess(
            old.id,
            old,
            old.operands.map((each) => self.apply(each)),
          )
        : undefined,
  });
  /** With the terms of the loop's variables that these take their values from, directly or not. */
  function operandsFor(terms: readonly Term[], start: readonly SymbolTerm[]): readonly SymbolTerm[] {
    const all = [...terms];
    const reached = new Map(start.map((each) => [each.id, each]));
    for (const symbol of reached.values()) {
      const variable = own.get(symbol.id);
      const behind = variable
        ? [variable.first, variable.next ?? ZERO]
        : isOfLoop(symbol) && isOfRound(symbol)
          ? symbol.operands
          : [];
      if (variable) all.push(...behind);
      for (const next of sourcesAmong(behind).values) if (next.role.is !== "rounds") reached.set(next.id, next);
    }
    return sourcesOf(all.map((term) => outside.apply(term)));
  }
  const deciding = operandsFor([goesOn], sourcesAmong([goesOn]).deciders);
  const labelling = carried.map(({ symbol }) => operandsFor([], [symbol]));
  Object.assign(rounds, { operands: deciding });
  for (const [at, { symbol }] of carried.entries())
    Object.assign(symbol, { operands: [rounds, ...(labelling[at] as readonly SymbolTerm[])] });
}
