// A map from small integers that is never changed. Versions share what they have in common, and combining two
// takes time for their differences alone. That keeps a long function's many states cheap.

const BITS = 3;
const WIDTH = 1 << BITS;

interface Leaf<T> {
  readonly key: number;
  readonly value: T;
}

type Branch<T> = readonly IntMap<T>[];

export type IntMap<T> = Leaf<T> | Branch<T> | undefined;

const isBranch = <T>(map: IntMap<T>): map is Branch<T> => Array.isArray(map);
const slotOf = (key: number, depth: number): number => (key >>> (depth * BITS)) % WIDTH;

function childAt<T>(map: IntMap<T>, slot: number, depth: number): IntMap<T> {
  if (isBranch(map)) return map[slot];
  return map && slotOf(map.key, depth) === slot ? map : undefined;
}

export function get<T>(map: IntMap<T>, key: number): T | undefined {
  let node = map;
  for (let depth = 0; isBranch(node); depth++) node = node[slotOf(key, depth)];
  return node?.key === key ? node.value : undefined;
}

export function set<T>(map: IntMap<T>, key: number, value: T, depth = 0): IntMap<T> {
  if (!map || (!isBranch(map) && map.key === key)) return { key, value };
  const children: IntMap<T>[] = [];
  for (let slot = 0; slot < WIDTH; slot++) {
    const child = childAt(map, slot, depth);
    children.push(slot === slotOf(key, depth) ? set(child, key, value, depth + 1) : child);
  }
  return children;
}

/**
 * Asks `merge` about each key whose values differ. `alone` says what to do with a key that only one has.
 * When the result has just the values of `a`, it is `a` itself.
 */
export function combine<T>(
  a: IntMap<T>,
  b: IntMap<T>,
  alone: "keep" | "drop" | "merge",
  merge: (a: T | undefined, b: T | undefined, key: number) => T | undefined,
  depth = 0,
): IntMap<T> {
  if (a === b) return a;
  if ((!a || !b) && alone !== "merge") return alone === "keep" ? (a ?? b) : undefined;
  if (!isBranch(a) && !isBranch(b) && (!a || !b || a.key === b.key)) {
    if (a?.value === b?.value) return a;
    const { key } = (a ?? b) as Leaf<T>;
    const value = merge(a?.value, b?.value, key);
    return value === a?.value ? a : value === undefined ? undefined : value === b?.value ? b : { key, value };
  }
  const children: IntMap<T>[] = [];
  let [isA, isB, isEmpty] = [true, true, true];
  for (let slot = 0; slot < WIDTH; slot++) {
    const [left, right] = [childAt(a, slot, depth), childAt(b, slot, depth)];
    const child = combine(left, right, alone, merge, depth + 1);
    isA &&= child === left;
    isB &&= child === right;
    isEmpty &&= child === undefined;
    children.push(child);
  }
  return isA ? a : isB ? b : isEmpty ? undefined : children;
}

export function entriesOf<T>(map: IntMap<T>, entries: Leaf<T>[] = []): Leaf<T>[] {
  if (isBranch(map)) for (const child of map) entriesOf(child, entries);
  else if (map) entries.push(map);
  return entries;
}
