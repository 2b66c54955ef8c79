// Puts terms in the place of symbols. That is how a summary is applied, and how a loop's round before is named.
import { and, atMostZero, choose, FALSE, isCondition, isFalse, isTrue, isZero, not, TRUE } from "./conditions.js";
import { type Id, mix } from "./identity.js";
import { operate, wrap } from "./operations.js";
import { combination, ZERO } from "./sums.js";
import { derive, guess, simplified, symbol } from "./symbols.js";
import { type Facts, greater, lesser, type Role, type SymbolTerm, type Term } from "./term.js";

/** A higher term is too much for the solver, and a walk of a deeper one might overflow the stack. */
const MOST = { height: 24, depth: 60 } as const;
const isWithin = ({ height, depth }: Term, share: number): boolean =>
  height <= share * MOST.height && depth <= share * MOST.depth;
const MOST_PARTS = 16;

/** Of a condition that is too deep, this many levels of its logic stay. */
const LEVELS_KEPT = 3;

export function shallow(term: Term, block: number | undefined): Term {
  const fits = isWithin(term, 1) && (term.kind !== "sum" || term.parts.length <= MOST_PARTS);
  return fits ? term : cut(term, block, LEVELS_KEPT);
}

/** Only the deep parts go, so that `i < n` still bounds `i` when `n` is lost. */
function cut(term: Term, block: number | undefined, levels: number): Term {
  const inner = (each: Term): Term => (isWithin(each, 1 / 2) ? each : cut(each, block, levels - 1));
  const [a = ZERO, b = ZERO] = term.kind === "sum" ? [] : term.operands;
  if (term.kind === "sum" && term.parts.length <= MOST_PARTS)
    return combination(
      term.constant,
      term.parts.map(([factor, atom]) => [factor, inner(atom)]),
    );
  if (term.kind === "at-most-zero") return atMostZero(inner(a));
  if (term.kind === "is-zero") return isZero(inner(a));
  if (term.kind === "not" && levels > 0) return not(inner(a));
  if (term.kind === "and" && levels > 0) return and(inner(a), inner(b));
  const flat = simplified(term, block);
  const opaque = isWithin(flat, 3 / 4) ? flat : guess(term.id, { ...term, name: "", block }, []);
  return isCondition(term) ? not(isZero(opaque)) : opaque;
}

export function once<T>(compute: () => T): () => T {
  let known: { readonly value: T } | undefined;
  return () => {
    known ??= { value: compute() };
    return known.value;
  };
}

export interface Renaming {
  /** Makes the new symbols differ from the old, and from those of another renaming. */
  readonly seed: Id;
  /** The block that the new ones belong to. */
  readonly block?: number;
  /** The value of a symbol, if it is given one. */
  readonly replace?: (old: SymbolTerm, substitution: Substitution) => Term | undefined;
  /** Whether any other is made anew. Default: all but those that are shared. */
  readonly renames?: (old: SymbolTerm) => boolean;
  /** The conditions that are known to be true. */
  readonly assumed?: ReadonlySet<Id>;
  readonly trailOf?: (old: SymbolTerm) => SymbolTerm["trail"];
}

let built = 0;

/** Gives a function that counts the terms which all substitutions build from now on. Memory is read lazily, so one sets off many others. */
export function countTerms(): () => number {
  const start = built;
  return () => built - start;
}

export class Substitution {
  private readonly known = new Map<Id, Term>();

  constructor(private readonly renaming: Renaming) {}

  forget(): void {
    this.known.clear();
  }

  apply(term: Term): Term {
    if (term.kind === "sum" && term.parts.length === 0) return term;
    let result = this.known.get(term.id);
    if (!result) {
      result = shallow(this.rebuilt(term), this.renaming.block);
      this.known.set(term.id, result);
      built++;
    }
    return result;
  }

  private rebuilt(term: Term): Term {
    if (term.kind === "sum")
      return term.parts.every(([, atom]) => this.apply(atom) === atom)
        ? term
        : combination(
            term.constant,
            term.parts.map(([factor, atom]) => [factor, this.apply(atom)]),
          );
    if (this.renaming.assumed?.has(term.id)) return TRUE;
    if (this.renaming.assumed && isCondition(term) && this.renaming.assumed.has(not(term).id)) return FALSE;
    if (term.kind === "symbol") return this.renaming.replace?.(term, this) ?? this.renamed(term);
    const [first, second, third] = term.operands as [Term, Term, Term];
    const a = this.apply(first);
    if (a === first && term.operands.every((each) => this.apply(each) === each)) return term;
    switch (term.kind) {
      case "operation":
        return operate(term.operator, a, this.apply(second));
      case "wrap":
        return wrap(a, term, term.isOverflow);
      case "choice": {
        if (isTrue(a) || isFalse(a)) return this.apply(isTrue(a) ? second : third);
        const chosen = choose(a, this.apply(second), this.apply(third));
        // The smaller of two has a narrower range than a choice between them.
        const [low, high] = [greater(chosen.low, term.low), lesser(chosen.high, term.high)];
        return chosen.kind === "choice" && !chosen.points && low < high ? { ...chosen, low, high } : chosen;
      }
      case "at-most-zero":
        return atMostZero(a);
      case "is-zero":
        return isZero(a);
      case "not":
        return not(a);
      case "and":
        return isFalse(a) ? a : and(a, this.apply(second));
    }
  }

  private renamed(old: SymbolTerm): Term {
    const { renames, trailOf, block } = this.renaming;
    const isNew = old.block !== undefined && (renames?.(old) ?? true);
    if (!isNew && old.operands.length === 0 && old.role.is !== "rounds") return old;
    const operands = old.operands.map((operand) => this.apply(operand));
    const hasFacts = old.role.is === "carried" || old.role.is === "rounds";
    if (!isNew && !hasFacts && operands.every((each, at) => each === old.operands[at])) return old;
    const seed = isNew ? mix(this.renaming.seed, old.seed) : old.seed;
    const { low, high, name, points } = old;
    const description = {
      low,
      high,
      name,
      points,
      block: isNew ? (block ?? old.block) : old.block,
      trail: old.trail && isNew && trailOf ? trailOf(old) : old.trail,
    };
    if (old.role.is === "derived") return derive(seed, description, operands[0] as Term, operands.slice(1));
    return old.role.is === "guess"
      ? guess(seed, description, operands)
      : symbol(seed, this.roleFor(old.role), description, operands);
  }

  private roleFor(role: Role): Role {
    if (role.is !== "carried" && role.is !== "rounds") return role;
    const facts = once((): Facts => {
      const { always, exactly, walksString } = role.facts();
      return { walksString, always: this.apply(always), exactly: this.apply(exactly) };
    });
    return { is: role.is, facts };
  }
}
