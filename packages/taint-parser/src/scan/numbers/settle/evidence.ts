// What values that break an obligation rest on. Only those that the other side can choose make a witness.
import { firstStep } from "../../trail.js";
import { firstByteOf } from "../domain/content.js";
import { POINTER, type SymbolTerm, symbolsIn, type Term, UNTRUSTED } from "../domain/term.js";
import type { Model } from "../solver/solve.js";
import { isBranch, type Reliance, relianceOf } from "./reliance.js";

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

export interface Evidence {
  /** The symbols that give the access its offset, length and size, and those of the comparisons that bear on them. */
  readonly inAccess: readonly SymbolTerm[];
  readonly inChecks: readonly SymbolTerm[];
  /** A check has looked at the same text in a way that is not tied to the number, as `memcmp` does to its length. */
  readonly isVetted: boolean;
}

function behind({ role, operands }: SymbolTerm): SymbolTerm[] {
  if (role.is !== "guess" && role.is !== "unknown" && role.is !== "decision") return [];
  return symbolsIn(operands).flatMap((each) => (each.role.is === "decision" ? behind(each) : each));
}

/** Where a loop's facts were simplified, its values may be ones that no run gives. */
function lostInLoopOf(symbol: SymbolTerm): SymbolTerm[] {
  const guessesIn = ({ role }: SymbolTerm): SymbolTerm[] =>
    role.is === "carried" || role.is === "rounds"
      ? symbolsIn([role.facts().always]).filter((each) => each.role.is === "guess")
      : [];
  const rounds = symbol.role.is === "carried" ? symbolsIn(symbol.operands.slice(0, 1)) : [];
  return [...guessesIn(symbol), ...rounds.flatMap(guessesIn).filter(({ name }) => !name)];
}

/** A copy of the input that was lost track of may be what is checked. */
function lostCopiesIn({ inAccess, comparisons }: Reliance): SymbolTerm[] {
  const sources = new Set(inAccess.flatMap(({ trail }) => (trail ? firstStep(trail) : [])));
  const isOfSource = ({ trail }: SymbolTerm): boolean => trail !== undefined && sources.has(firstStep(trail));
  return comparisons
    .flatMap((symbols) => (symbols.length === 1 ? symbols : []))
    .filter(
      ({ role, high, points, operands }) =>
        role.is === "guess" && high > 1n && !points && symbolsIn(operands).some(isOfSource),
    );
}

function isVetted({ inAccess, comparisons }: Reliance, { valueFor }: Model): boolean {
  const isDerived = ({ role }: SymbolTerm): boolean => role.is === "derived";
  const vets = (check: SymbolTerm, used: SymbolTerm): boolean =>
    check.operands[0]?.id === used.operands[0]?.id &&
    // A comparison tells something only where it matched.
    (check.low === -1n && check.high === 1n ? valueFor(check) === 0n : !firstByteOf(used));
  const checks = comparisons.flat().filter((each) => isDerived(each) && !inAccess.some(({ id }) => id === each.id));
  return inAccess.filter(isDerived).some((used) => checks.some((check) => vets(check, used)));
}

/** With the symbols of each comparison that has one of them, directly or not. */
function linkedTo(start: readonly SymbolTerm[], comparisons: Reliance["comparisons"]): SymbolTerm[] {
  const known = new Map(start.map((each) => [each.id, each]));
  // Whether a pointer is null says nothing of a number.
  const isNullTest = ([only, other]: readonly SymbolTerm[]): boolean =>
    !other && only?.points === POINTER && only.role.is !== "unknown";
  const waiting = new Set(comparisons.filter((symbols) => !isNullTest(symbols)));
  for (let before = -1; before < known.size; ) {
    before = known.size;
    for (const symbols of waiting) {
      if (![...symbols, ...symbols.flatMap(behind)].some(({ id }) => known.has(id))) continue;
      waiting.delete(symbols);
      for (const each of symbols) known.set(each.id, each);
    }
  }
  return [...known.values()];
}

export function evidenceOf(model: Model, access: readonly Term[]): Evidence {
  const reliance = relianceOf(model, access);
  const { inAccess, choosing, comparisons } = reliance;
  const selectors = choosing.flat().filter(({ points }) => points !== POINTER);
  const linked = linkedTo(
    [...inAccess, ...selectors, ...inAccess.flatMap(lostInLoopOf), ...lostCopiesIn(reliance)],
    comparisons,
  );
  // One branch can be chosen freely. Two may belong to builds, or to back ends, that exclude each other.
  const isFree = linked.filter(isBranch).length < 2;
  return {
    inAccess: inAccess.filter((each) => !isBranch(each)),
    inChecks: linked.filter((each) => (isBranch(each) ? !isFree : !inAccess.some(({ id }) => id === each.id))),
    isVetted: isVetted(reliance, model),
  };
}
