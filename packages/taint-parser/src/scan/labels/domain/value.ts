// What the analysis knows of a value at one point of a function.
import type { IntMap } from "../../int-map.js";
import { followedBy, type Trail } from "../../trail.js";
import { type AccessPath, isOpen } from "./access-path.js";
import type { PathStep } from "./path-step.js";

/** How far a text was checked. `SEARCHED`: for what is dangerous. `FIXED`: it equals a text of the program's own. */
export const UNCHECKED = 0;
export const SEARCHED = 1;
export const FIXED = 2;

/** What every path so far has shown of one piece of data. That there is one says that the data was compared. */
export interface Fact {
  readonly vetting: number;
  readonly checks: Trail;
}

/** By the id of an access path. */
export type Facts = IntMap<Fact>;

/** One piece of data that a value is made from. */
export interface Flow {
  readonly path: AccessPath;
  /** The value is not the data itself, and only made from it. */
  readonly isComputed: boolean;
  /** A check of the value is one of the data. It is not when the value may also come from elsewhere. */
  readonly isTied: boolean;
  readonly vetting: number;
  /** It is a number, or the digits of one, and so injects nothing. */
  readonly isNumeric: boolean;
  /** It tells nothing secret of the data, as a length does not. */
  readonly hidesSecret: boolean;
  /** It came through a function that is not known. */
  readonly isGuess: boolean;
  /** The object that it was last loaded from. */
  readonly readFrom: AccessPath | undefined;
  readonly trail: Trail;
}

/** Where a pointer may point. */
export interface Target {
  readonly path: AccessPath;
  /** An element of the array at `path`, or `whole` for the access path itself, as after `&x`. */
  readonly index: number | "any" | "whole";
  /** The bytes from there to the end. */
  readonly room?: number;
}

/** The facts that hold if the value is negative, zero or positive. With `null`, it cannot be. */
export type Outcomes = readonly [Facts | null, Facts | null, Facts | null];

export interface Value {
  /** For a pointer: the pointer that it came from, and its offset. For a struct or an array: all that `parts` lacks. */
  readonly flows: readonly Flow[];
  readonly targets: readonly Target[];
  readonly constant?: number;
  readonly outcomes?: Outcomes;
  /** The fields and elements that were written. */
  readonly parts?: ReadonlyMap<PathStep, Value>;
}

export interface Write {
  readonly path: AccessPath;
  readonly value: Value;
}

export const NONE: readonly never[] = [];
// Values are made with all of their keys, in one order, which keeps the code that reads them fast.
export const CLEAN: Value = { flows: NONE, targets: NONE, constant: undefined, outcomes: undefined, parts: undefined };

export function constantValue(constant: number | undefined): Value {
  return constant === undefined
    ? CLEAN
    : { flows: NONE, targets: NONE, constant, outcomes: undefined, parts: undefined };
}

export function madeOf(flows: readonly Flow[], targets: readonly Target[] = NONE): Value {
  return flows.length + targets.length === 0
    ? CLEAN
    : { flows, targets, constant: undefined, outcomes: undefined, parts: undefined };
}

export function flowOf(path: AccessPath): Flow {
  return {
    path,
    isComputed: false,
    isTied: true,
    vetting: UNCHECKED,
    isNumeric: false,
    hidesSecret: false,
    isGuess: false,
    readFrom: undefined,
    trail: path.source,
  };
}

export function withField<Key extends keyof Flow>(flow: Flow, key: Key, value: Flow[Key]): Flow {
  return flow[key] === value ? flow : { ...flow, [key]: value };
}

export const computed = (flow: Flow): Flow => withField(flow, "isComputed", true);
export const untied = (flow: Flow): Flow => withField(flow, "isTied", false);

export function withFact(flow: Flow, fact: Fact | undefined): Flow {
  return fact && fact.vetting > flow.vetting
    ? { ...flow, vetting: fact.vetting, trail: followedBy(flow.trail, fact.checks) }
    : flow;
}

/** Whether a check of it can matter. */
export function mayBeUntrusted({ path }: Flow): boolean {
  return path.taint === "untrusted" || isOpen(path);
}

/** A text that is the same for flows that are judged alike. */
export function keyOf({ path, isComputed, vetting, isNumeric, hidesSecret, isGuess }: Flow): string {
  return `${path.shape} ${vetting}${Number(isComputed)}${Number(isNumeric)}${Number(hidesSecret)}${Number(isGuess)}`;
}

/** The value itself when `change` changes none of its flows. Its parts are left as they are. */
export function mapFlows(value: Value, change: (flow: Flow) => Flow): Value {
  if (value.flows.length === 0) return value;
  const flows = value.flows.map(change);
  return flows.every((flow, index) => flow === value.flows[index]) ? value : withOtherFlows(value, flows);
}

export function withOtherFlows({ targets, constant, outcomes, parts }: Value, flows: readonly Flow[]): Value {
  return { flows, targets, constant, outcomes, parts };
}

export function withOtherParts({ flows, targets, constant, outcomes }: Value, parts: Value["parts"]): Value {
  return { flows, targets, constant, outcomes, parts };
}

/** Also the flows of its parts. */
export function mapAllFlows(value: Value, change: (flow: Flow) => Flow): Value {
  const mapped = mapFlows(value, change);
  if (!value.parts) return mapped;
  return { ...mapped, parts: new Map([...value.parts].map(([step, part]) => [step, mapAllFlows(part, change)])) };
}

/** A secret, or a literal that may be one. */
export function isConfidential({ path: { taint }, hidesSecret }: Flow): boolean {
  return (taint === "secret" || taint === "literal") && !hidesSecret;
}
