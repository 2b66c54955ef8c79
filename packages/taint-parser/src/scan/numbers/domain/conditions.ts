// Conditions, and the choice between two values.
import { mix, mixText } from "./identity.js";
import { add, linear, number, ONE, offsetOf, partsOf, plus, scale, subtract, ZERO } from "./sums.js";
import {
  type Compound,
  commonDivisor,
  constantIn,
  DECIDED,
  floorDivide,
  greater,
  INPUT,
  lesser,
  NUMBER,
  type Part,
  type Range,
  TAINTED,
  type Term,
} from "./term.js";

export const TRUE: Term = ONE;
export const FALSE: Term = ZERO;
export const isTrue = ({ id }: Term): boolean => id === TRUE.id;
export const isFalse = ({ id }: Term): boolean => id === FALSE.id;

const TRUTH: Range = { low: 0n, high: 1n };
const SEEDS = Object.fromEntries(
  ["operation", "wrap", "choice", "at-most-zero", "is-zero", "not", "and"].map((kind) => [kind, mixText(0, kind)]),
) as Record<Compound["kind"], number>;

/** `detail` tells apart nodes of one kind with the same operands. */
export function compound(
  kind: Compound["kind"],
  operands: readonly Term[],
  { low, high }: Range,
  detail = 0,
): Compound {
  let [id, labels, depth, height, points] = [SEEDS[kind] + detail, 0, 0, 0, NUMBER];
  for (const [at, operand] of operands.entries()) {
    const isSelector = kind === "choice" ? at === 0 : kind !== "operation" && kind !== "wrap";
    id = mix(id, operand.id);
    labels |= isSelector ? (operand.labels & TAINTED && DECIDED) | (operand.labels & INPUT) : operand.labels;
    depth = Math.max(depth, operand.depth + 1);
    height = Math.max(height, operand.height + 1);
    if (kind === "choice" && at > 0) points = Math.max(points, operand.points);
  }
  return { kind, id, low, high, labels, depth, height, points, sources: undefined, operands } as Compound;
}

const divisorOf = (term: Term): bigint => partsOf(term).reduce((all, [factor]) => commonDivisor(all, factor), 0n);

/** Rounds the constant up. */
function divided(term: Term, by: bigint): Term {
  if (by === 1n) return term;
  return linear(
    -floorDivide(-offsetOf(term), by),
    partsOf(term).map(([factor, atom]) => [factor / by, atom]),
  );
}

/** A test of a flag or an error code is a test of the conditions that set it. */
function throughChoice(term: Term, test: (value: Term) => Term): Term | undefined {
  const [first, second] = partsOf(term);
  if (!first || second) return undefined;
  const [factor, atom] = first;
  const withValue = (value: Term): Term => test(plus(scale(value, factor), offsetOf(term)));
  if (isCondition(atom)) return either(atom, withValue(ONE), withValue(ZERO));
  if (atom.kind !== "choice") return undefined;
  const [condition, yes, no] = atom.operands as [Term, Term, Term];
  // An error code from a header that is not there is known only not to be zero.
  const isCode = (value: Term): boolean =>
    constantIn(value) !== undefined || (value.kind === "symbol" && value.low === 1n);
  return isCode(yes) || isCode(no) ? either(condition, withValue(yes), withValue(no)) : undefined;
}

export const isCondition = ({ kind }: Term): boolean =>
  kind === "and" || kind === "not" || kind === "is-zero" || kind === "at-most-zero";

function either(condition: Term, yes: Term, no: Term): Term {
  if (yes.id === no.id) return yes;
  if (isTrue(yes)) return or(condition, no);
  return isTrue(no) ? or(not(condition), yes) : or(and(condition, yes), and(not(condition), no));
}

export function atMostZero(term: Term): Term {
  if (term.high <= 0n || term.low > 0n) return number(Number(term.high <= 0n));
  return throughChoice(term, atMostZero) ?? compound("at-most-zero", [divided(term, divisorOf(term))], TRUTH);
}

/** Two constants such as `MODE_READ` and `MODE_WRITE` are taken to differ. */
function isOfTwoNames(term: Term): boolean {
  if (term.kind !== "sum" || term.parts.length !== 2 || term.constant !== 0n) return false;
  const isName = ([, atom]: Part): boolean =>
    atom.kind === "symbol" && atom.role.is === "unknown" && atom.role.of === "name";
  return term.parts.every(isName) && term.parts.reduce((sum, [factor]) => sum + factor, 0n) === 0n;
}

export function isZero(term: Term): Term {
  if (term.low > 0n || term.high < 0n || term.low === term.high) return number(Number(term.id === ZERO.id));
  if (isOfTwoNames(term)) return FALSE;
  const divisor = divisorOf(term);
  if (offsetOf(term) % divisor !== 0n) return FALSE;
  const sign = (partsOf(term)[0]?.[0] ?? 1n) < 0n ? -1n : 1n;
  return throughChoice(term, isZero) ?? compound("is-zero", [divided(scale(term, sign), divisor)], TRUTH);
}

export function not(condition: Term): Term {
  if (condition.kind === "sum") return isFalse(condition) ? TRUE : FALSE;
  const [operand = ZERO] = condition.operands;
  if (condition.kind === "not") return operand;
  return condition.kind === "at-most-zero"
    ? compound("at-most-zero", [subtract(ONE, operand)], TRUTH)
    : compound("not", [condition], TRUTH);
}

export function and(a: Term, b: Term): Term {
  if (isTrue(a) || isFalse(b) || a.id === b.id) return b;
  if (isTrue(b) || isFalse(a)) return a;
  return a.id === not(b).id ? FALSE : compound("and", [a, b], TRUTH);
}

export const or = (a: Term, b: Term): Term => not(and(not(a), not(b)));
export const implies = (a: Term, b: Term): Term => not(and(a, not(b)));
export const atMost = (a: Term, b: Term): Term => atMostZero(subtract(a, b));
export const below = (a: Term, b: Term): Term => atMostZero(plus(subtract(a, b), 1));
export const equal = (a: Term, b: Term): Term => isZero(subtract(a, b));
export const notZero = (term: Term): Term => not(isZero(term));
export const within = (term: Term, { low, high }: Range): Term =>
  and(atMost(number(low), term), atMost(term, number(high)));

/** By halves, which keeps the term shallow. */
export function all(conditions: readonly Term[]): Term {
  if (conditions.length < 2) return conditions[0] ?? TRUE;
  const half = conditions.length >> 1;
  return and(all(conditions.slice(0, half)), all(conditions.slice(half)));
}

export function conjunctsOf(condition: Term): Term[] {
  const found = new Map<number, Term>();
  const visit = (term: Term): void => {
    if (found.has(term.id)) return;
    found.set(term.id, term);
    if (term.kind === "and") term.operands.forEach(visit);
  };
  visit(condition);
  return [...found.values()].filter((term) => term.kind !== "and" && !isTrue(term));
}

/** What both values have in common stands outside, so that a pointer that moves on one path keeps its object. */
export function choose(condition: Term, yes: Term, no: Term): Term {
  if (isTrue(condition) || yes.id === no.id) return yes;
  if (isFalse(condition)) return no;
  const others = partsOf(no);
  const shared = partsOf(yes).filter(([factor, { id }]) =>
    others.some((each) => each[1].id === id && each[0] === factor),
  );
  if (shared.length > 0) {
    const common = linear(0n, shared);
    return add(common, choose(condition, subtract(yes, common), subtract(no, common)));
  }
  return compound("choice", [condition, yes, no], { low: lesser(yes.low, no.low), high: greater(yes.high, no.high) });
}

function extreme(condition: Term, a: Term, b: Term, pick: typeof lesser): Term {
  const chosen = choose(condition, a, b);
  // The range is narrower than that of any choice between the two, which lets most uses go without the solver.
  return chosen.kind === "choice" && chosen.operands[1]?.id === a.id && chosen.operands[2]?.id === b.id
    ? { ...chosen, low: pick(a.low, b.low), high: pick(a.high, b.high) }
    : chosen;
}

export const min = (a: Term, b: Term): Term => extreme(atMost(a, b), a, b, lesser);
export const max = (a: Term, b: Term): Term => extreme(atMost(b, a), a, b, greater);
