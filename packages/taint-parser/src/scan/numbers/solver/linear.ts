// Integer solutions of linear constraints, by Fourier and Motzkin's elimination. Where that leaves a fraction, the two
// integers beside it are tried.
import { commonDivisor, floorDivide, greater, lesser, magnitude, type Range } from "../domain/term.js";

/** The sum of `constant` and each variable times its factor is at most zero or, with `isEquation`, zero. */
export interface Constraint {
  /** In rising order. */
  readonly variables: readonly number[];
  readonly factors: readonly bigint[];
  readonly constant: bigint;
  readonly isEquation: boolean;
  /** The decisions that it follows from, as bits. */
  readonly reasons: bigint;
}

export type Values = ReadonlyMap<number, bigint>;
export type Solution =
  | { readonly is: "found"; readonly values: Values }
  | { readonly is: "impossible"; readonly reasons: bigint }
  | { readonly is: "undecided" };

export interface Variables {
  /** Each gets the value nearest to this one. */
  readonly wanted: (variable: number) => bigint;
  readonly widthOf: (variable: number) => bigint;
}

/** Counts the constraints that were handled. */
export interface Meter {
  work: number;
}

const MOST_CONSTRAINTS = 200;
/** Of a variable, at a fraction. */
const MOST_SPLITS = 6;
const UNDECIDED: Solution = { is: "undecided" };

const factorOf = ({ variables, factors }: Constraint, variable: number): bigint =>
  factors[variables.indexOf(variable)] ?? 0n;

export function bound(variable: number, side: "low" | "high", value: bigint): Constraint {
  const sign = side === "low" ? -1n : 1n;
  return { variables: [variable], factors: [sign], constant: -sign * value, isEquation: false, reasons: 0n };
}

/** `a × ofA + b × ofB`, with the common divisor of its factors taken out. `slack` is added to the constant. */
function combined(a: Constraint, ofA: bigint, b: Constraint, ofB: bigint, slack = 0n): Constraint {
  const [variables, factors]: [number[], bigint[]] = [[], []];
  let divisor = 0n;
  for (let [i, j] = [0, 0]; i < a.variables.length || j < b.variables.length; ) {
    const [x = Number.POSITIVE_INFINITY, y = Number.POSITIVE_INFINITY] = [a.variables[i], b.variables[j]];
    const left = x <= y ? (a.factors[i++] as bigint) * ofA : 0n;
    const factor = y <= x ? left + (b.factors[j++] as bigint) * ofB : left;
    if (factor === 0n) continue;
    variables.push(Math.min(x, y));
    factors.push(factor);
    if (divisor !== 1n) divisor = commonDivisor(divisor, factor);
  }
  const [sum, reasons, { isEquation }] = [a.constant * ofA + b.constant * ofB + slack, a.reasons | b.reasons, a];
  if (divisor <= 1n) return { variables, factors, constant: sum, isEquation, reasons };
  if (isEquation && sum % divisor !== 0n) return { variables: [], factors: [], constant: 1n, isEquation, reasons };
  const constant = -floorDivide(-sum, divisor);
  return { variables, factors: factors.map((factor) => factor / divisor), constant, isEquation, reasons };
}

const isBroken = ({ variables, constant, isEquation }: Constraint): boolean =>
  variables.length === 0 && (isEquation ? constant !== 0n : constant > 0n);

function halvesOf({ variables, factors, constant, reasons }: Constraint): Constraint[] {
  return [
    { variables, factors, constant, isEquation: false, reasons },
    { variables, factors: factors.map((factor) => -factor), constant: -constant, isEquation: false, reasons },
  ];
}

const isParallel = (a: Constraint, b: Constraint): boolean =>
  a.variables.length === b.variables.length &&
  a.variables.every((variable, at) => variable === b.variables[at] && a.factors[at] === b.factors[at]);

/** Of those with the same factors, only the tightest stays. */
function addTo(constraints: Constraint[], added: Constraint): void {
  if (added.variables.length === 0) return;
  const at = constraints.findIndex((each) => each.variables[0] === added.variables[0] && isParallel(each, added));
  if (at < 0) constraints.push(added);
  else if ((constraints[at] as Constraint).constant < added.constant) constraints[at] = added;
}

/** One whose factors are all 1 on a side goes without loss. Of those, the one that makes the fewest new constraints. */
function nextVariable(constraints: readonly Constraint[], kept: number | undefined): number | undefined {
  const counts = new Map<number, { above: number; below: number; steepAbove: boolean; steepBelow: boolean }>();
  for (const { variables, factors } of constraints)
    for (let at = 0; at < variables.length; at++) {
      const factor = factors[at] as bigint;
      let count = counts.get(variables[at] as number);
      if (!count) {
        count = { above: 0, below: 0, steepAbove: false, steepBelow: false };
        counts.set(variables[at] as number, count);
      }
      if (factor > 0n) count.above++;
      else count.below++;
      count.steepAbove ||= factor > 1n;
      count.steepBelow ||= factor < -1n;
    }
  let [best, least]: [number | undefined, number] = [undefined, Number.POSITIVE_INFINITY];
  for (const [variable, { above, below, steepAbove, steepBelow }] of counts) {
    const cost = above * below + (steepAbove && steepBelow ? MOST_CONSTRAINTS : 0);
    if (variable !== kept && cost < least) [best, least] = [variable, cost];
  }
  return best;
}

/** The variables in the order in which they went, each with the constraints that it had then. */
type Steps = [variable: number, constraints: readonly Constraint[]][];

interface Elimination {
  readonly meter: Meter;
  readonly widthOf: Variables["widthOf"];
  /** The variable that stays. */
  readonly kept?: number;
  /** Leaves room for an integer between all bounds, and so may lose solutions. This is Pugh's dark shadow. */
  readonly isRoomy?: boolean;
}

function eliminate(
  given: readonly Constraint[],
  { meter, widthOf, kept, isRoomy }: Elimination,
): Solution | { is: "open"; steps: Steps; rest: Constraint[] } {
  const steps: Steps = [];
  let pending = [...given];
  for (let at = 0; at < pending.length; at++) {
    const equation = pending[at] as Constraint;
    if (!equation.isEquation) continue;
    pending.splice(at--, 1);
    if (isBroken(equation)) return { is: "impossible", reasons: equation.reasons };
    // The bounds of the widest leave the most room for integers.
    const [variable] = equation.variables
      .filter((each) => each !== kept && magnitude(factorOf(equation, each)) === 1n)
      .sort((a, b) => Number(widthOf(b) - widthOf(a)));
    if (variable === undefined) {
      pending.push(...halvesOf(equation));
      continue;
    }
    steps.push([variable, halvesOf(equation)]);
    const sign = factorOf(equation, variable);
    meter.work += pending.length;
    pending = pending.map((each) =>
      each.variables.includes(variable) ? combined(each, 1n, equation, -factorOf(each, variable) * sign) : each,
    );
  }
  let rest: Constraint[] = [];
  for (;;) {
    for (const each of pending) {
      if (isBroken(each)) return { is: "impossible", reasons: each.reasons };
      addTo(rest, each);
    }
    meter.work += rest.length + pending.length;
    const variable = nextVariable(rest, kept);
    if (variable === undefined) return { is: "open", steps, rest };
    const own = rest.filter(({ variables }) => variables.includes(variable));
    const above = own.filter((each) => factorOf(each, variable) > 0n);
    const below = own.filter((each) => factorOf(each, variable) < 0n);
    if (rest.length + above.length * below.length > MOST_CONSTRAINTS) return UNDECIDED;
    steps.push([variable, own]);
    rest = rest.filter(({ variables }) => !variables.includes(variable));
    pending = [];
    for (const upper of above)
      for (const lower of below) {
        const [a, b] = [factorOf(upper, variable), -factorOf(lower, variable)];
        pending.push(combined(upper, b, lower, a, isRoomy ? (a - 1n) * (b - 1n) : 0n));
      }
  }
}

/** What the constraints leave for a variable, given the values of the others. */
function roomOf(
  variable: number,
  constraints: readonly Constraint[],
  valueFor: (variable: number) => bigint,
): Partial<Range> {
  let [low, high]: (bigint | undefined)[] = [];
  for (const constraint of constraints) {
    const { variables, factors } = constraint;
    let rest = constraint.constant;
    for (const [at, other] of variables.entries())
      if (other !== variable) rest += (factors[at] as bigint) * valueFor(other);
    const factor = factorOf(constraint, variable);
    const limit = factor > 0n ? floorDivide(-rest, factor) : -floorDivide(-rest, -factor);
    if (factor > 0n) high = lesser(high ?? limit, limit);
    else low = greater(low ?? limit, limit);
  }
  return { low, high };
}

/** No integer lies between the bounds of the variable: `high` is below `low`. */
interface Gap extends Range {
  readonly is: "gap";
  readonly variable: number;
}

function valuesBy(steps: Steps, wanted: (variable: number) => bigint): Solution | Gap {
  const values = new Map<number, bigint>();
  const valueFor = (variable: number): bigint => values.get(variable) ?? wanted(variable);
  for (const [variable, own] of steps.toReversed()) {
    const start = wanted(variable);
    const { low, high } = roomOf(variable, own, valueFor);
    if (low !== undefined && high !== undefined && high < low) return { is: "gap", variable, low, high };
    values.set(variable, lesser(greater(start, low ?? start), high ?? greater(start, low ?? start)));
  }
  return { is: "found", values };
}

export function solveLinear(given: readonly Constraint[], { wanted, widthOf }: Variables, meter: Meter): Solution {
  let splits = MOST_SPLITS;
  function within(constraints: readonly Constraint[]): Solution {
    const result = eliminate(constraints, { meter, widthOf });
    const first = result.is === "open" ? valuesBy(result.steps, wanted) : result;
    if (first.is !== "gap") return first;
    const roomy = constraints === given ? eliminate(given, { meter, widthOf, isRoomy: true }) : UNDECIDED;
    const second = roomy.is === "open" ? valuesBy(roomy.steps, wanted) : UNDECIDED;
    if (second.is === "found") return second;
    if (splits-- <= 0) return UNDECIDED;
    const { variable, high } = first;
    const below = within([...constraints, bound(variable, "high", high)]);
    const above = below.is === "found" ? below : within([...constraints, bound(variable, "low", high + 1n)]);
    if (above.is !== "impossible") return above;
    return below.is === "impossible" ? { is: "impossible", reasons: below.reasons | above.reasons } : UNDECIDED;
  }
  return within(given);
}

/** Bounds that every solution keeps. */
export function rangeIn(constraints: readonly Constraint[], variable: number, meter: Meter): Partial<Range> {
  const result = eliminate(constraints, { meter, widthOf: () => 0n, kept: variable });
  return result.is === "open" ? roomOf(variable, result.rest, () => 0n) : {};
}
