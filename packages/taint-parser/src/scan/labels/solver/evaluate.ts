// The value of an expression, and what it does to the state.
import {
  type Assignment,
  type Binary,
  type Call,
  COMPARISONS,
  type Constant,
  type Element,
  type Expression,
  type List,
  nameOf,
  type VariableUse,
} from "../../parse/syntax.js";
import { bytesOf, points } from "../../parse/types.js";
import { followedBy } from "../../trail.js";
import { type AccessPath, withoutCopy } from "../domain/access-path.js";
import { flatten, join, joinAll, targetsOf } from "../domain/join.js";
import { ANY_ELEMENT, type PathStep } from "../domain/path-step.js";
import { joinStates, type State, UNREACHED } from "../domain/state.js";
import {
  CLEAN,
  constantValue,
  type Flow,
  madeOf,
  mapAllFlows,
  mapFlows,
  NONE,
  SEARCHED,
  type Target,
  type Value,
  withField,
} from "../domain/value.js";
import { advance, convert, invert, operate } from "./arithmetic.js";
import { branch, learn, type Ways } from "./conditions.js";
import { elementAt, labelsOf, load, store, storeAll, textOf, withFlows } from "./memory.js";
import { requireFirstRead, requireNoSecret, requirePrivate } from "./raise.js";
import type { Run } from "./run.js";
import { encoded, labelled, literalOf, measured, sealed } from "./secrets.js";

/** What an expression on the left of `=` stands for. */
interface Location {
  readonly paths: readonly AccessPath[];
  /** Those of the pointer that leads there. */
  readonly labels: readonly Flow[];
}

/** Shifts and masks only move bits about. */
const MIXING = /^[-+*^]$/;
const FAILURE: Value = { ...CLEAN, outcomes: [null, null, undefined] };

export function evaluate(run: Run, expression: Expression): Value {
  if (run.state === UNREACHED) return CLEAN;
  switch (expression.kind) {
    case "constant":
      return valueOfConstant(run, expression);
    case "string":
    case "function":
      return CLEAN;
    case "variable":
    case "field":
    case "element":
      return read(run, expression, locate(run, expression));
    case "address":
      return addressOf(run, expression.of);
    case "cast":
      return convert(run, { value: evaluate(run, expression.of), type: expression.of.type }, expression.type);
    case "negate":
      return invert(evaluate(run, expression.of));
    case "complement":
      return complement(evaluate(run, expression.of));
    case "not":
      return truthOf(run, branch(run, expression));
    case "binary":
      return evaluateBinary(run, expression);
    case "choice":
      return choose(run, branch(run, expression.condition), expression.yes, expression.no);
    case "assign":
      return assign(run, expression);
    case "call":
      return call(run, expression);
    case "list":
      return evaluateList(run, expression);
    case "screened":
      return screened(run, expression);
  }
}

/** A loop has looked at each character of this string. */
function screened(run: Run, { of, line }: Extract<Expression, { of: Expression }>): Value {
  const { state, raised } = run;
  run.raised = [];
  const texts = textOf(run, evaluate(run, of)).map((flow) => withField(flow, "path", withoutCopy(flow.path)));
  Object.assign(run, { state, raised });
  learn(run, texts, SEARCHED, run.step("check", line, ""));
  return CLEAN;
}

function valueOfConstant({ rules }: Run, { value, name }: Constant): Value {
  if (value !== undefined || name === undefined) return constantValue(value);
  return rules.constantOf(name) === undefined && rules.isFailure(name)
    ? FAILURE
    : constantValue(rules.constantOf(name));
}

/** `~ALIGN` is a wide mask, whatever `ALIGN` is. */
function complement(value: Value): Value {
  return value.flows.length === 0
    ? constantValue(-(value.constant ?? 0) - 1)
    : { ...invert(value), outcomes: undefined };
}

function locate(run: Run, expression: Expression): Location {
  if (expression.kind === "variable") return { paths: [run.paths.variable(expression.variable)], labels: NONE };
  if (expression.kind === "element") return locateElement(run, expression);
  if (expression.kind === "field") {
    const { paths, labels } = locate(run, expression.of);
    const step = run.paths.steps.field(expression);
    const fields = paths.map((path) => run.paths.child(path, step));
    // The pointer came from code that is not followed.
    return { paths: fields.length > 0 ? fields : [run.paths.anyField(step)], labels };
  }
  const held = run.paths.root(`held ${expression.line}`, { kind: "local" });
  store(run, held, evaluate(run, expression), true);
  return { paths: [held], labels: NONE };
}

function locateElement(run: Run, expression: Element): Location {
  const { spelling } = expression;
  const [pointer, index] = [evaluate(run, expression.pointer), evaluate(run, expression.index)];
  const targets = targetsOf(pointer, run);
  return {
    paths: targets.map((target) => elementAt(run, target, index.constant, spelling)),
    labels: [...labelsOf(pointer), ...encoded(run, expression, index)],
  };
}

function pointerTo(run: Run, expression: Expression, { paths, labels }: Location): Value {
  const index = expression.type.kind === "array" ? 0 : "whole";
  const room = bytesOf(expression.type);
  // An array of one at the end of a struct stands for as many as were allocated.
  const isOpenEnded =
    expression.kind === "field" && expression.type.kind === "array" && (expression.type.length ?? 0) <= 1;
  const targets = paths.map((path): Target => (isOpenEnded ? { path, index } : { path, index, room }));
  return madeOf(labelled(run, expression, madeOf(labels, targets)).flows, targets);
}

function addressOf(run: Run, of: Expression): Value {
  if (of.kind !== "element") return pointerTo(run, of, locate(run, of));
  return advance(run, { value: evaluate(run, of.pointer), type: of.pointer.type }, evaluate(run, of.index));
}

/** Of a global such as `optarg`. */
function outsideValue(run: Run, { variable: { name, storage }, line }: VariableUse): Value | undefined {
  const holds = storage === "global" && run.rules.heldBy(name);
  if (!holds) return undefined;
  const { path } = run.source("untrusted", `${name} ${line}`, line, `${name} points to untrusted data`, {
    doubt: "own-user",
  });
  const pointer = madeOf(NONE, [{ path, index: 0 }]);
  if (holds === "data") return pointer;
  const array = run.paths.root(`strings of ${name}`, { kind: "local" });
  store(run, run.paths.child(array, ANY_ELEMENT), pointer, false);
  return madeOf(NONE, [{ path: array, index: 0 }]);
}

function read(run: Run, expression: Expression, location: Location): Value {
  const { type, line } = expression;
  const outside = expression.kind === "variable" && outsideValue(run, expression);
  if (outside) return outside;
  if (type.kind === "array") return pointerTo(run, expression, location);
  // Where only text is looked for, a stored number wider than a character carries none.
  const isNumber = type.kind === "number" && type.bytes > 1 && expression.kind !== "variable";
  if (isNumber && !run.rules.reports.output && !run.rules.reports.shared) return CLEAN;
  const { paths, labels } = location;
  const isWatched = expression.kind !== "variable" && run.rules.reports.shared !== undefined;
  const values = paths.map((path) => {
    const value = load(run, path);
    if (!isWatched) return value;
    requireFirstRead(run, path, value.flows, line, nameOf(expression) ?? "pointer");
    return mapFlows(value, (flow) => withField(flow, "readFrom", path.object));
  });
  const value = joinAll(values, run);
  const whole = type.kind === "number" ? flatten(value, run) : value;
  return labelled(run, expression, withFlows(run, whole, labels));
}

/** 1 or 0, which remembers what the condition showed. */
function truthOf(run: Run, [yes, no]: Ways): Value {
  run.state = joinStates(yes, no, run);
  const factsOf = (state: State): State["facts"] | null => (state === UNREACHED ? null : state.facts);
  return { ...CLEAN, outcomes: [null, factsOf(no), factsOf(yes)] };
}

function choose(run: Run, ways: Ways, yes: Expression, no: Expression): Value {
  const held = run.paths.root("choice", { kind: "local" });
  const [first, second] = [yes, no].map((expression, way) => {
    run.state = ways[way] as State;
    store(run, held, evaluate(run, expression), true);
    return run.state;
  }) as [State, State];
  run.state = joinStates(first, second, run);
  const value = load(run, held);
  store(run, held, CLEAN, true);
  return value;
}

function evaluateBinary(run: Run, expression: Binary): Value {
  const { operator, left, right } = expression;
  if (COMPARISONS.has(operator) || operator === "&&" || operator === "||") return truthOf(run, branch(run, expression));
  const [a, b] = [evaluate(run, left), evaluate(run, right)];
  return operator === "," ? b : compute(run, operator, { ...expression, a, b });
}

function compute(
  run: Run,
  operator: string,
  { left, right, a, b }: Pick<Binary, "left" | "right"> & { a: Value; b: Value },
): Value {
  const value = operate(run, operator, { value: a, type: left.type }, { value: b, type: right.type });
  // A home-made cipher is known by its name, and by mixing its data.
  const mixes =
    MIXING.test(operator) && value.flows.length > 0 && value.targets.length === 0 && run.rules.isCipher(run.body.name);
  return mixes ? madeOf(sealed(run, value.flows, left.line)) : value;
}

function assign(run: Run, assignment: Assignment): Value {
  const { target, operator, line } = assignment;
  const operand = evaluate(run, assignment.value);
  const location = locate(run, target);
  const old = operator ? read(run, target, location) : CLEAN;
  const computed = operator
    ? compute(run, operator, { left: target, right: assignment.value, a: old, b: operand })
    : operand;
  let value = convert(run, { value: computed, type: operator ? target.type : assignment.value.type }, target.type);

  const name = nameOf(target) ?? "";
  const isResult = target.kind === "variable" && target.variable === run.body.result;
  const step = run.step(isResult ? "return" : "assign", line, name);
  if (name && !operator) value = mapAllFlows(value, (flow) => withField(flow, "trail", followedBy(flow.trail, step)));
  const literal =
    assignment.initialises && target.kind === "variable" && literalOf(run, target.variable, assignment.value, line);
  if (literal) value = withFlows(run, value, [literal]);

  value = measured(run, target, value);

  if (target.kind !== "variable") {
    const { flows } = flatten(value, run);
    const buffers = location.paths.map((path): Target => ({ path, index: "whole" }));
    if (!points(target.type)) requireNoSecret(run, flows, buffers, run.site(line, name));
    for (const path of location.paths)
      if (flows.some(({ readFrom }) => readFrom === path.object)) requirePrivate(run, "changed", path, line, name);
  }
  storeAll(run, location.paths, value);
  return assignment.givesOld ? old : value;
}

function call(run: Run, expression: Call): Value {
  const { callee, args } = expression;
  const [condition] = args;
  if (condition && callee.kind === "function" && run.rules.forCall(callee.name)?.asserts) {
    [run.state] = branch(run, condition);
    return CLEAN;
  }
  evaluate(run, callee);
  const before = run.raised.length;
  const values = args.map((arg) => evaluate(run, arg));
  // What is read again only to be logged decides nothing.
  if (callee.kind === "function" && run.rules.forCall(callee.name)?.isHarmless)
    run.raised.push(...run.raised.splice(before).filter(({ kind }) => kind !== "reread"));
  return run.state === UNREACHED ? CLEAN : run.semantics.call(run, expression, values);
}

function evaluateList(run: Run, { items }: List): Value {
  const parts = new Map<PathStep, Value>();
  for (const { field, value: item } of items) {
    const step = field ? run.paths.steps.field(field) : ANY_ELEMENT;
    const value = evaluate(run, item);
    if (value !== CLEAN) parts.set(step, join(parts.get(step) ?? value, value, run));
  }
  return parts.size > 0 ? { ...CLEAN, parts } : CLEAN;
}
