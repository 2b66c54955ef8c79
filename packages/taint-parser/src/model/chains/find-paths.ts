// The paths from the entry points to one function, as many as are asked for.
import { memo } from "../../memo.js";
import type { Definition } from "../../program/outline.js";
import { definitionsOf, type Reached, search, trailOf, type Vertex } from "./call-graph.js";

/** The search for one more path gives up after this many steps, which a web of recursion can take. */
const MOST_STEPS = 20_000;

export type Paths = Generator<Definition[], "gave up" | "done">;

/** `fromEntries` is the search that started at the entry points. Unless they may call each other, a path ends at the first. */
export function createPathFinder(fromEntries: Reached, entriesMayCallEachOther: boolean): (holder: Vertex) => Paths {
  const distanceOf = (vertex: Vertex): number => fromEntries.get(vertex)?.distance ?? Number.POSITIVE_INFINITY;
  const sorted = new Map<Vertex, Vertex[]>();
  const nearestFirst = (vertex: Vertex): Vertex[] =>
    memo(sorted, vertex, () =>
      vertex.callers.filter((caller) => fromEntries.has(caller)).sort((a, b) => distanceOf(a) - distanceOf(b)),
    );

  function* callersOf(vertex: Vertex): Generator<Vertex, undefined> {
    if (distanceOf(vertex) === 0 && !entriesMayCallEachOther) return;
    const given = new Set<Vertex>();
    for (const targets of nearestFirst(vertex)) {
      for (const caller of nearestFirst(targets)) {
        if (!given.has(caller)) yield caller;
        given.add(caller);
      }
    }
  }

  /** Each path with no function twice, a shortest one first. */
  function* simplePaths(holder: Vertex, covered: Set<Vertex>): Paths {
    const stack: { vertex: Vertex; callers: Generator<Vertex, undefined> }[] = [];
    const onPath = new Set<Vertex>();
    let next: Vertex | undefined = holder;
    for (let steps = 0; steps < MOST_STEPS; steps++) {
      if (!next) onPath.delete(stack.pop()?.vertex as Vertex);
      else if (!onPath.has(next)) {
        stack.push({ vertex: next, callers: callersOf(next) });
        onPath.add(next);
        if (distanceOf(next) === 0) {
          for (const vertex of onPath) covered.add(vertex);
          yield definitionsOf(onPath).reverse();
          steps = 0;
        }
      }
      if (stack.length === 0) return "done";
      next = stack.at(-1)?.callers.next().value;
    }
    return "gave up";
  }

  return function* pathsTo(holder: Vertex): Paths {
    const covered = new Set<Vertex>();
    const outcome = yield* simplePaths(holder, covered);
    // A function that leads to the holder only back through its own caller is on no such path.
    const toHolder = search([holder], "callers");
    for (const vertex of toHolder.keys()) {
      if (!vertex.definition || covered.has(vertex) || !fromEntries.has(vertex)) continue;
      const path = [...trailOf(fromEntries, vertex).reverse(), ...trailOf(toHolder, vertex).slice(1)];
      for (const each of path) covered.add(each);
      yield definitionsOf(path);
    }
    return outcome;
  };
}
