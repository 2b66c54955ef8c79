// Values where paths meet, and the parts of a value.
import { type AccessPath, type AccessPaths, holdsLink } from "./access-path.js";
import { ANY_ELEMENT, isCopy, isElement, isField, isInUnion, type PathStep, POINTEE, spell } from "./path-step.js";
import {
  CLEAN,
  computed,
  type Flow,
  flowOf,
  madeOf,
  NONE,
  type Target,
  untied,
  type Value,
  withField,
} from "./value.js";

/** A value keeps this many flows and targets: the tainted first, and then those with the shortest paths. */
const MOST_FLOWS = 8;
const MOST_TARGETS = 6;
const MOST_PARTS = 32;

const isMadeUp = ({ step }: AccessPath): boolean => isCopy(step) && step.isMadeUp;

/** What joining needs of the function under analysis. */
export interface Space {
  readonly paths: AccessPaths;
  /** Notes that something was left out to keep the work in bounds. */
  simplify(): void;
}

function joinFlow(a: Flow, b: Flow): Flow {
  const covers =
    a.vetting <= b.vetting &&
    (a.isComputed || !b.isComputed) &&
    (!a.isTied || b.isTied) &&
    (!a.isNumeric || b.isNumeric) &&
    (!a.hidesSecret || b.hidesSecret) &&
    (!a.isGuess || b.isGuess);
  if (covers) return a;
  return {
    // The path to show is the one that lacks the check.
    ...(b.vetting < a.vetting ? b : a),
    isComputed: a.isComputed || b.isComputed,
    isTied: a.isTied && b.isTied,
    isNumeric: a.isNumeric && b.isNumeric,
    hidesSecret: a.hidesSecret && b.hidesSecret,
    isGuess: a.isGuess && b.isGuess,
  };
}

const rankOf = ({ path, vetting, isNumeric }: Flow): number =>
  path.taint ? Number(vetting > 0 || isNumeric) : 1 + path.length;

/**
 * `either`: the value is one of the two. `both`: it is made from both, as a sum is. It is `a` itself when `b` adds nothing.
 */
export function joinFlows(
  a: readonly Flow[],
  b: readonly Flow[],
  how: "either" | "both",
  space: Space,
): readonly Flow[] {
  if (a === b || (how === "both" && b.length === 0)) return a;
  if (how === "both" && a.length === 0) return b;
  // After `n = 0; if (ok) n = read();` a check of `n` is one of what was read.
  const staysTied = how === "both" || a.length * b.length === 0;
  const alone = (flow: Flow): Flow => (staysTied ? flow : untied(flow));
  let flows = a.map((flow) => {
    const other = b.find(({ path }) => path === flow.path);
    return other ? joinFlow(flow, other) : alone(flow);
  });
  for (const flow of b) if (!a.some(({ path }) => path === flow.path)) flows.push(alone(flow));
  if (flows.length > MOST_FLOWS) flows = fewer(flows, space);
  return flows.length === a.length && flows.every((flow, index) => flow === a[index]) ? a : flows;
}

/** All of them, with one flow for each access path. */
export function mergeFlows(flows: readonly Flow[], space: Space): readonly Flow[] {
  if (flows.length < 2) return flows;
  const merged = onePerPath(flows);
  return merged.length > MOST_FLOWS ? fewer(merged, space) : merged.length === flows.length ? flows : merged;
}

function onePerPath(flows: readonly Flow[]): Flow[] {
  const merged: Flow[] = [];
  for (const flow of flows) {
    const at = merged.findIndex(({ path }) => path === flow.path);
    if (at < 0) merged.push(flow);
    else merged[at] = joinFlow(merged[at] as Flow, flow);
  }
  return merged;
}

/** First the copies of one piece of data become one, and then the least telling flows go. */
function fewer(flows: readonly Flow[], space: Space): Flow[] {
  const merged = onePerPath(
    flows.map((flow) => {
      const path = space.paths.anyCopy(flow.path);
      return withField(flow, "path", path);
    }),
  );
  if (merged.length <= MOST_FLOWS) return merged;
  const ranked = merged.toSorted((x, y) => rankOf(x) - rankOf(y));
  const kept = new Set(ranked.slice(0, MOST_FLOWS));
  // Tainted data adds nothing to other data of that taint which is not checked.
  const isCovered = ({ path: { taint } }: Flow): boolean =>
    taint !== undefined && [...kept].some((flow) => flow.path.taint === taint && rankOf(flow) === 0);
  if (!ranked.slice(MOST_FLOWS).every(isCovered)) space.simplify();
  return merged.filter((flow) => kept.has(flow));
}

export function joinTargets(a: readonly Target[], b: readonly Target[], space: Space): readonly Target[] {
  let targets = a;
  for (const target of a === b ? NONE : b) {
    const at = targets.findIndex(({ path }) => path === target.path);
    const known = targets[at];
    if (!known && targets.length === MOST_TARGETS) space.simplify();
    else if (!known) targets = [...targets, target];
    else {
      const index = known.index === target.index ? known.index : "any";
      const room =
        known.room === undefined || target.room === undefined ? undefined : Math.max(known.room, target.room);
      if (index !== known.index || room !== known.room) targets = targets.with(at, { ...known, index, room });
    }
  }
  return targets;
}

/** The value is one of the two. It is `a` itself when `b` adds nothing. What their outcomes said is lost. */
export function join(a: Value, b: Value, space: Space): Value {
  if (a === b) return a;
  const flows = joinFlows(a.flows, b.flows, "either", space);
  // Arithmetic leaves a flow pointing nowhere, so targets are written out before the flows of a pointer differ.
  const targets = joinTargets(a.targets, b.targets, space);
  const constant = a.constant === b.constant ? a.constant : undefined;
  const outcomes = a.outcomes === b.outcomes ? a.outcomes : undefined;
  const parts = a.parts || b.parts ? joinParts(a, b, space, (x, y) => join(x, y, space)) : undefined;
  const isSame = flows === a.flows && targets === a.targets && parts === a.parts;
  return isSame && constant === a.constant && outcomes === a.outcomes
    ? a
    : { flows, targets, constant, outcomes, parts };
}

/** `a.parts` itself when nothing changes. */
export function joinParts(a: Value, b: Value, space: Space, merge: (a: Value, b: Value) => Value): Value["parts"] {
  let parts: Map<PathStep, Value> | undefined;
  const update = (step: PathStep, old: Value | undefined): void => {
    const merged = merge(ownPart(a, step, space), ownPart(b, step, space));
    if (merged === old) return;
    parts ??= new Map(a.parts);
    parts.set(step, merged);
  };
  for (const [step, old] of a.parts ?? NONE) if (old !== b.parts?.get(step)) update(step, old);
  for (const step of b.parts?.keys() ?? NONE) if (!a.parts?.has(step)) update(step, undefined);
  return parts ?? a.parts;
}

export function joinAll(values: readonly Value[], space: Space): Value {
  return values.length === 0 ? CLEAN : values.reduce((a, b) => join(a, b, space));
}

/** A part of the data that a flow stands for. It is not checked. */
export function deriveFlow(flow: Flow, step: PathStep, { paths }: Space): Flow {
  // What was computed from data has none of its fields. A part of it is another number made from the same data.
  const isComputed = (flow.isComputed || isMadeUp(flow.path)) && (isField(step) || isElement(step));
  const path = paths.child(flow.path, isComputed ? paths.steps.copy(spell(step), true) : step);
  const { isTied, isNumeric, hidesSecret, isGuess } = flow;
  const trail = flow.path.taint || !path.taint ? flow.trail : path.source;
  return { ...flowOf(path), isTied, isNumeric, hidesSecret, isGuess, trail };
}

function derive(value: Value, step: PathStep, space: Space): Value {
  // A `void *` may point to a number at one time, and to a struct at another.
  const flows = isField(step) && !isInUnion(step) ? value.flows.filter(({ isNumeric }) => !isNumeric) : value.flows;
  return madeOf(flows.map((flow) => deriveFlow(flow, step, space)));
}

/** The same data under an identity of its own, which `tag` names. */
export function copyOf(value: Value, tag: string | number, space: Space, isMadeUp = false): Value {
  const flows = value.flows.map((flow) => ({
    ...flow,
    path: space.paths.child(flow.path, space.paths.steps.copy(`${tag}`, isMadeUp)),
    isTied: true,
  }));
  const copy = (step: PathStep, part: Value): [PathStep, Value] => [
    step,
    copyOf(part, `${tag}${spell(step)}`, space, isMadeUp),
  ];
  const parts = value.parts && new Map([...value.parts].map(([step, part]) => copy(step, part)));
  return flows.length === 0 && !parts ? value : { ...value, flows: mergeFlows(flows, space), parts };
}

/** All that is in a value and its parts, as one. */
export function flatten(value: Value, space: Space): Value {
  if (!value.parts) return value;
  const inner = [...value.parts.values()].map((each) => flatten(each, space));
  const targets = inner.reduce((all, each) => joinTargets(all, each.targets, space), value.targets);
  return madeOf(mergeFlows([...value.flows, ...asBytes(inner.flatMap(({ flows }) => flows))], space), targets);
}

/** As some bytes of a larger object, in which pointers and fields are no longer told apart. */
export function asBytes(flows: readonly Flow[]): Flow[] {
  return flows.filter(({ path }) => path.taint || !holdsLink(path)).map(computed);
}

/** With no parts below `depth`, and none of its elements' elements, which are mostly bytes that were copied about. */
function trimmed(value: Value, depth: number, space: Space, isInArray = false): Value {
  if (!value.parts) return value;
  if (depth <= 0 || (isInArray && [...value.parts.keys()].some(isElement))) return flatten(value, space);
  let parts: Map<PathStep, Value> | undefined;
  for (const [step, old] of value.parts) {
    const inner = trimmed(old, depth - 1, space, isElement(step));
    if (inner === old) continue;
    parts ??= new Map(value.parts);
    parts.set(step, inner);
  }
  return parts ? { ...value, parts } : value;
}

const countParts = ({ parts }: Value): number =>
  [...(parts?.values() ?? [])].reduce((sum, each) => sum + 1 + countParts(each), 0);

/** Cut until it has few parts. Bytes that are copied about through a cast would otherwise have every field at every index. */
export function compact(value: Value, depth: number, space: Space, isInArray = false): Value {
  const cut = trimmed(value, depth, space, isInArray);
  if (depth <= 0 || countParts(cut) <= MOST_PARTS) return cut;
  space.simplify();
  return compact(cut, depth - 1, space, isInArray);
}

/**
 * An element that is a struct, of which a field is wanted. Bytes that were put somewhere in the array, as when a
 * message is appended to its header, are not taken to be in a struct that has data of its own.
 */
export function structAt(array: Value, step: PathStep, space: Space): Value {
  const anywhere = array.parts?.get(ANY_ELEMENT);
  const hasOwn = array.flows.length > 0 || array.parts?.has(step);
  if (!anywhere?.flows.length || !hasOwn || step === ANY_ELEMENT) return part(array, step, space);
  return part({ ...array, parts: new Map(array.parts).set(ANY_ELEMENT, { ...anywhere, flows: NONE }) }, step, space);
}

/** A part without what was written to elements that are not known, which is kept beside it. */
export function ownPart(value: Value, step: PathStep, space: Space): Value {
  const written = value.parts?.get(step);
  if (written || step === ANY_ELEMENT) return written ?? CLEAN;
  return isInUnion(step) ? part(value, step, space) : derive(value, step, space);
}

/** A field or an element. What was written to an element that is not known may be in any of them, and so it is in a union. */
export function part(value: Value, step: PathStep, space: Space): Value {
  const { parts } = value;
  if (!parts) return derive(value, step, space);
  if (step === ANY_ELEMENT) {
    const written = [...parts].map(([each, inner]) => (isElement(each) ? inner : flatten(inner, space)));
    return joinAll([derive(value, step, space), ...written], space);
  }
  const own = parts.get(step) ?? derive(value, step, space);
  const anywhere = isInUnion(step) && !parts.has(step) ? { ...CLEAN, parts } : parts.get(ANY_ELEMENT);
  if (!anywhere) return own;
  const other = isField(step) ? derive(flatten(anywhere, space), step, space) : copyOf(anywhere, spell(step), space);
  const joined = join(own, other, space);
  return { ...joined, flows: joinFlows(own.flows, other.flows, "both", space) };
}

/** With those that its flows point to: a pointer that came from the caller points to what the caller's did. */
export function targetsOf(pointer: Value, space: Space): readonly Target[] {
  const implied = pointer.flows
    .filter(
      ({ isComputed, path, isNumeric }) =>
        !isComputed && !isNumeric && !isMadeUp(path) && (!path.taint || path.taint === "untrusted"),
    )
    .map(({ path }): Target => ({ path: space.paths.child(path, POINTEE), index: 0 }));
  return joinTargets(pointer.targets, implied, space);
}
