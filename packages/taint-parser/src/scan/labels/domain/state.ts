// What is known at one point of a function, and where paths meet.

import { combine, get, type IntMap } from "../../int-map.js";
import type { AccessPath } from "./access-path.js";
import { join, joinParts, type Space } from "./join.js";
import {
  CLEAN,
  type Fact,
  type Facts,
  flowOf,
  madeOf,
  mapFlows,
  type Outcomes,
  type Value,
  withFact,
} from "./value.js";

export interface State {
  /** The objects that were written, by the ids of their access paths. */
  readonly memory: IntMap<Value>;
  readonly facts: Facts;
}

export const START: State = { memory: undefined, facts: undefined };
/** No path leads here. It is told by its identity. */
export const UNREACHED: State = { memory: undefined, facts: undefined };

const ANY_OUTCOME: Outcomes = [undefined, undefined, undefined];

/** Undefined for a variable or an allocation that has no value yet. */
function initialValue(object: AccessPath): Value | undefined {
  return object.kind === "local" || object.kind === "heap" ? undefined : madeOf([flowOf(object)]);
}

export function objectIn({ memory }: State, object: AccessPath): Value {
  return get(memory, object.id) ?? initialValue(object) ?? CLEAN;
}

/** The value with what the facts say of its flows. */
export function withFacts(value: Value, facts: Facts): Value {
  return facts ? mapFlows(value, (flow) => withFact(flow, get(facts, flow.path.id))) : value;
}

export function outcomesOf({ constant, outcomes }: Value): Outcomes {
  if (constant === undefined) return outcomes ?? ANY_OUTCOME;
  return [constant < 0 ? undefined : null, constant === 0 ? undefined : null, constant > 0 ? undefined : null];
}

export function mapOutcomes(outcomes: Outcomes, change: (facts: Facts | null, sign: number) => Facts | null): Outcomes {
  return [change(outcomes[0], 0), change(outcomes[1], 1), change(outcomes[2], 2)];
}

export function addFact(known: Fact | undefined, fact: Fact): Fact {
  return known && known.vetting >= fact.vetting ? known : fact;
}

/** Both hold. */
export function addFacts(a: Facts, b: Facts): Facts {
  return combine(a, b, "keep", (known, fact) => addFact(known, fact as Fact));
}

/** One of the two holds. */
export function commonFacts(a: Facts | null, b: Facts | null): Facts | null {
  if (a === null || b === null) return a === null ? b : a;
  return combine(a, b, "drop", (left, right) => ((left as Fact).vetting <= (right as Fact).vetting ? left : right));
}

/**
 * It is `a` itself when `b` adds nothing. A fact that only one path has lives on in the values of that path, and in
 * the outcomes of a flag or an error code that tells the paths apart.
 */
export function joinStates(a: State, b: State, space: Space, how: "either" | "loop" = "either"): State {
  if (a === UNREACHED || b === UNREACHED || a === b) return a === UNREACHED ? b : a;

  function merge(left: Value, right: Value): Value {
    if (left === right) return left;
    const [x, y] = [withFacts(left, a.facts), withFacts(right, b.facts)];
    const own = join(withoutParts(x), withoutParts(y), space);
    const parts = x.parts || y.parts ? joinParts(x, y, space, merge) : undefined;
    const [ofLeft, ofRight] = [outcomesOf(left), outcomesOf(right)];
    const tellsApart =
      how === "either" && own.constant === undefined && (ofLeft !== ANY_OUTCOME || ofRight !== ANY_OUTCOME);
    const under = (facts: Facts | null | undefined, state: State): Facts | null =>
      facts === null ? null : addFacts(state.facts, facts);
    const outcomes = tellsApart
      ? mapOutcomes(ofLeft, (facts, sign) => commonFacts(under(facts, a), under(ofRight[sign], b)))
      : own.outcomes;
    const isSame = own.flows === x.flows && own.targets === x.targets && own.constant === x.constant;
    if (isSame && parts === x.parts && outcomes === x.outcomes) return how === "loop" ? left : x;
    return { flows: own.flows, targets: own.targets, constant: own.constant, outcomes, parts };
  }

  const memory = combine(a.memory, b.memory, "merge", (left, right, id) => {
    const initial = left && right ? undefined : initialValue(space.paths.all[id] as AccessPath);
    const [x, y] = [left ?? initial, right ?? initial];
    return x && y ? merge(x, y) : (x ?? y);
  });
  const facts = commonFacts(a.facts, b.facts) as Facts;
  return memory === a.memory && facts === a.facts ? a : { memory, facts };
}

function withoutParts(value: Value): Value {
  return value.parts ? madeOf(value.flows, value.targets) : value;
}

/** By halves, so that the many ends of a `switch` do not each pay for all that the others wrote. */
export function joinAllStates(states: readonly State[], space: Space): State {
  if (states.length < 2) return states[0] ?? UNREACHED;
  const half = states.length >> 1;
  return joinStates(joinAllStates(states.slice(0, half), space), joinAllStates(states.slice(half), space), space);
}
