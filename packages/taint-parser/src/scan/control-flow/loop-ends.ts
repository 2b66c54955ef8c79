// A loop that runs as far as untrusted data says makes its counters untrusted. This finds its counters and ends.
import {
  COMPARISONS,
  type Count,
  constantOf,
  type Expression,
  type Loop,
  type LoopEnd,
  type Variable,
  type VariableUse,
  withoutCasts,
} from "../parse/syntax.js";
import { bytesOf, pointeeOf, points, UNKNOWN } from "../parse/types.js";

const MOST_COUNTERS = 8;

export function countOf({ condition, steps, line }: Loop): Count | undefined {
  const counters = new Map<Variable, VariableUse>();
  const falling = new Set<Variable>();
  const tested = variablesIn(condition);
  for (const { target, operator, value } of steps) {
    if (target.kind !== "variable") continue;
    // `sum += x` counts nothing.
    const counts = value.kind === "constant" || points(target.type) || tested.has(target.variable);
    if (counts && counters.size < MOST_COUNTERS) counters.set(target.variable, target);
    if (operator === "-") falling.add(target.variable);
  }
  const moves = (expression: Expression, way: "up" | "down"): boolean =>
    [...variablesIn(expression)].some((each) => counters.has(each) && falling.has(each) === (way === "down"));

  function endsOf(test: Expression): LoopEnd[] {
    const inner = withoutCasts(test);
    if (inner.kind !== "binary" || !(COMPARISONS.has(inner.operator) || inner.operator === "&&"))
      return runsWhileNotZero(inner);
    const { operator, left, right } = inner;
    if (operator === "&&") return [...endsOf(left), ...endsOf(right)];
    const call = callIn(left);
    if (call && right.kind === "constant" && !moves(left, "up")) return endsOfCall(left, call);
    if (operator === "==") return [];
    if (operator === "!=" && right.kind === "constant" && (!moves(left, "up") || stringOf(left)))
      return runsWhileNotZero(left);
    const isMirrored = operator === "!=" ? moves(right, "up") || moves(left, "down") : operator.startsWith(">");
    const [small, large] = isMirrored ? [right, left] : [left, right];
    if (stringOf(small) || !(moves(small, "up") || moves(large, "down"))) return [];
    return [{ by: operator.endsWith("=") && operator !== "!=" ? "up-to" : "below", of: withoutEffects(large) }];
  }

  function runsWhileNotZero(expression: Expression): LoopEnd[] {
    const string = stringOf(expression);
    if (string) return moves(expression, "up") ? [{ by: "string", of: withoutEffects(string) }] : [];
    const call = callIn(expression);
    if (call) return endsOfCall(expression, call);
    // The pieces of a string are at most as many as its characters.
    if (expression.kind === "variable" && bytesOf(pointeeOf(expression.type)) === 1)
      return [{ by: "string", of: expression }];
    if (moves(expression, "down")) return [{ by: "below", of: withoutEffects(expression) }];
    return sentinelOf(expression);
  }

  const ends = counters.size > 0 ? endsOf(condition) : [];
  return ends.length > 0 ? { kind: "count", counters: [...counters.values()], ends, type: UNKNOWN, line } : undefined;
}

/** The pointer of `*p`, `p[i]` and `(*to++ = *p++)`, where they are characters. */
function stringOf(expression: Expression): Expression | undefined {
  const inner = withoutCasts(expression);
  if (inner.kind === "assign" && !inner.operator) return stringOf(inner.value);
  return inner.kind === "element" && !points(inner.type) ? inner.pointer : undefined;
}

function sentinelOf(expression: Expression): LoopEnd[] {
  const isRead = expression.kind === "assign" && !expression.operator && !points(expression.type);
  return isRead ? [{ by: "sentinel", of: expression.target }] : [];
}

function endsOfCall(test: Expression, call: Expression): LoopEnd[] {
  const sentinel = sentinelOf(withoutCasts(test));
  return sentinel.length > 0 ? sentinel : [{ by: "call", of: call }];
}

/** The call of `f()` and `(x = f())`. */
function callIn(expression: Expression): Expression | undefined {
  const inner = withoutCasts(expression);
  if (inner.kind === "assign" && !inner.operator) return callIn(inner.value);
  return inner.kind === "call" && inner.callee.kind === "function" ? inner : undefined;
}

/** `n` of `n--`. */
function withoutEffects(expression: Expression): Expression {
  return expression.kind === "assign" ? expression.target : expression;
}

function variablesIn(expression: Expression, found: Set<Variable> = new Set()): Set<Variable> {
  const visit = (...inner: Expression[]): void => {
    for (const each of inner) variablesIn(each, found);
  };
  if (expression.kind === "variable") found.add(expression.variable);
  else if (expression.kind === "binary") visit(expression.left, expression.right);
  else if (expression.kind === "element") visit(expression.pointer, expression.index);
  else if (expression.kind === "assign" && constantOf(expression.value) !== undefined) visit(expression.target);
  else if (expression.kind === "assign") visit(expression.value);
  else if (expression.kind === "cast") visit(expression.of);
  return found;
}
