import { memo } from "./memo.js";

export function groupBy<T, Key = string>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) memo(groups, keyOf(item), (): T[] => []).push(item);
  return groups;
}
