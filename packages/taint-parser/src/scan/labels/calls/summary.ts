// What a function does for any caller, in terms of the access paths that it was given.

import { entriesOf, get, set } from "../../int-map.js";
import { points } from "../../parse/types.js";
import { type AccessPath, type AccessPaths, isOpen } from "../domain/access-path.js";
import { flatten, targetsOf } from "../domain/join.js";
import type { Obligation } from "../domain/obligation.js";
import { ANY_ELEMENT, isCopy, spell } from "../domain/path-step.js";
import { mapOutcomes, UNREACHED } from "../domain/state.js";
import {
  CLEAN,
  type Facts,
  type Flow,
  keyOf,
  madeOf,
  mapAllFlows,
  type Target,
  type Value,
  type Write,
  withFact,
} from "../domain/value.js";
import { load } from "../solver/memory.js";
import type { Run } from "../solver/run.js";

/** A summary holds this many allocations and facts. */
const MOST_ALLOCATIONS = 4;
const MOST_FACTS = 16;

export interface Effects {
  readonly returns: boolean;
  readonly result: Value;
  /** To the caller's memory, and to allocations that the caller can reach. */
  readonly writes: readonly Write[];
  /** What holds whenever it returns. */
  readonly facts: Facts;
}

export interface Summary extends Effects {
  readonly paths: AccessPaths;
  readonly obligations: readonly Obligation[];
}

export const NEVER_RETURNS: Effects = { returns: false, result: CLEAN, writes: [], facts: undefined };

/** Reads the state at a function's exit. `others` are the writes outside the function that the effects leave out.
 * Those are known only by their field or global. */
export function effectsOf(run: Run, mostWrites: number): { effects: Effects; others: Write[] } {
  if (run.state === UNREACHED) return { effects: NEVER_RETURNS, others: [] };
  const { facts } = run.state;
  const objects = entriesOf(run.state.memory)
    .sort((a, b) => a.key - b.key)
    .map(
      ({ key, value }): Write => ({
        path: run.paths.all[key] as AccessPath,
        value: mapAllFlows(value, (flow) => withFact(flow, get(facts, flow.path.id))),
      }),
    )
    .filter(({ path }) => path.kind !== "local" && (path.parent || path.variable?.storage !== "parameter"));
  const changes = objects.filter(({ path }) => path.kind !== "heap").flatMap((object) => changesIn(run, object));
  const ranked = changes
    .filter((write) => write.path.kind === "input" && (write.path.pointers < 2 || bringsData(write)))
    .sort((a, b) => rankOf(a) - rankOf(b));
  const kept = ranked.slice(0, mostWrites);
  if (ranked.slice(mostWrites).some(bringsData)) run.simplify();

  const result = resultOf(run);
  const heap = new Map(objects.filter(({ path }) => path.kind === "heap").map((object) => [object.path, object]));
  const reached = new Set<Write>();
  const reach = (value: Value): void => {
    for (const { path } of flatten(value, run).targets) {
      const object = heap.get(path.object);
      if (object && reached.size < MOST_ALLOCATIONS) reached.add(object);
    }
  };
  for (const value of [result, ...kept.map((write) => write.value)]) reach(value);
  for (const { value } of reached) reach(value);

  const always = worthKeeping(run, facts, undefined);
  const outcomes = result.outcomes && mapOutcomes(result.outcomes, (each) => each && worthKeeping(run, each, always));
  const writes = [...reached, ...kept].map(({ path, value }) => ({ path, value: forCallers(value) }));
  const others = [
    ...changes.filter(({ path }) => path.kind === "stored"),
    ...ranked.slice(mostWrites),
    ...[...heap.values()].filter((object) => !reached.has(object)),
  ];
  return {
    effects: { returns: true, result: { ...forCallers(result), outcomes }, writes, facts: always },
    others,
  };
}

/** An allocator gives new memory, though it takes that from a pool which has held all kinds of data. */
function resultOf(run: Run): Value {
  const { body, paths, rules } = run;
  const result = load(run, paths.variable(body.result));
  const isPooled = ({ path }: Flow | Target): boolean => path.kind === "stored" || path.variable?.storage === "global";
  if (
    !points(body.result.type) ||
    !rules.isAllocator(body.name) ||
    ![...result.flows, ...result.targets].some(isPooled)
  )
    return result;
  const fresh: Target = { path: paths.root("allocation", { kind: "heap" }), index: 0 };
  return madeOf([], [fresh, ...targetsOf(result, run).filter((target) => !isPooled(target))]);
}

function forCallers(value: Value): Value {
  const parts = value.parts && new Map([...value.parts].map(([step, part]) => [step, forCallers(part)]));
  return { flows: value.flows, targets: value.targets, constant: value.constant, outcomes: undefined, parts };
}

/** The smallest parts of an object that differ from what it held. */
function changesIn(run: Run, { path, value }: Write): Write[] {
  const [only, ...others] = value.flows;
  const isAsItWas = only?.path === path && !only.isComputed && others.length + value.targets.length === 0;
  // An out-parameter that may have been given a clean value no longer holds the caller's constant.
  if (!isAsItWas || (!only.isTied && !value.parts && path.pointers < 2)) return [{ path, value }];
  return [...(value.parts ?? [])].flatMap(([step, part]) => {
    const inner = { path: run.paths.child(path, step), value: part };
    return step === ANY_ELEMENT ? [inner] : changesIn(run, inner);
  });
}

function bringsData({ path, value }: Write): boolean {
  const isNew = (flow: Flow): boolean => flow.path !== path && (flow.path.taint !== undefined || isOpen(flow.path));
  return (
    value.flows.some(isNew) ||
    value.targets.length > 0 ||
    [...(value.parts?.values() ?? [])].some((part) => bringsData({ path, value: part }))
  );
}

/** Lower is kept first: out-parameters, then what brings data, each by the length of its path. */
function rankOf(write: Write): number {
  const { length } = write.path;
  const OUT_PARAMETER_STEPS = 3;
  return length <= OUT_PARAMETER_STEPS && write.path.pointers > 0 ? 0 : bringsData(write) ? length : 100 + length;
}

function worthKeeping(run: Run, facts: Facts, known: Facts): Facts {
  const stepsOf = (id: number): number => {
    const path = run.paths.all[id] as AccessPath;
    return path.taint || isCopy(path.step) ? 2 : path.length;
  };
  return entriesOf(facts)
    .filter(({ key, value }) => value.vetting > 0 && value !== get(known, key) && run.paths.all[key]?.kind !== "stored")
    .sort((a, b) => stepsOf(a.key) - stepsOf(b.key) || b.key - a.key)
    .slice(0, MOST_FACTS)
    .reduce((kept: Facts, { key, value }) => set(kept, key, value), undefined);
}

/** Texts for all that a summary says. A recursion has settled when a round brings no new one. */
export function statementsOf({ returns, result, writes, obligations }: Summary): string[] {
  const within = (at: string, { flows, targets, parts }: Value): string[] => [
    ...flows.map((flow) => `${at}=${flow.path.shape} ${flow.vetting}`),
    ...targets.map(({ path }) => `${at}>${path.shape}`),
    ...[...(parts ?? [])].flatMap(([step, part]) => within(`${at} ${spell(step)}`, part)),
  ];
  return [
    `${returns} ${result.constant} ${result.outcomes?.map((facts) => facts === null)}`,
    ...within("", result),
    ...writes.flatMap(({ path, value }) => within(`${path.shape}`, value)),
    ...obligations.map(({ kind, flow, buffer }) => `${kind} ${flow && keyOf(flow)} ${buffer?.path.shape}`),
  ];
}
