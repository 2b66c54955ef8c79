// Linear arithmetic, in a normal form: `(p + n) - p` is `n`.
import { mix, mixNumber } from "./identity.js";
import { NUMBER, type Part, POINTER, type Sum, type Term } from "./term.js";

const NO_PARTS: readonly Part[] = [];

function sumOf(constant: bigint, parts: readonly Part[]): Sum {
  let [low, high, id, labels, depth, pointers, points] = [constant, constant, mixNumber(1, constant), 0, 0, 0n, NUMBER];
  let height = 0;
  for (const [factor, atom] of parts) {
    height = Math.max(height, atom.height + 1);
    low += factor * (factor > 0n ? atom.low : atom.high);
    high += factor * (factor > 0n ? atom.high : atom.low);
    id = mix(factor === 1n ? id : mixNumber(id, factor), atom.id);
    labels |= atom.labels;
    depth = Math.max(depth, atom.depth + 1);
    if (atom.points === POINTER) pointers += factor;
    else if (factor === 1n) points = Math.max(points, atom.points);
  }
  return {
    kind: "sum",
    id,
    low,
    high,
    labels,
    depth,
    height,
    points: pointers > 0n ? POINTER : points,
    sources: undefined,
    constant,
    parts,
  };
}

const SMALL = Array.from({ length: 257 }, (_, value) => sumOf(BigInt(value), NO_PARTS));

export function number(value: bigint | number): Term {
  return SMALL[Number(value)] ?? sumOf(BigInt(value), NO_PARTS);
}

export const ZERO: Term = number(0);
export const ONE: Term = number(1);

export function linear(constant: bigint, parts: readonly Part[]): Term {
  const [first] = parts;
  if (!first) return number(constant);
  return parts.length === 1 && constant === 0n && first[0] === 1n ? first[1] : sumOf(constant, parts);
}

export const partsOf = (term: Term): readonly Part[] => (term.kind === "sum" ? term.parts : [[1n, term]]);
export const offsetOf = (term: Term): bigint => (term.kind === "sum" ? term.constant : 0n);

/** `a + factor × b`. */
export function add(a: Term, b: Term, factor = 1n): Term {
  if (b.id === ZERO.id || factor === 0n) return a;
  const [left, right] = [partsOf(a), partsOf(b)];
  const parts: Part[] = [];
  let at = 0;
  for (const [own, atom] of right) {
    while (at < left.length && (left[at] as Part)[1].id < atom.id) parts.push(left[at++] as Part);
    const total = own * factor + (left[at]?.[1].id === atom.id ? (left[at++] as Part)[0] : 0n);
    if (total !== 0n) parts.push([total, atom]);
  }
  while (at < left.length) parts.push(left[at++] as Part);
  return linear(offsetOf(a) + factor * offsetOf(b), parts);
}

export const subtract = (a: Term, b: Term): Term => add(a, b, -1n);
export const scale = (a: Term, factor: bigint): Term => add(ZERO, a, factor);
export const plus = (a: Term, value: bigint | number): Term => add(a, number(value));

/** The sum of a constant and each term times its factor. */
export function combination(constant: bigint, terms: readonly (readonly [bigint, Term])[]): Term {
  let total = constant;
  const all: Part[] = [];
  for (const [factor, term] of terms) {
    total += factor * offsetOf(term);
    for (const [own, atom] of partsOf(term)) all.push([own * factor, atom]);
  }
  const parts: Part[] = [];
  for (const [factor, atom] of all.sort((a, b) => a[1].id - b[1].id)) {
    const sum = factor + (parts.at(-1)?.[1].id === atom.id ? (parts.pop() as Part)[0] : 0n);
    if (sum !== 0n) parts.push([sum, atom]);
  }
  return linear(total, parts);
}
