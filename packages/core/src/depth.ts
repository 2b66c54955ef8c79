/** Recursion is the fastest walk. It goes this many levels at a time, so that no limit can overflow the stack. */
const STRETCH = 1000;

/** Whether objects and arrays are nested more than `maxDepth` levels. `[[1]]` has two. */
export function isDeeperThan(value: unknown, maxDepth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  let level: object[] = [value];
  for (let room = maxDepth; level.length > 0; room -= STRETCH) {
    const below: object[] = [];
    const isLast = room <= STRETCH;
    for (const container of level)
      if (descend(container, Math.min(room, STRETCH), isLast ? undefined : below)) return true;
    level = below;
  }
  return false;
}

/** Puts the containers `depth` levels down into `found`. Without that, it stops at the first and gives true. */
function descend(container: object, depth: number, found: object[] | undefined): boolean {
  if (depth === 0) {
    found?.push(container);
    return found === undefined;
  }
  if (Array.isArray(container)) {
    for (let i = 0; i < container.length; i++) {
      const item: unknown = container[i];
      if (typeof item === "object" && item !== null && descend(item, depth - 1, found)) return true;
    }
  } else {
    for (const key in container) {
      const item = (container as Record<string, unknown>)[key];
      if (typeof item === "object" && item !== null && descend(item, depth - 1, found)) return true;
    }
  }
  return false;
}
