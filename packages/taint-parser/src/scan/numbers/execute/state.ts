// What is known at one point of a function, and where paths meet. Paths are not split: a variable that differs on two
// of them becomes a choice by the condition that parted them.
import { combine, type IntMap } from "../../int-map.js";
import { all, and, choose, isFalse, isTrue, not, or, TRUE } from "../domain/conditions.js";
import type { Memory } from "../domain/memory.js";
import { joinMemories } from "../domain/memory.js";
import { once, shallow } from "../domain/substitute.js";
import { add, partsOf, subtract } from "../domain/sums.js";
import type { Range, Term } from "../domain/term.js";

/** The conditions that lead to a point, the last first. */
export interface Path {
  readonly condition: Term;
  readonly before: Path | undefined;
  readonly length: number;
}

export interface State {
  readonly path: Path;
  /** Those whose address is never taken. All others are in `memory`. */
  readonly variables: IntMap<Term>;
  readonly memory: Memory;
}

export const START: State = {
  path: { condition: TRUE, before: undefined, length: 0 },
  variables: undefined,
  memory: undefined,
};

/** A path is judged by this many of its last conditions. */
export const MOST_CONDITIONS = 120;
/** A test that repeats one of the last few is decided at once. */
const RECENT = 6;
const MOST_JOINED_IN_TURN = 12;
const RECENT_BOUNDS = 24;
/** A deeper conjunction is not searched for bounds. */
const DEEPEST_BOUND = 10;

export function conditionsOf(path: Path, since?: Path): Term[] {
  const conditions: Term[] = [];
  for (
    let at: Path | undefined = path;
    at?.before && at !== since && conditions.length < MOST_CONDITIONS;
    at = at.before
  )
    conditions.push(at.condition);
  return conditions.reverse();
}

/** Whether one of the last comparisons keeps a term within a range. That spares most wraps, and the solver their cases. */
export function keepsWithin(path: Path, term: Term, range: Range): boolean {
  let [isAbove, isBelow] = [term.low >= range.low, term.high <= range.high];
  const atoms = partsOf(term);
  const use = (condition: Term): void => {
    if (condition.kind === "and") condition.operands.forEach(use);
    const limit = condition.kind === "at-most-zero" ? condition.operands[0] : undefined;
    if (!limit || !partsOf(limit).some(([, { id }]) => atoms.some(([, atom]) => atom.id === id))) return;
    isAbove ||= add(term, limit).low >= range.low;
    isBelow ||= subtract(term, limit).high <= range.high;
  };
  let at: Path | undefined = path;
  for (; at && at.length > path.length - RECENT_BOUNDS && !(isAbove && isBelow); at = at.before)
    if (at.condition.depth <= DEEPEST_BOUND || at.condition.kind !== "and") use(at.condition);
  return isAbove && isBelow;
}

export const guardOf = (path: Path): (() => Term) => once(() => shallow(all(conditionsOf(path)), 0));

/** Undefined where no path goes on. */
export function assuming(state: State | undefined, condition: Term): State | undefined {
  if (!state || isFalse(condition)) return undefined;
  if (isTrue(condition)) return state;
  const { path } = state;
  const opposite = not(condition).id;
  for (let at: Path | undefined = path; at && at.length > path.length - RECENT; at = at.before) {
    if (at.condition.id === condition.id) return state;
    if (at.condition.id === opposite) return undefined;
  }
  return { ...state, path: { condition: shallow(condition, 0), before: path, length: path.length + 1 } };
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
