// What operators do to flows and targets.
import { fold } from "../../parse/forms.js";
import { bytesOf, type CType, pointeeOf, points } from "../../parse/types.js";
import { joinFlows, joinTargets, targetsOf } from "../domain/join.js";
import {
  CLEAN,
  computed,
  constantValue,
  isConfidential,
  madeOf,
  type Target,
  untied,
  type Value,
} from "../domain/value.js";
import type { Run } from "./run.js";

export interface Operand {
  readonly value: Value;
  readonly type: CType;
}

export function operate(run: Run, operator: string, left: Operand, right: Operand): Value {
  const isSum = operator === "+" || operator === "-";
  if (isSum && points(left.type) !== points(right.type))
    return points(left.type) ? advance(run, left, right.value, operator) : advance(run, right, left.value, operator);
  const constant = fold(operator, left.value.constant, right.value.constant);
  if (constant !== undefined) return constantValue(constant);
  // A divisor and a shift leave little of themselves in the result.
  const others = /^(?:\/|%|>>)$/.test(operator) ? [] : right.value.flows;
  const flows = joinFlows(left.value.flows, others, "both", run).map(computed);
  if (points(left.type) || !/^[-+&|]$/.test(operator)) return madeOf(flows);
  // An address may be held as a number, and what has no known type may be a pointer.
  const own = isSum && left.type.kind === "unknown" ? targetsOf(left.value, run) : left.value.targets;
  const offset = isSum && left.type.kind === "unknown" ? signed(right.value, operator) : undefined;
  const targets = joinTargets(own, operator === "+" ? right.value.targets : [], run);
  return madeOf(
    flows,
    targets.map((target) => moved(target, offset)),
  );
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

/** A pointer to a secret stays one. Its offset carries no label. */
export function advance(run: Run, pointer: Operand, by: Value, operator = "+"): Value {
  const unit = bytesOf(pointeeOf(pointer.type));
  const targets = targetsOf(pointer.value, run).map((target) => moved(target, signed(by, operator), unit));
  const kept = pointer.value.flows.filter(
    (flow) => isConfidential(flow) || (run.rules.reports.output && !flow.path.taint),
  );
  return madeOf(
    kept.map((flow) => (isConfidential(flow) ? flow : computed(flow))),
    targets,
  );
}

/** `-x` and `~x`. */
export function invert(value: Value): Value {
  const outcomes = value.outcomes && ([value.outcomes[2], value.outcomes[1], value.outcomes[0]] as const);
  return { ...CLEAN, flows: value.flows.map(computed).map(untied), outcomes };
}

export function convert(run: Run, { value, type: from }: Operand, to: CType): Value {
  return points(from) && to.kind === "number" ? { ...value, targets: targetsOf(value, run) } : value;
}
