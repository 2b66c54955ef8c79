// Which extracted item stands for which expected one.
import { MAX_FIELDS } from "../limits.js";
import { assign } from "./assign.js";
import { exactly, type Verdict } from "./compare.js";
import type { Leaf, List, Part } from "./flatten.js";

/**
 * The most correct fields win. Ties go to the most fields that are compared at all, and then to the most that are
 * pending. Those three settle every count, so the order of a list settles none. Sums stay exact integers.
 */
const RANK = MAX_FIELDS + 1;
const GAIN: Readonly<Record<Verdict, number>> = { correct: RANK * RANK + RANK, pending: RANK + 1, wrong: RANK };

export function verdictOn(got: Leaf, expected: Leaf): Verdict {
  if (got.isMisfit) return "wrong";
  if (got.read !== undefined && expected.read !== undefined)
    return expected.comparator.compare(got.read, expected.read);
  return exactly(got.value) === exactly(expected.value) ? "correct" : "wrong";
}

/** For the place of each expected item that has a partner, that partner. */
export function pairItems(got: List, expected: List): Map<number, Part> {
  const [items, expectedPlaces] = [[...got.parts.values()], [...expected.parts.keys()]];
  const { pairs } = bestPairs(got, expected);
  return new Map(pairs.map(([row, column]) => [expectedPlaces[row] as number, items[column] as Part]));
}

function bestPairs(got: List, expected: List): { pairs: [number, number][]; gain: number } {
  const columns = got.parts.size;
  const gains = new Float64Array(expected.parts.size * columns);
  let at = 0;
  for (const right of expected.parts.values()) {
    for (const item of got.parts.values()) {
      const gain = gainOf(item, right);
      gains[at++] = gain >= GAIN.correct ? gain : 0;
    }
  }
  const pairs = assign(gains, expected.parts.size, columns);
  return { pairs, gain: pairs.reduce((sum, [row, column]) => sum + (gains[row * columns + column] as number), 0) };
}

function gainOf(got: Part | undefined, expected: Part): number {
  if (got?.kind !== expected.kind) return 0;
  if (expected.kind === "leaf") return GAIN[verdictOn(got as Leaf, expected)];
  if (expected.kind === "list" && !expected.isOrdered) return bestPairs(got as List, expected).gain;
  const { parts } = got as { parts: ReadonlyMap<string | number, Part> };
  let gain = 0;
  for (const [key, part] of expected.parts) gain += gainOf(parts.get(key), part);
  return gain;
}

/** Comparing two parts takes about as long as this many steps of the assignment. */
const STEPS_PER_COMPARISON = 20;
/** An edit distance is worked out on the bits of a word. */
const CHARACTER_PAIRS_PER_STEP = 16;
/** Enough for two lists of 1,000 items with 20 fields each. */
export const MAX_STEPS = 1.5e9;

/** The most steps that it takes to hold each of these parts against each of those. It is found in linear time. */
export function stepsToPair(got: readonly Part[], expected: readonly Part[]): number {
  if (got.length === 0 || expected.length === 0) return 0;
  const [ofGot, ofExpected] = [innerParts(got), innerParts(expected)];
  let steps = got.length * expected.length * STEPS_PER_COMPARISON;
  steps += (quadraticLength(got) * quadraticLength(expected)) / CHARACTER_PAIRS_PER_STEP;
  for (const [key, parts] of ofExpected) {
    const others = ofGot.get(key) ?? [];
    steps += stepsToPair(others, parts);
    if (key === null) steps += others.length * parts.length * Math.min(longestList(got), longestList(expected));
  }
  return steps;
}

/** By key or place, and under null the items of lists without an order. */
function innerParts(parts: readonly Part[]): Map<string | number | null, Part[]> {
  const inner = new Map<string | number | null, Part[]>();
  for (const part of parts) {
    if (part.kind === "leaf") continue;
    for (const [place, each] of part.parts) {
      const key = part.kind === "list" && !part.isOrdered ? null : place;
      if (!inner.has(key)) inner.set(key, []);
      inner.get(key)?.push(each);
    }
  }
  return inner;
}

function quadraticLength(parts: readonly Part[]): number {
  return parts.reduce(
    (sum, part) => sum + (part.kind === "leaf" && part.comparator.isQuadratic ? String(part.value).length : 0),
    0,
  );
}

function longestList(parts: readonly Part[]): number {
  return parts.reduce((most, part) => Math.max(most, part.kind === "list" ? part.parts.size : 0), 0);
}
