import { LRUCache } from "lru-cache";
import type { CacheStatistics } from "../../findings/analysis.js";

export interface PrefixCache<T extends object> {
  /** The value under a conversation's key. Callers that ask while it is being made share that one call of `make`. */
  get(key: string, make: () => Promise<T>): Promise<T>;
  statistics(): CacheStatistics;
}

/** Values are plain data, and count as the bytes of their JSON. The least recently used go first. */
export function createPrefixCache<T extends object>({
  maxBytes = 64 * 2 ** 20,
}: {
  readonly maxBytes?: number;
} = {}): PrefixCache<T> {
  const finished = new LRUCache<string, T>({
    maxSize: maxBytes,
    sizeCalculation: (value, key) => Buffer.byteLength(key + JSON.stringify(value)),
  });
  // Work under way is kept apart, where it cannot be evicted.
  const pending = new Map<string, Promise<T>>();
  let [requests, hits] = [0, 0];
  return {
    async get(key, make): Promise<T> {
      requests++;
      const known = finished.get(key) ?? pending.get(key);
      if (known) {
        hits++;
        return known;
      }
      const making = make();
      pending.set(key, making);
      try {
        finished.set(key, await making);
        return making;
      } finally {
        pending.delete(key);
      }
    },
    statistics: () => ({
      requests,
      hits,
      hit_rate: hits / (requests || 1),
      entries: finished.size,
      bytes: finished.calculatedSize,
    }),
  };
}
