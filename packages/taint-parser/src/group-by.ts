import { memo } from "./memo.js";

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) memo(groups, keyOf(item), (): T[] => []).push(item);
  return groups;
}
