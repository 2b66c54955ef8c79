// What an atom means, as cases of linear conditions. The solver asks only where its values so far break that meaning.
import { all, and, atMost, below, compound, equal, implies, not, TRUE, within } from "../domain/conditions.js";
import { mix } from "../domain/identity.js";
import { isLowMask, operate } from "../domain/operations.js";
import { add, number, ONE, scale, subtract, ZERO } from "../domain/sums.js";
import { symbol, UNKNOWN } from "../domain/symbols.js";
import {
  type Atom,
  type Compound,
  constantIn,
  floorDivide,
  type Operator,
  type Range,
  type Term,
} from "../domain/term.js";

export interface View {
  readonly valueFor: (term: Term) => bigint;
  /** What the constraints so far leave for a term. */
  readonly rangeOf: (term: Term) => Range;
}

export interface Definition {
  /** One of them holds. */
  readonly cases: readonly Term[];
  /** They rest on the ranges of `View`, and so on the decisions so far. */
  readonly usesRanges?: boolean;
}

function casesOfWrap(atom: Compound, operand: Term): Term[] {
  const size = atom.high - atom.low + 1n;
  const [least, most] = [floorDivide(operand.low - atom.low, size), floorDivide(operand.high - atom.low, size)];
  const turned = (low: bigint, high: bigint): Term[] => {
    if (low > high) return [];
    const turns = low === high ? number(low) : symbol(mix(atom.id, Number(low < 0n)), UNKNOWN, { low, high, name: "" });
    return [equal(add(atom, turns, size), operand)];
  };
  return [equal(atom, operand), ...turned(least, -1n), ...turned(1n, most)];
}

/** `atom` is `a / by`, rounded down. */
const isQuotient = (atom: Term, a: Term, by: bigint): Term =>
  within(subtract(a, scale(atom, by)), { low: 0n, high: by - 1n });

function casesWithConstant(atom: Term, operator: Operator, a: Term, by: bigint): Term[] | undefined {
  if (by <= 0n) return undefined;
  if (operator === ">>") return [isQuotient(atom, a, 1n << by)];
  if (operator === "%") return [equal(add(atom, operate("/", a, number(by)), by), a)];
  if (operator === "/")
    return [
      and(atMost(ZERO, a), isQuotient(atom, a, by)),
      and(below(a, ZERO), isQuotient(scale(atom, -1n), scale(a, -1n), by)),
    ];
  if (operator !== "&" || !isLowMask(by)) return undefined;
  return [equal(add(atom, operate(">>", a, number(by.toString(2).length)), by + 1n), a)];
}

/** What holds where neither operand is negative. */
function boundsOf(atom: Term, operator: Operator, a: Term, b: Term, { rangeOf }: View): Term {
  switch (operator) {
    case "*":
      return all(
        [
          [a, b],
          [b, a],
        ].flatMap(([x = ZERO, y = ZERO]) => {
          const { low, high } = rangeOf(x);
          return [atMost(scale(y, low), atom), atMost(atom, scale(y, high))];
        }),
      );
    case "/":
    case ">>":
      return and(atMost(ZERO, atom), atMost(atom, a));
    case "%":
      return all([atMost(ZERO, atom), atMost(atom, a), implies(below(ZERO, b), below(atom, b))]);
    case "&":
      return all([atMost(ZERO, atom), atMost(atom, a), atMost(atom, b)]);
    case "|":
      return all([atMost(a, atom), atMost(b, atom), atMost(atom, add(a, b))]);
    case "^":
      return and(atMost(ZERO, atom), atMost(atom, add(a, b)));
    case "<<": {
      const [x, y] = [rangeOf(a), rangeOf(b)];
      return and(atMost(a, atom), y.high < 0n ? TRUE : atMost(atom, operate("<<", number(x.high), number(y.high))));
    }
  }
}

function defineOperation(atom: Term, operator: Operator, a: Term, b: Term, view: View): Definition {
  const by = constantIn(b);
  const exact = by === undefined ? undefined : casesWithConstant(atom, operator, a, by);
  if (exact) return { cases: exact };
  const [isPlain, bounds] = [and(atMost(ZERO, a), atMost(ZERO, b)), boundsOf(atom, operator, a, b, view)];
  if (view.valueFor(implies(isPlain, bounds)) === 0n)
    return { cases: [and(isPlain, bounds), not(isPlain)], usesRanges: true };
  // With one operand fixed, it is simpler. A product that is to be larger gets there by halving what is left.
  const free = by === undefined ? b : a;
  const now = view.valueFor(free);
  const { high } = view.rangeOf(free);
  const fixed = number(operator === "*" && now === 0n && high > 0n ? 1n : now);
  const result = by === undefined ? operate(operator, a, fixed) : operate(operator, fixed, b);
  const half = number((fixed.low + high) / 2n);
  const larger =
    operator === "*" ? [below(half, free), and(below(fixed, free), atMost(free, half))] : [below(fixed, free)];
  return { cases: [and(equal(free, fixed), equal(atom, result)), ...larger, below(free, fixed)] };
}

export function define(atom: Atom, view: View): Definition {
  const [a = ZERO, b = ZERO, c = ZERO] = atom.operands;
  switch (atom.kind) {
    case "symbol":
      return { cases: [equal(atom, a)] };
    case "wrap":
      return { cases: casesOfWrap(atom, a) };
    case "operation":
      return defineOperation(atom, atom.operator, a, b, view);
    case "choice":
      return { cases: [and(a, rawEqual(atom, b)), and(not(a), rawEqual(atom, c))] };
    default:
      return { cases: [and(atom, rawEqual(atom, ONE)), and(not(atom), rawEqual(atom, ZERO))] };
  }
}

/** `equal` would see through a choice or a condition, and say nothing of the atom that stands for it. */
function rawEqual(atom: Term, value: Term): Term {
  return compound("is-zero", [subtract(atom, value)], { low: 0n, high: 1n });
}
