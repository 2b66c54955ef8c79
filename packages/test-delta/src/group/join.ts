/** Items that share a key, directly or through others, as one list each. The order within a list is kept. */
export function joinByKeys<Item>(items: readonly Item[], keysOf: (item: Item) => readonly string[]): Item[][] {
  const parents = items.map((_, i) => i);
  function rootOf(index: number): number {
    let at = index;
    for (let parent = parents[at] as number; parent !== at; parent = parents[at] as number) {
      parents[at] = parents[parent] as number;
      at = parent;
    }
    return at;
  }
  const firstWith = new Map<string, number>();
  for (const [i, item] of items.entries()) {
    for (const key of keysOf(item)) {
      const first = firstWith.get(key);
      if (first === undefined) firstWith.set(key, i);
      else parents[rootOf(i)] = rootOf(first);
    }
  }
  const lists = new Map<number, Item[]>();
  for (const [i, item] of items.entries()) {
    const list = lists.get(rootOf(i));
    if (list) list.push(item);
    else lists.set(rootOf(i), [item]);
  }
  return [...lists.values()];
}
