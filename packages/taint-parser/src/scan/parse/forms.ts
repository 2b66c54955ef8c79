// Builds expressions of our own form, with their types, and folds constants.
import { offsetOf } from "./layout.js";
import type { Scope } from "./scope.js";
import {
  type Assignment,
  COMPARISONS,
  type Constant,
  constantOf,
  type Expression,
  type Field,
  fieldIdentity,
  type Variable,
} from "./syntax.js";
import { type CType, commonType, INT, isLink, isSigned, LONG, pointeeOf, points, UNKNOWN } from "./types.js";

/** Two accesses deeper than this are never taken for the same. */
const DEEPEST_SPELLING = 6;

const FOLDS: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => Math.trunc(a / b),
  "%": (a, b) => a % b,
  "<<": (a, b) => a * 2 ** b,
  ">>": (a, b) => Math.floor(a / 2 ** b),
  "&": (a, b) => Number(BigInt(a) & BigInt(b)),
  "|": (a, b) => Number(BigInt(a) | BigInt(b)),
  "^": (a, b) => Number(BigInt(a) ^ BigInt(b)),
};

export function fold(operator: string, a: number | undefined, b: number | undefined): number | undefined {
  const value = a === undefined || b === undefined ? undefined : Number(FOLDS[operator]?.(a, b));
  return Number.isSafeInteger(value) ? value : undefined;
}

export function constant(value: number | undefined, line: number, type: CType = INT): Constant {
  return { kind: "constant", value, type, line };
}

export const anyBranch = (line: number): Constant => ({ ...constant(undefined, line), isBranch: true });

export function use(variable: Variable, line: number, scope: Scope): Expression {
  return { kind: "variable", variable, version: scope.versionOf(variable), type: variable.type, line };
}

export function binary(operator: string, left: Expression, right: Expression, line: number): Expression {
  const type = typeOfBinary(operator, left.type, right.type);
  if (left.kind === "constant" && right.kind === "constant" && operator in FOLDS) {
    const [a = 0, b = 0] = [left.value, right.value];
    // A negative number stands for a large one where the type is unsigned.
    const isWrapped = (a < 0 || b < 0) && !isSigned(type) && /^(?:\/|%|>>)$/.test(operator);
    const value = isWrapped ? undefined : fold(operator, left.value, right.value);
    // A rule may ask for a flag by its name.
    const name =
      operator === "|" && value === undefined ? `${left.name ?? left.value}|${right.name ?? right.value}` : undefined;
    if (value !== undefined || left.value === undefined || right.value === undefined)
      return { ...constant(value, line, type), name };
  }
  return { kind: "binary", operator, left, right, type, line };
}

function typeOfBinary(operator: string, left: CType, right: CType): CType {
  if (operator === ",") return right;
  if (COMPARISONS.has(operator) || operator === "&&" || operator === "||") return INT;
  if (operator === "<<" || operator === ">>") return commonType(left, INT);
  if (points(left) && points(right)) return LONG;
  if (points(left) || points(right)) return { kind: "pointer", to: pointeeOf(points(left) ? left : right) };
  return commonType(left, right);
}

export function element(pointer: Expression, index: Expression, line: number, scope: Scope): Expression {
  // `(*f)(x)` is `f(x)`.
  if (pointer.type.kind === "function" || pointeeOf(pointer.type).kind === "function") return pointer;
  if (pointer.kind === "address" && constantOf(index) === 0) return pointer.of;
  const [base, offset] = [spell(pointer, DEEPEST_SPELLING), spell(index, DEEPEST_SPELLING)];
  const spelling = scope.numberOf(base && offset && `${base}[${offset}]`);
  return { kind: "element", pointer, index, spelling, type: pointeeOf(pointer.type), line };
}

function spell(expression: Expression, depth: number): string | undefined {
  const all = (label: string, ...parts: Expression[]): string | undefined => {
    const texts = parts.map((part) => (depth > 0 ? spell(part, depth - 1) : undefined));
    return texts.includes(undefined) ? undefined : `${label}(${texts.join()})`;
  };
  switch (expression.kind) {
    case "constant":
      return expression.value?.toString() ?? expression.name;
    case "variable":
      return `${expression.variable.name}@${expression.version}`;
    case "element":
      return `[${expression.spelling}]`;
    case "field":
      return all(expression.name, expression.of);
    case "cast":
    case "address":
      return all(expression.kind, expression.of);
    case "binary":
      return all(expression.operator, expression.left, expression.right);
    default:
      return undefined;
  }
}

export function field(of: Expression, name: string, line: number): Field {
  const struct = of.type.kind === "struct" ? of.type : undefined;
  const type = struct?.layout()?.fields.find((each) => each.name === name)?.type ?? UNKNOWN;
  return {
    kind: "field",
    of,
    ...fieldIdentity(struct?.tag ?? "", name, { isLink: isLink(type), isInUnion: struct?.layout()?.isUnion }),
    offset: offsetOf(of.type, name),
    type,
    line,
  };
}

export function assign(
  target: Expression,
  value: Expression,
  scope: Scope,
  how: Pick<Assignment, "operator" | "givesOld" | "initialises"> = {},
): Assignment {
  const assignment: Assignment = { kind: "assign", target, value, ...how, type: target.type, line: target.line };
  scope.assignments.push(assignment);
  if (target.kind !== "variable") return assignment;
  scope.noteAssigned(target.variable);
  return assignment;
}

export function call(callee: Expression, args: Expression[], line: number, scope: Scope): Expression {
  const called = callee.type.kind === "function" ? callee.type : pointeeOf(callee.type);
  const type = called.kind === "function" ? called.returns : UNKNOWN;
  const made = { kind: "call", callee, args, id: scope.calls.length + 1, type, line } as const;
  scope.calls.push(made);
  return made;
}
