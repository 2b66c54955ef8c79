// From an address to the object and the offset that it stands for.
import { and, isFalse, not, TRUE } from "./conditions.js";
import { add, partsOf, subtract } from "./sums.js";
import { type Atom, constantIn, NUMBER, type SymbolTerm, type Term } from "./term.js";

const MOST_TARGETS = 6;

/** An array within an object. */
export interface Within {
  readonly view: SymbolTerm;
  readonly bytes: number;
  /** From the array's start. */
  readonly offset: Term;
}

export interface Target {
  /** When the address is this one. */
  readonly guard: Term;
  /** An object, or a pointer that is not known to lead to one. */
  readonly base: Atom;
  readonly offset: Term;
  /** The innermost first. */
  readonly arrays: readonly Within[];
}

function baseIn(address: Term): Atom | undefined {
  let best: Atom | undefined;
  for (const [factor, atom] of partsOf(address))
    if (factor === 1n && atom.points > (best?.points ?? NUMBER)) best = atom;
  return best;
}

/** The null pointer has none. */
export function targetsOf(address: Term): Target[] {
  const targets: Target[] = [];
  let steps = 0;
  function follow(rest: Term, guard: Term, arrays: readonly Within[]): void {
    const base = baseIn(rest);
    if (!base || isFalse(guard) || targets.length === MOST_TARGETS) return;
    const offset = subtract(rest, base);
    if (base.kind === "choice" && ++steps < 2 * MOST_TARGETS) {
      const [condition, yes, no] = base.operands as [Term, Term, Term];
      // A pointer is not used where it is null, so that condition says nothing.
      const hasNull = constantIn(yes) !== undefined || constantIn(no) !== undefined;
      follow(add(yes, offset), hasNull ? guard : and(guard, condition), arrays);
      follow(add(no, offset), hasNull ? guard : and(guard, not(condition)), arrays);
    } else if (base.kind === "symbol" && base.role.is === "view")
      follow(add(base.operands[0] as Term, offset), guard, [...arrays, { view: base, bytes: base.role.bytes, offset }]);
    else targets.push({ guard, base, offset, arrays });
  }
  follow(address, TRUE, []);
  return targets;
}

export function sizeOf(base: Atom): Term | undefined {
  return base.kind === "symbol" && base.role.is === "object" ? base.operands[0] : undefined;
}

export function isOnStack(base: Atom): boolean {
  return base.kind === "symbol" && base.role.is === "object" && base.role.lifetime === "stack";
}
