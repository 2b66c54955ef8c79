// What the analysis knows of a value at one point of a function.
import type { IntMap } from "../../int-map.js";
import type { Step, Trail } from "../../trail.js";
import type { Place } from "./access-path.js";

/** The `max` of a number that was held against a trusted one whose size is not known. */
export const TRUSTED: number = Number.NEGATIVE_INFINITY;

/** The number is at most another, which is made of these flows. Whether that helps may depend on the caller. */
export interface Limit {
  readonly flows: readonly Flow[];
  readonly isStrict: boolean;
}

export interface Bound {
  readonly max: number;
  /** Whether a check gave `max`, and not just the size of a type or a buffer. */
  readonly isChecked: boolean;
  /** It is known not to be negative. */
  readonly hasFloor: boolean;
  /** It was held against a smaller number, so that something can be taken from it. */
  readonly hasMinimum: boolean;
  readonly limits: readonly Limit[];
  /** As text, it was compared with a fixed one, or searched for what is dangerous. */
  readonly isVetted: boolean;
}

/** What every path so far has shown of one piece of data. */
export interface Fact extends Bound {
  readonly checks: Trail;
}

/** By the id of a place. */
export type Facts = IntMap<Fact>;

/** One piece of data that a value is made from. */
export interface Flow extends Bound {
  readonly place: Place;
  /** How the value relates to the data. */
  readonly change: "same" | "grown" | "other";
  /** A bound on the value is a bound on the data. It is not when the value may also come from elsewhere. */
  readonly isTied: boolean;
  /** Arithmetic on it may have wrapped, or a conversion cut it. */
  readonly mayWrap: boolean;
  /** A constant was taken from it, which wraps unless it has a minimum. */
  readonly isLowered: boolean;
  /** It is a number, or the digits of one, and so injects nothing. */
  readonly isNumeric: boolean;
  /** It tells nothing secret of the data, as a length does not. */
  readonly hidesSecret: boolean;
  /** It came through a function that is not known. */
  readonly isGuess: boolean;
  /** The object whose length it is. */
  readonly lengthOf: Place | undefined;
  /** The object that it was last loaded from. */
  readonly readFrom: Place | undefined;
  /** The allocation or the caller's object that it was last found in, by a load or a copy. */
  readonly foundIn: Place | undefined;
  /** The head of the loop that counts up to the data. */
  readonly loop: Step | undefined;
  readonly trail: Trail;
}

/** Where a pointer may point. */
export interface Target {
  readonly place: Place;
  /** An element of the array at `place`, or `whole` for the place itself, as after `&x`. */
  readonly index: number | "any" | "whole";
  /** The bytes from there to the end. */
  readonly room?: number;
  /** The data that the size of its allocation was made from. */
  readonly lengths?: readonly Place[];
  /** Its size is just that of `lengths`, with not a byte more. */
  readonly isTight?: boolean;
  /** It was given a new size, as by `realloc`. */
  readonly isResized?: boolean;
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
  readonly parts?: ReadonlyMap<string, Value>;
}

export interface Write {
  readonly place: Place;
  readonly value: Value;
}

export const NONE: readonly never[] = [];
// Values are made with all of their keys, in one order, which keeps the code that reads them fast.
export const CLEAN: Value = { flows: NONE, targets: NONE, constant: undefined, outcomes: undefined, parts: undefined };
export const NO_BOUND: Bound = {
  max: Infinity,
  isChecked: false,
  hasFloor: false,
  hasMinimum: false,
  limits: NONE,
  isVetted: false,
};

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

export function flowOf(place: Place): Draft<Flow> {
  return {
    place,
    max: Infinity,
    isChecked: false,
    hasFloor: false,
    hasMinimum: false,
    limits: NONE,
    isVetted: false,
    change: "same",
    isTied: true,
    mayWrap: false,
    isLowered: false,
    isNumeric: false,
    hidesSecret: false,
    isGuess: false,
    lengthOf: undefined,
    readFrom: undefined,
    foundIn: undefined,
    loop: undefined,
    trail: place.source,
  };
}

export type Draft<T> = { -readonly [Key in keyof T]: T[Key] };

/** A copy to change. Spelled out, it is several times faster than a spread, and flows are copied all the time. */
export function draftOf(flow: Flow): Draft<Flow> {
  return {
    place: flow.place,
    max: flow.max,
    isChecked: flow.isChecked,
    hasFloor: flow.hasFloor,
    hasMinimum: flow.hasMinimum,
    limits: flow.limits,
    isVetted: flow.isVetted,
    change: flow.change,
    isTied: flow.isTied,
    mayWrap: flow.mayWrap,
    isLowered: flow.isLowered,
    isNumeric: flow.isNumeric,
    hidesSecret: flow.hidesSecret,
    isGuess: flow.isGuess,
    lengthOf: flow.lengthOf,
    readFrom: flow.readFrom,
    foundIn: flow.foundIn,
    loop: flow.loop,
    trail: flow.trail,
  };
}

export function withField<Key extends keyof Flow>(flow: Flow, key: Key, value: Flow[Key]): Flow {
  if (flow[key] === value) return flow;
  const draft = draftOf(flow);
  draft[key] = value;
  return draft;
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
  return { ...mapped, parts: new Map([...value.parts].map(([key, part]) => [key, mapAllFlows(part, change)])) };
}

/** A secret, or a literal that may be one. */
export function isConfidential({ place: { taint }, hidesSecret }: Flow): boolean {
  return (taint === "secret" || taint === "literal") && !hidesSecret;
}
