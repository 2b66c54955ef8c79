// The arithmetic that is not linear, and C's wrapping.
import { compound } from "./conditions.js";
import { mixNumber } from "./identity.js";
import { add, linear, number, offsetOf, partsOf, plus, scale, ZERO } from "./sums.js";
import {
  constantIn,
  floorDivide,
  greater,
  lesser,
  magnitude,
  type Operator,
  POINTER,
  type Range,
  type Term,
} from "./term.js";

const WIDEST_SHIFT = 64n;
const OPERATORS: readonly Operator[] = ["*", "/", "%", "&", "|", "^", "<<", ">>"];

/** What C leaves undefined gives some value. */
export function calculate(operator: Operator, a: bigint, b: bigint): bigint {
  switch (operator) {
    case "*":
      return a * b;
    case "/":
      return b === 0n ? 0n : a / b;
    case "%":
      return b === 0n ? 0n : a % b;
    case "&":
      return a & b;
    case "|":
      return a | b;
    case "^":
      return a ^ b;
    case "<<":
      return a << shiftOf(b);
    case ">>":
      return a >> shiftOf(b);
  }
}

const shiftOf = (by: bigint): bigint => greater(0n, lesser(by, WIDEST_SHIFT));
const largestIn = ({ low, high }: Range): bigint => greater(magnitude(low), magnitude(high));
const allBitsOf = (value: bigint): bigint => (1n << BigInt(value.toString(2).length)) - 1n;
export const isLowMask = (value: bigint): boolean => value > 0n && (value & (value + 1n)) === 0n;

function rangeOf(operator: Operator, a: Range, b: Range): Range {
  const isPlain = a.low >= 0n && b.low >= 0n;
  if (operator === "*" || operator === "<<" || operator === ">>" || (operator === "/" && b.low > 0n)) {
    const corners = [a.low, a.high].flatMap((x) => [b.low, b.high].map((y) => calculate(operator, x, y)));
    return { low: corners.reduce(lesser), high: corners.reduce(greater) };
  }
  if (operator === "/") return { low: isPlain ? 0n : -largestIn(a), high: largestIn(a) };
  if (operator === "%") {
    const most = lesser(largestIn(a), greater(0n, largestIn(b) - 1n));
    return { low: a.low < 0n ? -most : 0n, high: most };
  }
  if (operator === "&" && (a.low >= 0n || b.low >= 0n))
    return { low: 0n, high: isPlain ? lesser(a.high, b.high) : a.low >= 0n ? a.high : b.high };
  const bits = allBitsOf(greater(largestIn(a), largestIn(b)));
  return { low: isPlain ? 0n : -bits - 1n, high: bits };
}

/** The largest power of two that divides all of its values. */
function alignmentOf(term: Term): bigint {
  let bits = offsetOf(term);
  for (const [factor, atom] of partsOf(term))
    bits |= factor * (atom.kind === "wrap" ? alignmentOf(atom.operands[0] as Term) : 1n);
  return bits & -bits;
}

/** The bits that one can have lie below all that the other can. */
const liesBelow = (a: Term, b: Term): boolean => a.low >= 0n && a.high < alignmentOf(b);

/** With a constant on the right, many are linear or nearly so. */
function withConstant(operator: Operator, a: Term, by: bigint): Term | undefined {
  if (operator === "*") return scale(a, by);
  if (operator === "<<") return scale(a, 1n << shiftOf(by));
  if (by === 0n) return operator === "&" || operator === "/" || operator === "%" ? ZERO : a;
  if (operator === "/" && by > 0n && offsetOf(a) % by === 0n && partsOf(a).every(([factor]) => factor % by === 0n))
    return linear(
      offsetOf(a) / by,
      partsOf(a).map(([factor, atom]) => [factor / by, atom]),
    );
  if (operator === "%" && a.low >= 0n && a.high < by) return a;
  if (operator !== "&") return undefined;
  if (by === -1n || (isLowMask(by) && a.low >= 0n && a.high <= by)) return a;
  const lowest = by & -by;
  const shift = number(lowest.toString(2).length - 1);
  const isRun = by === -lowest || isLowMask(by / lowest);
  return lowest > 1n && isRun ? scale(operate("&", operate(">>", a, shift), number(by / lowest)), lowest) : undefined;
}

export function operate(operator: Operator, a: Term, b: Term): Term {
  const [left, right] = [constantIn(a), constantIn(b)];
  if (left !== undefined && right !== undefined) return number(calculate(operator, left, right));
  const isSymmetric = "*&|^".includes(operator);
  if (isSymmetric && right === undefined && (left !== undefined || a.id > b.id)) return operate(operator, b, a);
  const simple = right === undefined ? undefined : withConstant(operator, a, right);
  if (simple) return simple;
  if ((operator === "|" || operator === "^") && (liesBelow(a, b) || liesBelow(b, a))) return add(a, b);
  const range = rangeOf(operator, a, b);
  if (range.low === range.high) return number(range.low);
  return Object.assign(compound("operation", [a, b], range, OPERATORS.indexOf(operator)), { operator });
}

export function wrapped(value: bigint, { low, high }: Range): bigint {
  if (value >= low && value <= high) return value;
  const size = high - low + 1n;
  return value - size * floorDivide(value - low, size);
}

/** An address is not wrapped, so that it keeps its object. */
export function wrap(term: Term, range: Range, isOverflow: boolean): Term {
  if ((term.low >= range.low && term.high <= range.high) || term.points === POINTER) return term;
  const start = wrapped(term.low, range);
  if (start + term.high - term.low <= range.high) return plus(term, start - term.low);
  // Of two wraps, the narrower alone decides.
  if (term.kind === "wrap" && term.high - term.low >= range.high - range.low)
    return wrap(term.operands[0] as Term, range, isOverflow || term.isOverflow);
  return Object.assign(compound("wrap", [term], range, mixNumber(Number(isOverflow), range.high) % 2 ** 30), {
    isOverflow,
  });
}
