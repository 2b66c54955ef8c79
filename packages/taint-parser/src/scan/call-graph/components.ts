// The order in which functions are summed up: callees before their callers, and those that call each other together.

/** Tarjan's algorithm, without recursion. Within a component too, callees tend to come first. */
export function componentsOf<T>(nodes: readonly T[], calleesOf: (node: T) => readonly T[]): T[][] {
  const components: T[][] = [];
  const marks = new Map<T, { readonly order: number; lowest: number; isDone: boolean }>();
  const finished: T[] = [];
  const path: { readonly node: T; readonly callees: Iterator<T>; readonly firstFinished: number }[] = [];
  function enter(node: T): void {
    marks.set(node, { order: marks.size, lowest: marks.size, isDone: false });
    path.push({ node, callees: calleesOf(node).values(), firstFinished: finished.length });
  }
  const markOf = (node: T): NonNullable<ReturnType<typeof marks.get>> => marks.get(node) as never;

  for (const start of nodes) {
    if (!marks.has(start)) enter(start);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const mark = markOf(top.node);
      const next = top.callees.next();
      if (!next.done) {
        const seen = marks.get(next.value);
        if (!seen) enter(next.value);
        else if (!seen.isDone) mark.lowest = Math.min(mark.lowest, seen.order);
        continue;
      }
      path.pop();
      finished.push(top.node);
      const caller = path.at(-1);
      if (caller) markOf(caller.node).lowest = Math.min(markOf(caller.node).lowest, mark.lowest);
      if (mark.lowest !== mark.order) continue;
      const component = finished.splice(top.firstFinished);
      for (const member of component) markOf(member).isDone = true;
      components.push(component);
    }
  }
  return components;
}
