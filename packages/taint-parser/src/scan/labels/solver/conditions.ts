// What a condition shows on each of its two ways.

import { get, set } from "../../int-map.js";
import { type Binary, COMPARISONS, constantOf, type Expression, withoutCasts } from "../../parse/syntax.js";
import { bytesOf } from "../../parse/types.js";
import type { Trail } from "../../trail.js";
import type { AccessPath } from "../domain/access-path.js";
import { TEXT } from "../domain/path-step.js";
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
  constantValue,
  type Fact,
  type Facts,
  type Flow,
  mayBeUntrusted,
  SEARCHED,
  UNCHECKED,
  type Value,
} from "../domain/value.js";
import { load, store } from "./memory.js";
import { noteChecked, requirePrivate } from "./raise.js";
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
    if (operator === "==" || operator === "!=") requirePrivate(run, "compared", object, line, operator);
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
  const path = variableOf(run, expression);
  assumeOutcome(run, value, path, possibleSigns(relation, other.value));
  if (!value.flows.some(mayBeUntrusted)) return;

  // `strspn(s, ALLOWED) == strlen(s)`.
  const text = value.flows[0]?.path;
  const isSearched = relation === "==" && text?.step === TEXT && other.value.flows[0]?.path === text;
  if (isSearched || run.rules.reports.shared)
    learn(run, value.flows, isSearched ? SEARCHED : UNCHECKED, run.step("check", expression.line, ""));
}

/** Notes a check of the data behind these flows. */
export function learn(run: Run, flows: readonly Flow[], vetting: number, checks: Trail): void {
  run.update({ facts: factsWith(run.state.facts, flows, { vetting, checks }) });
}

export function factsWith(known: Facts, flows: readonly Flow[], fact: Fact): Facts {
  let facts = known;
  for (const flow of flows) {
    if (!flow.isTied || flow.path.isVague || !mayBeUntrusted(flow)) continue;
    const before = get(facts, flow.path.id);
    if (addFact(before, fact) !== before) facts = set(facts, flow.path.id, fact);
  }
  return facts;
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
function assumeOutcome(run: Run, value: Value, path: AccessPath | undefined, signs: readonly boolean[]): void {
  if (!signs.includes(false) || value.constant !== undefined) return;
  const outcomes = mapOutcomes(outcomesOf(value), (facts, sign) => (signs[sign] ? facts : null));
  const facts = outcomes.reduce((a, b) => commonFacts(a, b));
  if (facts) run.update({ facts: addFacts(run.state.facts, facts) });
  // Only a status, which holds no data, is worth the change of state.
  if (path?.kind === "local" && value.targets.length === 0) store(run, path, { ...load(run, path), outcomes }, true);
}

/** The access path of `x`, `x.a` and `(x = f())`. */
function variableOf(run: Run, expression: Expression): AccessPath | undefined {
  const inner = withoutCasts(expression);
  if ((bytesOf(expression.type) ?? Infinity) < (bytesOf(inner.type) ?? 0)) return undefined;
  if (inner.kind === "variable") return run.paths.variable(inner.variable);
  if (inner.kind === "assign") return variableOf(run, inner.target);
  const of = inner.kind === "field" ? variableOf(run, inner.of) : undefined;
  return of && inner.kind === "field" ? run.paths.child(of, run.paths.steps.field(inner)) : undefined;
}
