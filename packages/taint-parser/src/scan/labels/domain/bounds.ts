// What checks show of a number, and what is left of that where paths meet.

import { followedBy } from "../../trail.js";
import { isOpen } from "./access-path.js";
import {
  type Bound,
  draftOf,
  type Fact,
  type Flow,
  type Limit,
  NO_BOUND,
  NONE,
  TRUSTED,
  type Value,
  withField,
} from "./value.js";

/** A bound keeps this many limits, each of this many flows, and limits of those to this depth. */
const MOST_LIMITS = 3;
const MOST_LIMIT_FLOWS = 4;
const DEEPEST_LIMIT = 2;

export const TRUSTED_BOUND: Bound = { ...NO_BOUND, max: TRUSTED, isChecked: true };
export const VETTED: Bound = { ...NO_BOUND, isVetted: true };

export function isCapped({ max, isChecked }: Bound): boolean {
  return isChecked && max < Infinity;
}

export function saysAnything(bound: Bound): boolean {
  return bound.max < Infinity || bound.hasFloor || bound.hasMinimum || bound.isVetted || bound.limits.length > 0;
}

/** The bound of a number that is at most `value` or, when `isStrict`, below it. */
export function boundBy(value: Value, isStrict: boolean): Bound {
  const less = Number(isStrict);
  if (value.constant !== undefined) return { ...TRUSTED_BOUND, max: value.constant - less };
  // A number that the program stored is trusted as a bound, since what it stored with it is not known.
  const risky = value.flows.filter(({ place }) => place.taint === "untrusted" || place.kind === "input");
  const open = risky.filter((flow) => !isCapped(flow));
  if (open.length === 0)
    return risky.length === 1 ? { ...TRUSTED_BOUND, max: (risky[0] as Flow).max - less } : TRUSTED_BOUND;
  if (open.length > MOST_LIMIT_FLOWS) return NO_BOUND;
  return { ...NO_BOUND, limits: [{ flows: open.map((flow) => pruned(flow, DEEPEST_LIMIT - 1)), isStrict }] };
}

function pruned(flow: Flow, depth: number): Flow {
  if (flow.limits.length === 0) return flow;
  const prune = (limit: Limit): Limit => ({ ...limit, flows: limit.flows.map((each) => pruned(each, depth - 1)) });
  return { ...flow, limits: depth > 0 ? flow.limits.map(prune) : NONE };
}

/** `old` with another bound, or `old` itself when that is the same. */
function rebound<T extends Bound>(old: T, bound: Bound): T {
  const { max, isChecked, hasFloor, hasMinimum, limits, isVetted } = bound;
  const hasSameFlags =
    isChecked === old.isChecked &&
    hasFloor === old.hasFloor &&
    hasMinimum === old.hasMinimum &&
    isVetted === old.isVetted;
  if (hasSameFlags && max === old.max && limits === old.limits) return old;
  if (!("place" in old))
    return {
      max,
      isChecked,
      hasFloor,
      hasMinimum,
      limits,
      isVetted,
      checks: (old as Partial<Fact>).checks,
    } as Bound as T;
  const flow = draftOf(old as Bound as Flow);
  flow.max = max;
  flow.isChecked = isChecked;
  flow.hasFloor = hasFloor;
  flow.hasMinimum = hasMinimum;
  flow.limits = limits;
  flow.isVetted = isVetted;
  return flow as Bound as T;
}

/** Both hold. It is `a` itself when `b` adds nothing. */
export function tighten<T extends Bound>(a: T, b: Bound): T {
  const mayAdd = b.limits.length > 0 && a.limits.length < MOST_LIMITS;
  const added = mayAdd ? b.limits.filter((limit) => !a.limits.some((each) => sameLimit(each, limit))) : NONE;
  return rebound(a, {
    max: Math.min(a.max, b.max),
    isChecked: a.isChecked || b.isChecked,
    hasFloor: a.hasFloor || b.hasFloor,
    hasMinimum: a.hasMinimum || b.hasMinimum,
    limits: added.length > 0 ? [...a.limits, ...added].slice(0, MOST_LIMITS) : a.limits,
    isVetted: a.isVetted || b.isVetted,
  });
}

/** One of the two holds. It is `a` itself when that covers `b`. At the head of a loop, a `max` that grows is given up. */
export function loosen<T extends Bound>(a: T, b: Bound, widens: boolean): T {
  const isChecked = a.isChecked && b.isChecked;
  const givenUp = isChecked && b.max < Infinity ? TRUSTED : Infinity;
  return rebound(a, {
    max: widens && b.max > a.max ? givenUp : Math.max(a.max, b.max),
    isChecked,
    hasFloor: a.hasFloor && b.hasFloor,
    hasMinimum: a.hasMinimum && b.hasMinimum,
    limits: commonLimits(a, b),
    isVetted: a.isVetted && b.isVetted,
  });
}

function commonLimits(a: Bound, b: Bound): readonly Limit[] {
  if (a.limits === b.limits || isCapped(b)) return a.limits;
  if (isCapped(a)) return b.limits;
  const common = a.limits.filter((limit) => b.limits.some((each) => sameLimit(each, limit)));
  if (common.length === a.limits.length) return a.limits;
  const [left, right] = [a.limits[0], b.limits[0]];
  if (common.length > 0 || !left || !right) return common;
  // At most one or at most the other is at most the larger.
  const others = right.flows.filter(({ place }) => !left.flows.some((flow) => flow.place === place));
  if (others.length === 0 && a.limits.length === 1) return a.limits;
  const flows = [...left.flows, ...others];
  return flows.length > MOST_LIMIT_FLOWS ? NONE : [{ flows, isStrict: false }];
}

function sameLimit(a: Limit, b: Limit): boolean {
  return a === b || (a.flows.length === b.flows.length && a.flows.every(({ place }, i) => place === b.flows[i]?.place));
}

/** The flow with what is known of its data. Of a value that was computed from that, the exact bound is not known. */
export function withFact(flow: Flow, fact: Fact | undefined): Flow {
  if (!fact) return flow;
  const bound = flow.change === "same" || fact.max === Infinity ? fact : { ...fact, max: TRUSTED };
  const tightened = tighten(flow, flow.change !== "same" && isCapped(flow) ? { ...bound, max: flow.max } : bound);
  return tightened === flow ? flow : withField(tightened, "trail", followedBy(flow.trail, fact.checks));
}

/** The data that an allocation of this size is large enough for. It is not for that of which it is only the smaller. */
export function lengthsIn(size: readonly Flow[]): Flow["place"][] {
  return size.filter((flow) => flow.isTied || (flow.limits.length === 0 && !isCapped(flow))).map(({ place }) => place);
}

/** Whether a check of it can matter. */
export function mayBeUntrusted({ place }: Flow): boolean {
  return place.taint === "untrusted" || isOpen(place);
}

/** A text that is the same for flows that are judged alike. */
export function keyOf(flow: Flow): string {
  const { place, max, change, lengthOf, limits } = flow;
  const flags = [
    flow.isChecked,
    flow.hasMinimum,
    flow.isLowered,
    flow.hasFloor,
    flow.isVetted,
    flow.mayWrap,
    flow.isNumeric,
    flow.hidesSecret,
    flow.isGuess,
  ];
  const bits = flags.reduce((sum, flag) => 2 * sum + Number(flag), 0);
  const limited = limits.map(({ flows }) => flows.map(keyOf).join("+")).join("|");
  return `${place.shape},${max},${change},${bits},${lengthOf?.shape}(${limited})`;
}
