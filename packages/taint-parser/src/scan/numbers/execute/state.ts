// What is known at one point of a function, and where paths meet. Paths are not split: a variable that differs on two
// of them becomes a choice by the condition that parted them.
import { combine, type IntMap } from "../../int-map.js";
import { all, and, choose, isTrue, not, or, TRUE } from "../domain/conditions.js";
import type { Memory } from "../domain/memory.js";
import { joinMemories } from "../domain/memory.js";
import { shallow } from "../domain/substitute.js";
import type { Term } from "../domain/term.js";
import { conditionsOf, extended, NO_CONDITIONS, type Path } from "./path.js";

export interface State {
  readonly path: Path;
  /** Those whose address is never taken. All others are in `memory`. */
  readonly variables: IntMap<Term>;
  readonly memory: Memory;
}

export const START: State = {
  path: NO_CONDITIONS,
  variables: undefined,
  memory: undefined,
};

/** Of the ends of many paths, so many are joined in turn, and of those so many are tried for the longest common start. */
const MOST_JOINED_IN_TURN = 12;
const RECENT = 6;

/** Undefined where no path goes on. */
export function assuming(state: State | undefined, condition: Term): State | undefined {
  const path = state && extended(state.path, condition);
  return path && (path === state.path ? state : { ...state, path });
}

function forkOf(a: Path, b: Path): Path {
  let [x, y] = [a, b];
  while (x !== y) {
    if (x.length >= y.length) x = x.before as Path;
    else y = y.before as Path;
  }
  return x;
}

export interface Joined {
  readonly state: State;
  /** That it is the first of the two. */
  readonly selector: Term;
}

export function join(a: State, b: State): Joined {
  const fork = forkOf(a.path, b.path);
  const [[first = TRUE, ...ofA], [second = TRUE, ...ofB]] = [conditionsOf(a.path, fork), conditionsOf(b.path, fork)];
  const [restOfA, restOfB] = [all(ofA), all(ofB)];
  const parts = not(first).id === second.id;
  const [left, right] = [and(first, restOfA), and(second, restOfB)];
  const selector = shallow(parts ? first : isTrue(left) ? not(right) : left, 0);
  const either =
    parts && isTrue(restOfA) ? or(first, restOfB) : parts && isTrue(restOfB) ? or(second, restOfA) : or(left, right);
  const variables = combine(a.variables, b.variables, "keep", (yes, no) =>
    shallow(choose(selector, yes as Term, no as Term), 0),
  );
  const joined = { path: fork, variables, memory: joinMemories(selector, a.memory, b.memory) };
  return { state: assuming(joined, either) ?? joined, selector };
}

/** The last first, since they share the most of their paths. */
export function joinAll(states: readonly (State | undefined)[]): State | undefined {
  const pending = states.filter((state) => state !== undefined);
  // One by one, each end of a long `switch` would pay for all that the others wrote.
  const half = pending.length >> 1;
  if (pending.length > MOST_JOINED_IN_TURN)
    return joinAll([joinAll(pending.slice(0, half)), joinAll(pending.slice(half))]);
  while (pending.length > 1) {
    const depthAt = (at: number): number => forkOf((pending[at - 1] as State).path, (pending[at] as State).path).length;
    let at = pending.length - 1;
    while (at > 1 && at > pending.length - RECENT && depthAt(at - 1) > depthAt(at)) at--;
    pending.splice(at - 1, 2, join(pending[at - 1] as State, pending[at] as State).state);
  }
  return pending[0];
}
