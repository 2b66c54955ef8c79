// What operators and conversions do to flows, bounds and targets.
import { fold } from "../../parse/forms.js";
import { bytesOf, type CType, commonType, isSigned, largestOf, pointeeOf, points } from "../../parse/types.js";
import { isText } from "../domain/access-path.js";
import { boundBy, isCapped, tighten } from "../domain/bounds.js";
import { joinFlows, joinTargets, targetsOf } from "../domain/join.js";
import {
  type Bound,
  CLEAN,
  constantValue,
  type Draft,
  draftOf,
  type Flow,
  isConfidential,
  madeOf,
  mapFlows,
  NO_BOUND,
  type Target,
  type Value,
  withField,
} from "../domain/value.js";
import type { Run } from "./run.js";

/** A mask from here up clears a few low bits, as for alignment, and is no bound. */
const WIDEST_MASK = 2 ** 28;
/** Types narrower than this bound a number well enough to be worth noting. */
const INT_BYTES = 4;

export interface Operand {
  readonly value: Value;
  readonly type: CType;
}

/** With `scale`, the `max` of the result follows from that of the operand. */
export function changed(flow: Flow, change: Flow["change"], scale?: (max: number) => number): Draft<Flow> {
  const hasMax = Number.isFinite(flow.max);
  const lost = hasMax && flow.isChecked && change === "other" ? -Infinity : flow.max;
  const result = draftOf(flow);
  result.max = hasMax && scale ? scale(flow.max) : lost;
  result.change = flow.change === "other" ? "other" : change;
  result.mayWrap ||= change === "grown" && mayWrapIfGrown(flow);
  return result;
}

/** A length is that of something in memory, and is far from wrapping. */
export function mayWrapIfGrown({ max, limits, lengthOf, place }: Flow): boolean {
  return max === Infinity && limits.length === 0 && lengthOf === undefined && !isText(place);
}

const untied = (flow: Flow): Flow => withField(changed(flow, "other"), "isTied", false);

/** A bound that fills an `int`, as that of four bytes put together does, is none. */
function withinInt(flow: Flow, type: CType, wasChecked: boolean): Flow {
  const isWide = type.kind === "number" && type.bytes > INT_BYTES;
  if (isWide || flow.max === Infinity || flow.max <= largestOf(INT_BYTES) / (wasChecked ? 1 : 2)) return flow;
  return { ...flow, ...NO_BOUND, mayWrap: wasChecked };
}

function bounded(flows: readonly Flow[], bound: Bound): Flow[] {
  return flows.map((flow) => tighten({ ...untied(flow), max: flow.max, mayWrap: false, isLowered: false }, bound));
}

/** The flows of `a op b` that come from `a`. `isLeft`: it is the left operand. */
function flowsFrom(operator: string, a: Operand, b: Value, isLeft: boolean): readonly Flow[] {
  const { flows } = a.value;
  const by = b.constant;
  const scale = by === undefined ? undefined : (max: number): number => fold(operator, max, by) ?? Infinity;
  switch (operator) {
    case "+":
      return flows.map((flow) =>
        withField(changed(flow, by !== undefined && by < 0 ? "other" : "grown", scale), "hasMinimum", true),
      );
    case "*":
      return flows.map((flow) => withinInt(changed(flow, "grown", scale), a.type, flow.isChecked));
    case "<<":
      return flows.map((flow) =>
        isLeft ? withinInt(changed(flow, "grown", scale), a.type, flow.isChecked) : untied(flow),
      );
    case "-":
      if (!isLeft) return flows.map((flow) => ({ ...untied(flow), mayWrap: flow.mayWrap || mayWrapIfGrown(flow) }));
      return flows.map((flow) => {
        const result = changed(flow, "other", scale);
        result.isTied &&= b.flows.length === 0;
        result.isLowered ||= flow.change !== "other" && by !== undefined && by > 0;
        return result;
      });
    case "/":
    case ">>": {
      const widest =
        a.type.kind === "number" && !isSigned(a.type) && operator === ">>" ? largestOf(a.type.bytes) : Infinity;
      const narrowed = (flow: Flow): Flow =>
        flow.max > widest && scale ? { ...flow, max: widest, hasFloor: true } : flow;
      return isLeft ? flows.map((flow) => changed(narrowed(flow), "other", scale)) : [];
    }
    case "%":
      return isLeft ? bounded(flows, { ...boundBy(b, true), hasFloor: !isSigned(a.type) }) : [];
    case "&":
      if (by !== undefined && (by < 0 || by >= WIDEST_MASK)) return flows.map(untied);
      return bounded(flows, { ...boundBy(b, false), hasFloor: true });
    default:
      return flows.map((flow) => ({ ...changed(flow, "grown"), isTied: false, mayWrap: flow.mayWrap }));
  }
}

export function operate(run: Run, operator: string, left: Operand, right: Operand): Value {
  const isSum = operator === "+" || operator === "-";
  if (isSum && points(left.type) !== points(right.type))
    return points(left.type) ? advance(run, left, right.value, operator) : advance(run, right, left.value, operator);
  const constant = fold(operator, left.value.constant, right.value.constant);
  if (constant !== undefined) return constantValue(constant);
  const [ofLeft, ofRight] = [
    flowsFrom(operator, left, right.value, true),
    flowsFrom(operator, right, left.value, false),
  ];
  const joined = joinFlows(ofLeft, ofRight, "both", run);
  // What wraps in 32 bits passes a check that its operands would not.
  const isNarrow = bytesOf(commonType(left.type, right.type)) === INT_BYTES;
  const wraps = (operator === "+" || operator === "*") && isNarrow && canWrap(left.value, right.value);
  const flows = wraps ? joined.map((flow) => withField(flow, "isTied", false)) : joined;
  if (points(left.type) || !/^[-+&|]$/.test(operator)) return madeOf(flows);
  // An address may be held as a number, and what has no known type may be a pointer.
  const own = isSum && left.type.kind === "unknown" ? targetsOf(left.value, run) : left.value.targets;
  const offset = isSum ? signed(right.value, operator) : undefined;
  const targets = joinTargets(own, operator === "+" ? right.value.targets : [], run);
  return madeOf(
    flows,
    targets.map((target) => moved(target, left.type.kind === "unknown" ? offset : undefined)),
  );
}

/** A parameter alone is not taken to be that large, since callers often give one that is known to be small. */
function canWrap(...operands: Value[]): boolean {
  const large = operands.map(({ flows }) => flows.filter(mayWrapIfGrown));
  return large.every((flows) => flows.length > 0) || large.flat().some(({ place }) => place.taint || place.parent);
}

function signed({ constant }: Value, operator: string): number | undefined {
  return constant !== undefined && operator === "-" ? -constant : constant;
}

/** `unit`: the bytes of an element. */
export function moved(target: Target, offset: number | undefined, unit?: number): Target {
  if (offset === 0) return target;
  const index = typeof target.index === "number" && offset !== undefined ? target.index + offset : "any";
  // Where the offset is not known, it is taken for the least that it can be.
  const room = target.room === undefined || offset === undefined ? target.room : unit && target.room - offset * unit;
  return { ...target, index, room };
}

/** The `max` of a pointer's flow counts bytes. */
export function advance(run: Run, pointer: Operand, by: Value, operator = "+"): Value {
  const unit = bytesOf(pointeeOf(pointer.type));
  const offset = signed(by, operator);
  const targets = targetsOf(pointer.value, run).map((target) => moved(target, offset, unit));
  const kept = pointer.value.flows.map((flow) => (isConfidential(flow) ? flow : changed(flow, "other")));
  const scale = operator === "+" && unit ? (max: number): number => max * unit : undefined;
  const added = by.flows.map((flow) => withField(changed(flow, "other", scale), "hidesSecret", true));
  return madeOf(joinFlows(kept, added, "both", run), targets);
}

/** `-x` and `~x`. */
export function invert(value: Value): Value {
  const outcomes = value.outcomes && ([value.outcomes[2], value.outcomes[1], value.outcomes[0]] as const);
  return { ...CLEAN, flows: value.flows.map(untied), outcomes };
}

/** The smaller of two numbers. */
export function smallerOf(run: Run, a: Value, b: Value, hasFloor: boolean): Value {
  if (a.constant !== undefined && b.constant !== undefined) return constantValue(Math.min(a.constant, b.constant));
  const capped = (value: Value, other: Value): Flow[] =>
    value.flows.map((flow) =>
      tighten({ ...flow, isTied: false, isLowered: false }, { ...boundBy(other, false), hasFloor }),
    );
  return madeOf(joinFlows(capped(a, b), capped(b, a), "both", run));
}

/** What a number of this type is known to be, wherever it came from. */
export function withinType(value: Value, type: CType): Value {
  if (type.kind !== "number" || type.bytes >= INT_BYTES) return value;
  const bound: Bound = { ...NO_BOUND, max: largestOf(type.bytes), hasFloor: !isSigned(type) };
  return mapFlows(value, (flow) => tighten(flow, bound));
}

export function convert(run: Run, { value, type: from }: Operand, to: CType): Value {
  if (points(from) && to.kind === "number") return { ...value, targets: targetsOf(value, run) };
  if (to.kind !== "number" || to.bytes >= INT_BYTES) return value;
  const isCut = from.kind !== "number" || from.bytes > to.bytes;
  const cut = (flow: Flow): Flow =>
    isCut && !isCapped(flow) && flow.max > largestOf(to.bytes) && from.kind === "number"
      ? { ...flow, change: "other", isTied: false, mayWrap: true }
      : flow;
  return withinType(mapFlows(value, cut), to);
}
