// Reading and writing through access paths and pointers.

import { set } from "../../int-map.js";
import { type AccessPath, isAnyField, isShared, isText, stepsInObject } from "../domain/access-path.js";
import {
  asBytes,
  compact,
  copyOf,
  deriveFlow,
  flatten,
  join,
  joinAll,
  joinFlows,
  mergeFlows,
  ownPart,
  part,
  structAt,
  targetsOf,
} from "../domain/join.js";
import {
  ANY_ELEMENT,
  FIRST_ELEMENT,
  isCopy,
  isElement,
  isField,
  isInUnion,
  type PathStep,
  TEXT,
} from "../domain/path-step.js";
import { objectIn, withFacts } from "../domain/state.js";
import {
  type Flow,
  isConfidential,
  madeOf,
  type Target,
  type Value,
  withOtherFlows,
  withOtherParts,
} from "../domain/value.js";
import type { Run } from "./run.js";

/** Elements up to this index are told apart. */
const LAST_KNOWN_ELEMENT = 15;
/** A variable this small is not taken for an array. */
const LARGEST_SCALAR_BYTES = 8;
/** Parts of an object are told apart to this depth. Without a limit, a buffer that is copied into itself has no end. */
const DEEPEST_PART = 4;

function stepInto(run: Run, value: Value, step: PathStep, next: PathStep | undefined): Value {
  if (isCopy(step)) return copyOf(value, step.tag, run, step.isMadeUp);
  return isElement(step) && isField(next) ? structAt(value, step, run) : part(value, step, run);
}

export function load(run: Run, path: AccessPath): Value {
  const object = objectIn(run.state, path.object);
  const value = stepsInObject(path).reduce(
    (inner, step, at, steps) => stepInto(run, inner, step, steps[at + 1]),
    object,
  );
  return withFacts(value, run.state.facts);
}

/** With `replaces`, what was there is gone. Shared memory keeps nothing, since the other side can write to it. */
export function store(run: Run, path: AccessPath, value: Value, replaces: boolean): void {
  if (isShared(path)) return;
  if (run.paths.isCoarse && path.kind === "stored") {
    run.stored.push({ path, value });
    return;
  }
  const steps = stepsInObject(path).filter((step) => !isCopy(step));
  const isExact = replaces && !path.isVague && !isAnyField(path.root) && !steps.includes(ANY_ELEMENT);
  function written(old: Value, depth: number): Value {
    const step = steps[depth];
    if (step === undefined)
      return compact(
        isExact ? value : join(withFacts(old, run.state.facts), value, run),
        DEEPEST_PART - depth,
        run,
        isElement(steps.at(-1)),
      );
    const inner = ownPart(old, step, run);
    // What replaces one member of a union replaces the others.
    const others = isExact && isInUnion(step) && depth === steps.length - 1 ? undefined : old.parts;
    return withOtherParts(madeOf(old.flows, old.targets), new Map(others).set(step, written(inner, depth + 1)));
  }
  run.update({ memory: set(run.state.memory, path.object.id, written(objectIn(run.state, path.object), 0)) });
}

export function storeAll(run: Run, paths: readonly AccessPath[], value: Value): void {
  for (const path of paths) store(run, path, value, paths.length === 1);
}

/** The access path at an offset from a target. `tag` gives an element that is not known an identity. */
export function elementAt(
  run: Run,
  { path, index, room = Infinity }: Target,
  offset: number | undefined,
  tag: string | number,
): AccessPath {
  if (index === "whole" && (offset === 0 || room <= LARGEST_SCALAR_BYTES)) return path;
  const at = typeof index === "number" && offset !== undefined ? index + offset : -1;
  if (at >= 0 && at <= LAST_KNOWN_ELEMENT) return run.paths.child(path, run.paths.steps.element(at));
  return run.paths.child(run.paths.child(path, ANY_ELEMENT), run.paths.steps.copy(`${tag}`));
}

/** The flows that say of a pointer that it points to a secret. */
export function labelsOf(pointer: Value): Flow[] {
  return pointer.flows.filter(isConfidential);
}

export function withFlows(run: Run, value: Value, flows: readonly Flow[]): Value {
  return flows.length === 0 ? value : withOtherFlows(value, joinFlows(value.flows, flows, "both", run));
}

function contentAt(run: Run, target: Target, tag: string | number): Value {
  const whole = load(run, target.path);
  if (target.index === 0) return whole;
  const parts = new Map([[FIRST_ELEMENT, load(run, elementAt(run, target, 0, tag))]]);
  const { flows } = flatten(whole, run);
  return { ...madeOf(target.index === "whole" ? asBytes(flows) : flows), parts };
}

/** The memory that a pointer points to, as an array that starts there. */
export function contentOf(run: Run, pointer: Value, tag: string | number): Value {
  const contents = targetsOf(pointer, run).map((target) => contentAt(run, target, tag));
  return withFlows(run, joinAll(contents, run), labelsOf(pointer));
}

/** All the data that a pointer points to. */
export function dataOf(run: Run, pointer: Value): readonly Flow[] {
  const flows = targetsOf(pointer, run).flatMap(({ path }) => flatten(load(run, path), run).flows);
  return mergeFlows([...flows, ...labelsOf(pointer)], run);
}

/** Writes an array to where a pointer points. With `replaces`, it covers all that was there. */
export function storeContent(run: Run, targets: readonly Target[], content: Value, replaces: boolean): void {
  const isOnly = replaces && targets.length === 1;
  for (const { path, index } of targets) {
    if (index === "whole") {
      const rest = [...(content.parts ?? [])].filter(([step]) => isElement(step) && step !== FIRST_ELEMENT);
      const others = rest.flatMap(([, each]) => flatten(each, run).flows);
      store(run, path, withFlows(run, part(content, FIRST_ELEMENT, run), others), isOnly);
    } else if (index === 0) store(run, path, content, isOnly);
    else store(run, run.paths.child(path, ANY_ELEMENT), flatten(content, run), false);
  }
}

/** The string in some data. The digits of a number are left out: they are few, and inject nothing. */
export function textIn(run: Run, flows: readonly Flow[]): readonly Flow[] {
  const texts = flows
    .filter(({ isNumeric }) => !isNumeric)
    .map((flow) => (isText(flow.path) ? flow : { ...deriveFlow(flow, TEXT, run), vetting: flow.vetting }));
  return withFacts(madeOf(mergeFlows(texts, run)), run.state.facts).flows;
}

/** The string that a pointer points to. */
export function textOf(run: Run, pointer: Value): readonly Flow[] {
  const flows = targetsOf(pointer, run).flatMap(({ path, index }) => {
    const whole = madeOf(textIn(run, flatten(load(run, path), run).flows));
    // A check of the end of a string is none of all of it.
    const text = index === 0 || index === "whole" ? whole : withFacts(copyOf(whole, "rest", run), run.state.facts);
    return text.flows;
  });
  return mergeFlows([...flows, ...labelsOf(pointer)], run);
}
