import { memo } from "../../memo.js";
import type { Definition } from "../../program/outline.js";
import type { Program } from "../../program/program.js";
import type { Targets } from "../../program/resolve-call.js";

/** A definition, or else the `Targets` of some calls. The two kinds take turns along every path. */
export interface Vertex {
  readonly definition?: Definition;
  readonly callers: Vertex[];
  readonly callees: Vertex[];
}

/** How a search came to a vertex. A start has no `from`. */
export type Reached = Map<Vertex, { readonly from?: Vertex; readonly distance: number }>;

/** Gives the vertex of each of the program's definitions. */
export function buildCallGraph(program: Program): (definition: Definition) => Vertex {
  const vertices = new Map<Definition | Targets, Vertex>();
  const vertexOf = (definition: Definition): Vertex =>
    memo(vertices, definition, (): Vertex => ({ definition, callers: [], callees: [] }));
  function link(caller: Vertex, callee: Vertex): void {
    caller.callees.push(callee);
    callee.callers.push(caller);
  }
  function vertexOfTargets(targets: Targets): Vertex {
    const vertex: Vertex = { callers: [], callees: [] };
    for (const target of targets) link(vertex, vertexOf(target));
    return vertex;
  }
  for (const caller of program.definitions) {
    for (const targets of new Set(program.callsOf(caller).flatMap((call) => program.resolve(caller.source, call))))
      link(
        vertexOf(caller),
        memo(vertices, targets, () => vertexOfTargets(targets)),
      );
  }
  return vertexOf;
}

/** Breadth first, so the result is by distance. It goes on from `reached`, and adds to it. */
export function search(starts: Iterable<Vertex>, way: "callers" | "callees", reached: Reached = new Map()): Reached {
  const queue = [...new Set(starts)].filter((start) => !reached.has(start));
  for (const start of queue) reached.set(start, { distance: 0 });
  for (const from of queue) {
    const distance = (reached.get(from)?.distance ?? 0) + 1;
    for (const next of from[way]) {
      if (reached.has(next)) continue;
      reached.set(next, { from, distance });
      queue.push(next);
    }
  }
  return reached;
}

/** From a vertex back to where the search started. */
export function trailOf(reached: Reached, vertex: Vertex): Vertex[] {
  const trail: Vertex[] = [];
  for (let at: Vertex | undefined = vertex; at; at = reached.get(at)?.from) trail.push(at);
  return trail;
}

export function definitionsOf(vertices: Iterable<Vertex>): Definition[] {
  return [...vertices].flatMap(({ definition }) => definition ?? []);
}

/**
 * The fewest of `vertices` from which all are reached: each function that nothing else calls, and the first of each
 * cycle of recursion that nothing else calls. `vertices` must hold their own callers.
 */
export function rootsOf(vertices: Iterable<Vertex>): Vertex[] {
  function notReachedByEarlier(some: readonly Vertex[]): Vertex[] {
    const reached: Reached = new Map();
    return some.filter((vertex) => {
      if (reached.has(vertex)) return false;
      search([vertex], "callees", reached);
      return true;
    });
  }
  // After the first round, one that another reaches comes before that other.
  return notReachedByEarlier(notReachedByEarlier([...vertices].filter(({ definition }) => definition)).reverse());
}
