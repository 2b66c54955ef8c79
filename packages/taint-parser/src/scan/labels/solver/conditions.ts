// What a condition shows on each of its two ways.

import { get, set } from "../../int-map.js";
import { type Binary, COMPARISONS, constantOf, type Expression, withoutCasts } from "../../parse/syntax.js";
import { bytesOf, commonType, isSigned, largestOf, points } from "../../parse/types.js";
import { followedBy, type Trail } from "../../trail.js";
import { type Place, TEXT } from "../domain/access-path.js";
import { boundBy, mayBeUntrusted, saysAnything, TRUSTED_BOUND, tighten, VETTED } from "../domain/bounds.js";
import {
  addFact,
  addFacts,
  commonFacts,
  joinStates,
  mapOutcomes,
  outcomesOf,
  type State,
  UNREACHED,
} from "../domain/state.js";
import {
  type Bound,
  constantValue,
  type Facts,
  type Flow,
  mapFlows,
  NO_BOUND,
  TRUSTED,
  type Value,
} from "../domain/value.js";
import { load, store } from "./memory.js";
import { demandPrivate, noteChecked } from "./raise.js";
import type { Run } from "./run.js";

const NEGATED: Readonly<Record<string, string>> = {
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
  "==": "!=",
  "!=": "==",
};
const MIRRORED: Readonly<Record<string, string>> = {
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
  "==": "==",
  "!=": "!=",
};

/** The states after a condition was true, and after it was false. */
export type Ways = readonly [yes: State, no: State];

interface Side {
  readonly expression: Expression;
  readonly value: Value;
}

export function branch(run: Run, condition: Expression): Ways {
  const from = (state: State, next: Expression): Ways => {
    run.state = state;
    return branch(run, next);
  };
  const test = withoutCasts(condition);
  if (run.state === UNREACHED) return [UNREACHED, UNREACHED];
  if (constantOf(test) !== undefined) return constantOf(test) ? [run.state, UNREACHED] : [UNREACHED, run.state];
  if (test.kind === "not") return branch(run, test.of).toReversed() as unknown as Ways;
  if (test.kind === "choice") {
    const [yes, no] = branch(run, test.condition);
    const [first, second] = [from(yes, test.yes), from(no, test.no)];
    return [joinStates(first[0], second[0], run), joinStates(first[1], second[1], run)];
  }
  if (test.kind === "binary" && (test.operator === "&&" || test.operator === "||")) {
    const [yes, no] = branch(run, test.left);
    const [thenYes, thenNo] = from(test.operator === "&&" ? yes : no, test.right);
    return test.operator === "&&" ? [thenYes, joinStates(no, thenNo, run)] : [joinStates(yes, thenYes, run), thenNo];
  }
  if (test.kind === "binary" && test.operator === ",") {
    run.evaluate(test.left);
    return branch(run, test.right);
  }
  if (test.kind === "binary" && COMPARISONS.has(test.operator)) return compare(run, test);
  const zero: Expression = { kind: "constant", value: 0, type: test.type, line: test.line };
  return ways(
    run,
    "!=",
    { expression: test, value: run.evaluate(test) },
    { expression: zero, value: constantValue(0) },
  );
}

function compare(run: Run, { operator, left, right }: Binary): Ways {
  const sides = [left, right].map((expression) => ({ expression, value: run.evaluate(expression) })) as [Side, Side];
  watchSharedMemory(run, operator, sides[0], sides[1]);
  watchSharedMemory(run, operator, sides[1], sides[0]);
  return ways(run, operator, ...sides);
}

function watchSharedMemory(run: Run, operator: string, { expression, value }: Side, other: Side): void {
  const { kind, line } = withoutCasts(expression);
  // Looking for the end of a string checks nothing.
  if ((kind !== "element" && kind !== "field") || other.value.constant === 0) return;
  for (const object of value.flows.flatMap(({ readFrom }) => readFrom ?? [])) {
    if (operator === "==" || operator === "!=") demandPrivate(run, "compared", object, line, operator);
    noteChecked(run, object, line);
  }
}

function ways(run: Run, operator: string, left: Side, right: Side): Ways {
  const before = run.state;
  const assuming = (relation: string): State => {
    run.state = before;
    assume(run, left, relation, right);
    assume(run, right, MIRRORED[relation] as string, left);
    return run.state;
  };
  return [assuming(operator), assuming(NEGATED[operator] as string)];
}

/** Notes what `subject relation other` shows of the subject. */
function assume(run: Run, subject: Side, relation: string, other: Side): void {
  const { expression, value } = subject;
  if (expression.kind === "constant") return;
  const place = variableOf(run, expression);
  assumeOutcome(run, value, place, possibleSigns(relation, other.value));
  if (!value.flows.some(mayBeUntrusted)) return;

  const bound = boundOf(subject, relation, other);
  const checks = run.step("check", expression.line, "");
  // `i < n` is no bound of `n`, though `i` counts up to it.
  const isBounded = (flow: Flow): boolean =>
    bound.isVetted || !other.value.flows.some((each) => each.place === flow.place);
  learn(run, value.flows.filter(isBounded), bound, checks);
  // What the facts cannot hold goes into the variable.
  if (
    place &&
    saysAnything(bound) &&
    value.flows.some(({ isTied, change, place: of }) => !isTied || change !== "same" || of.isVague)
  ) {
    const held = load(run, place);
    const tightened = (flow: Flow): Flow => {
      const result = isBounded(flow) ? tighten(flow, bound) : flow;
      return result === flow ? flow : { ...result, trail: followedBy(flow.trail, checks) };
    };
    store(run, place, mapFlows(held, tightened), true);
  }
}

/** Notes a bound of the data behind these flows. */
export function learn(run: Run, flows: readonly Flow[], bound: Bound, checks: Trail): void {
  run.update({ facts: factsWith(run.state.facts, flows, bound, checks) });
}

export function factsWith(known: Facts, flows: readonly Flow[], bound: Bound, checks: Trail): Facts {
  let facts = known;
  for (const flow of flows) {
    if (!flow.isTied || flow.place.isVague || !mayBeUntrusted(flow)) continue;
    const max = flow.change === "same" || bound.max === Infinity ? bound.max : TRUSTED;
    const { isChecked, hasFloor, hasMinimum, limits, isVetted } = bound;
    const before = get(facts, flow.place.id);
    const after = addFact(before, { max, isChecked, hasFloor, hasMinimum, limits, isVetted, checks });
    if (after !== before) facts = set(facts, flow.place.id, after);
  }
  return facts;
}

function boundOf(subject: Side, relation: string, other: Side): Bound {
  const [type, otherType] = [subject.expression.type, other.expression.type];
  const { constant } = other.value;
  if (relation === "!=")
    return { ...NO_BOUND, hasMinimum: constant === 0, hasFloor: constant === -1 && isByte(subject.value) };
  // `strspn(s, ALLOWED) == strlen(s)`.
  const text = subject.value.flows[0]?.place;
  if (relation === "==" && text?.key === TEXT && other.value.flows[0]?.place === text) return VETTED;
  // One pointer is held against another, which is the end of its buffer.
  if (points(type) || points(otherType))
    return relation.startsWith("<") && constant === undefined ? { ...TRUSTED_BOUND, hasFloor: true } : NO_BOUND;
  const isAboveZero = constant === undefined || constant + Number(relation === ">") >= 0;
  if (relation.startsWith(">"))
    return { ...NO_BOUND, hasFloor: isAboveZero && isSigned(type), hasMinimum: constant !== 0 || relation === ">" };
  // A comparison of unsigned numbers leaves none that is negative.
  const hasFloor = relation === "==" ? isAboveZero : !isSigned(type) || isUnsignedWith(subject, other);
  // What has wrapped below zero does not pass an upper bound.
  const hasMinimum = relation === "==" || subject.value.flows.some(({ isLowered }) => isLowered);
  return { ...boundBy(other.value, relation === "<"), hasFloor, hasMinimum };
}

/** As `getchar` gives it, so that -1 is all that it can be below zero. */
function isByte({ flows }: Value): boolean {
  return flows.every(({ max, isChecked }) => max === largestOf(1) && !isChecked);
}

function isUnsignedWith(a: Side, b: Side): boolean {
  const type = commonType(a.expression.type, b.expression.type);
  return type.kind === "number" && !isSigned(type);
}

/** Whether a number in that relation to `other` can be negative, zero and positive. */
function possibleSigns(relation: string, other: Value): readonly boolean[] {
  const { constant } = other;
  if (constant === undefined) {
    const isFailure = other.outcomes?.[1] === null && relation === "==";
    return [true, !isFailure, true];
  }
  // Functions that give -1 give no other negative number.
  if (relation === "!=") return [constant !== -1, constant !== 0, true];
  if (relation === "==") return [constant < 0, constant === 0, constant > 0];
  const edge = constant + (relation === "<" ? -1 : Number(relation === ">"));
  return relation.startsWith("<") ? [true, edge >= 0, edge >= 1] : [edge <= -1, edge <= 0, true];
}

/** A flag or an error code brings back the facts of the paths that gave it that value. */
function assumeOutcome(run: Run, value: Value, place: Place | undefined, signs: readonly boolean[]): void {
  if (!signs.includes(false) || value.constant !== undefined) return;
  const outcomes = mapOutcomes(outcomesOf(value), (facts, sign) => (signs[sign] ? facts : null));
  const facts = outcomes.reduce((a, b) => commonFacts(a, b));
  if (facts) run.update({ facts: addFacts(run.state.facts, facts) });
  // Only a status, which holds no data, is worth the change of state.
  if (place?.kind === "local" && value.targets.length === 0) store(run, place, { ...load(run, place), outcomes }, true);
}

/** The place of `x`, `x.a` and `(x = f())`. */
function variableOf(run: Run, expression: Expression): Place | undefined {
  const inner = withoutCasts(expression);
  if ((bytesOf(expression.type) ?? Infinity) < (bytesOf(inner.type) ?? 0)) return undefined;
  if (inner.kind === "variable") return run.places.variable(inner.variable);
  if (inner.kind === "assign") return variableOf(run, inner.target);
  const of = inner.kind === "field" ? variableOf(run, inner.of) : undefined;
  return of && inner.kind === "field" ? run.places.child(of, inner.key) : undefined;
}
