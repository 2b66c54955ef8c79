// Loads and stores through pointers. Memory holds the content of each object that was written. Two pointers that are
// not known to lead to one object are taken to lead to two.

import { combine, get, type IntMap, set } from "../../int-map.js";
import { type Target, targetsOf } from "./addresses.js";
import { and, below, choose, equal, FALSE, isFalse, isTrue, isZero } from "./conditions.js";
import {
  type Content,
  firstContent,
  joinContents,
  mayOverlap,
  overlap,
  overlay,
  readContent,
  type Span,
  spanOfCell,
  withCell,
} from "./content.js";
import { mix } from "./identity.js";
import { asScalar, type Reader } from "./readers.js";
import { number, subtract, ZERO } from "./sums.js";
import { guess, input } from "./symbols.js";
import { type Atom, constantIn, type Scalar, type Term } from "./term.js";

export type Memory = IntMap<Content>;

export const keyOf = ({ id }: Atom): number => id % 2 ** 30;

export function contentOf(memory: Memory, base: Atom): Content {
  return get(memory, keyOf(base)) ?? firstContent(base);
}

export function withContent(memory: Memory, content: Content): Memory {
  return set(memory, keyOf(content.base), content);
}

/** An access is taken to stay within its array. Whether it does is judged apart. */
function spanOf({ offset, arrays }: Target, length: Term): Span {
  let [from, to] = [Number(offset.low), Number(offset.high + length.high)];
  for (const array of arrays) {
    const start = subtract(offset, array.offset);
    [from, to] = [Math.max(from, Number(start.low)), Math.min(to, Number(start.high) + array.bytes)];
  }
  return { from, to };
}

export function load(memory: Memory, address: Term, scalar: Scalar): Term {
  const targets = targetsOf(address);
  const values = targets.map((target) => {
    const content = contentOf(memory, target.base);
    const { changed } = content;
    // The caller learns from the address which array is meant.
    const isInput = !(
      target.base.kind === "symbol" &&
      target.base.role.is === "object" &&
      target.base.role.holds.is !== "input"
    );
    const span =
      isInput && targets.length === 1 && target.arrays.length > 0 ? spanOf(target, number(scalar.bytes)) : undefined;
    const isUntouched = span && ![...changed, ...content.cells.map(spanOfCell)].some((each) => overlap(each, span));
    return isUntouched ? input(address, scalar) : readContent(within(content, target, scalar), target.offset, scalar);
  });
  const last = values.pop() ?? guess(address.id, { ...scalar, block: 0 }, [address]);
  return values.reduceRight((rest, value, at) => choose((targets[at] as Target).guard, value, rest), last);
}

function within(content: Content, target: Target, { bytes }: Scalar): Content {
  if (target.arrays.length === 0 || content.cells.length === 0) return content;
  const span = spanOf(target, number(bytes));
  return { ...content, cells: content.cells.filter((cell) => overlap(spanOfCell(cell), span)) };
}

/** `guard` is the condition of the path that stores it. */
function withElement(content: Content, target: Target, scalar: Scalar, value: Term, guard: () => Term): Content {
  const reader: Reader = (offset, wanted) => {
    const isAlike = wanted.bytes === scalar.bytes;
    if (isAlike && offset.id === target.offset.id) return asScalar(value, wanted);
    const old = readContent(content, offset, wanted);
    if (!mayOverlap(offset, wanted.bytes, target.offset, scalar.bytes)) return old;
    const seed = mix(mix(value.id, offset.id), target.offset.id);
    if (!isAlike) return guess(seed, { ...wanted, block: 0 }, [value, old]);
    if (value.id === ZERO.id && scalar.bytes === 1) return choose(equal(offset, target.offset), ZERO, old);
    // The offset may be that of another round of a loop, so data is not lost by comparing it.
    const isThere = isZero(guess(seed, { low: 0n, high: 1n, name: "", block: 0 }, []));
    return choose(and(isThere, guard()), asScalar(value, wanted), old);
  };
  return overlay(content, spanOf(target, number(scalar.bytes)), reader);
}

/** `change` gives an object as it is after a write. Where the address may be one of several, each changes only then. */
export function update(memory: Memory, address: Term, change: (content: Content, target: Target) => Content): Memory {
  let result = memory;
  for (const target of targetsOf(address)) {
    const old = contentOf(result, target.base);
    const changed = change(old, target);
    result = withContent(result, isTrue(target.guard) ? changed : joinContents(target.guard, changed, old));
  }
  return result;
}

export function store(memory: Memory, address: Term, scalar: Scalar, value: Term, guard: () => Term): Memory {
  return update(memory, address, (content, target) => {
    const at = constantIn(target.offset);
    return at === undefined
      ? withElement(content, target, scalar, value, guard)
      : withCell(content, { offset: Number(at), scalar, value });
  });
}

/** Writes `length` bytes, of which `source` counts the offsets from the first. */
export function fill(memory: Memory, address: Term, length: Term, source: Reader, layers = 0): Memory {
  return update(memory, address, (content, target) => {
    const reader: Reader = (offset, scalar) => {
      const own = subtract(offset, target.offset);
      // Where it starts is not known, as when bytes are appended. A field before that stays.
      const isBefore =
        constantIn(offset) !== undefined && constantIn(target.offset) === undefined ? below(own, ZERO) : FALSE;
      if (isTrue(isBefore)) return readContent(content, offset, scalar);
      return isFalse(isBefore)
        ? source(own, scalar)
        : choose(isBefore, readContent(content, offset, scalar), source(own, scalar));
    };
    return overlay(content, spanOf(target, length), reader, layers);
  });
}

export function layersAt(memory: Memory, address: Term): number {
  return Math.max(0, ...targetsOf(address).map(({ base }) => get(memory, keyOf(base))?.layers ?? 0));
}

export function joinMemories(condition: Term, a: Memory, b: Memory): Memory {
  return combine(a, b, "merge", (yes, no) => {
    const { base } = (yes ?? no) as Content;
    // Memory that only one path has made is not used on the other.
    const isMade =
      base.kind === "symbol" &&
      base.role.is === "object" &&
      base.role.lifetime === "heap" &&
      base.role.holds.is === "nothing";
    if (isMade && !(yes && no)) return yes ?? no;
    return joinContents(condition, yes ?? firstContent(base), no ?? firstContent(base));
  });
}
