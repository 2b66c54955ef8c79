// Where C's arithmetic gives another number than that of mathematics.
import { and, choose, not, or, within } from "../domain/conditions.js";
import type { Id } from "../domain/identity.js";
import { operate, wrap } from "../domain/operations.js";
import { combination, ZERO } from "../domain/sums.js";
import { type Compound, type Term, UNTRUSTED } from "../domain/term.js";

/** These carry a wrong operand on. A mask or a remainder is meant to cut. */
const CARRYING = new Set(["*", "<<", "/", ">>"]);

/** Bytes that are shifted into a sign bit are put together, and no more. */
function overflows(term: Compound & { readonly kind: "wrap" }): boolean {
  const { low, high } = term.operands[0] as Term;
  return term.isOverflow && !(low >= 0n && high <= term.high - term.low);
}

/** Rebuilds the untrusted arithmetic in a term. `plain` stands for all else. */
function folding(
  plain: (term: Term) => Term,
  step: (term: Term, inner: (term: Term) => Term) => Term,
): (term: Term) => Term {
  return (start) => {
    const known = new Map<Id, Term>();
    function inner(term: Term): Term {
      const isArithmetic =
        term.kind === "operation" ? CARRYING.has(term.operator) : /^(?:sum|choice|wrap)$/.test(term.kind);
      if (!(term.labels & UNTRUSTED) || !isArithmetic) return plain(term);
      const result = known.get(term.id) ?? step(term, inner);
      known.set(term.id, result);
      return result;
    }
    return inner(start);
  };
}

/** That some arithmetic on the way to this value wraps. */
export const wrapsIn: (term: Term) => Term = folding(
  () => ZERO,
  (term, inner) => {
    if (term.kind === "sum") return term.parts.reduce((any: Term, [, atom]) => or(any, inner(atom)), ZERO);
    const [a = ZERO, b = ZERO, c = ZERO] = term.operands;
    if (term.kind === "choice") return or(and(a, inner(b)), and(not(a), inner(c)));
    return or(term.kind === "wrap" && overflows(term) ? not(within(a, term)) : inner(b), inner(a));
  },
);

/** The value that it would have if nothing overflowed. */
export const unwrapped: (term: Term) => Term = folding(
  (term) => term,
  (term, inner) => {
    if (term.kind === "sum")
      return combination(
        term.constant,
        term.parts.map(([factor, atom]) => [factor, inner(atom)]),
      );
    const [a = ZERO, b = ZERO, c = ZERO] = term.operands;
    if (term.kind === "operation") return operate(term.operator, inner(a), inner(b));
    if (term.kind !== "wrap") return choose(a, inner(b), inner(c));
    return overflows(term) || inner(a).id !== a.id ? inner(a) : wrap(a, term, term.isOverflow);
  },
);
