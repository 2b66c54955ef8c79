// The value of an expression as a term, and what it does to the state.
import { extentOf } from "../../parse/layout.js";
import {
  type Assignment,
  type Binary,
  type Call,
  COMPARISONS,
  type Constant,
  type Expression,
  type VariableUse,
} from "../../parse/syntax.js";
import { bytesOf, type CType, commonType, INT, pointeeOf, points } from "../../parse/types.js";
import {
  and,
  atMost,
  below,
  choose,
  equal,
  FALSE,
  isZero,
  max,
  min,
  not,
  notZero,
  or,
  TRUE,
} from "../domain/conditions.js";
import { mixText } from "../domain/identity.js";
import { operate } from "../domain/operations.js";
import { add, number, partsOf, scale, subtract, ZERO } from "../domain/sums.js";
import { object, symbol } from "../domain/symbols.js";
import type { Operator, Term } from "../domain/term.js";
import type { Execution } from "./execution.js";
import { textObject } from "./globals.js";
import { addressOf, advance, initialise, readAt, writeAt } from "./places.js";
import { scalarOf } from "./scalars.js";
import { assuming, join, type State } from "./state.js";

const COMPARE: Readonly<Record<string, (a: Term, b: Term) => Term>> = {
  "<": below,
  "<=": atMost,
  ">": (a, b) => below(b, a),
  ">=": (a, b) => atMost(b, a),
  "==": equal,
  "!=": (a, b) => not(equal(a, b)),
};
/** A size or a code from a header that is not there. */
const NAMED_CONSTANTS = { low: 0n, high: 2n ** 31n - 1n };
const LARGEST_COUNT = 8n;

export function evaluate(execution: Execution, expression: Expression): Term {
  if (!execution.state) return ZERO;
  switch (expression.kind) {
    case "constant":
      return constantValue(execution, expression);
    case "string":
      return textObject(expression.text);
    case "function":
      return object(mixText(8, expression.name), { is: "nothing" }, "static", { name: expression.name });
    case "variable":
      return readVariable(execution, expression);
    case "field":
    case "element":
      return readAt(execution, expression, addressOf(execution, expression));
    case "address":
      return addressOf(execution, expression.of);
    case "cast": {
      const { of, type } = expression;
      const value = evaluate(execution, of);
      return type.kind === "number" && type.isFloat
        ? execution.unknown(expression, scalarOf(type))
        : execution.convert(value, of.type, type);
    }
    case "negate":
      return arithmetic(execution, "-", ZERO, INT, evaluate(execution, expression.of), expression.of.type);
    case "complement":
      return execution.convert(
        subtract(number(-1), evaluate(execution, expression.of)),
        expression.type,
        expression.type,
      );
    case "not":
      return isZero(evaluate(execution, expression.of));
    case "binary":
      return evaluateBinary(execution, expression);
    case "choice": {
      const way = (each: Expression) => (): Term =>
        execution.convert(evaluate(execution, each), each.type, expression.type);
      const condition = notZero(evaluate(execution, expression.condition));
      const [yes, no] = onBothWays(execution, condition, way(expression.yes), way(expression.no));
      if (!yes || !no) return yes ?? no ?? ZERO;
      return tightest(condition, yes, no);
    }
    case "assign":
      return assign(execution, expression);
    case "call":
      return call(execution, expression);
    case "list": {
      const address = object(execution.seedOf(expression), { is: "nothing" }, "stack", { name: "a literal", block: 0 });
      initialise(execution, address, expression.type, expression);
      return address;
    }
    case "screened":
      return ZERO;
  }
}

/** `a < b ? a : b` has the range of the smaller. */
function tightest(condition: Term, yes: Term, no: Term): Term {
  if (condition.id === below(yes, no).id || condition.id === atMost(yes, no).id) return min(yes, no);
  return condition.id === below(no, yes).id || condition.id === atMost(no, yes).id
    ? max(yes, no)
    : choose(condition, yes, no);
}

function constantValue(execution: Execution, constant: Constant): Term {
  const { name, type } = constant;
  const { rules } = execution.program;
  const value = constant.value ?? (name === undefined ? undefined : rules.constantOf(name));
  if (value !== undefined) return execution.convert(number(value), type, type);
  if (constant.isBranch)
    return symbol(
      execution.seedOf(constant),
      { is: "unknown", of: "branch" },
      { ...NAMED_CONSTANTS, name: "", block: execution.block },
    );
  if (name === undefined) return execution.unknown(constant, { ...NAMED_CONSTANTS, name: "a size" });
  return symbol(
    mixText(9, name),
    { is: "unknown", of: "name" },
    { ...NAMED_CONSTANTS, low: rules.isFailure(name) ? 1n : 0n, name },
  );
}

function readVariable(execution: Execution, use: VariableUse): Term {
  const { variable, line } = use;
  if (!execution.isInMemory(variable)) return execution.get(variable);
  if (variable.storage !== "global") return readAt(execution, use, execution.addressOf(variable));
  const { name } = variable;
  const holds = execution.program.rules.heldBy(name);
  if (!holds)
    return execution.program.globals.valueFor(variable) ?? readAt(execution, use, execution.addressOf(variable));
  const trail = execution.step("source", line, `${name} points to untrusted data`);
  return object(mixText(10, name), { is: holds }, "static", { name, trail });
}

/** Gives the value on each way that goes on. */
function onBothWays(execution: Execution, condition: Term, yes: () => Term, no: () => Term): (Term | undefined)[] {
  const before = execution.state;
  const ways = [yes, no].map((way, at) => {
    const start = assuming(before, at === 0 ? condition : not(condition));
    execution.state = start;
    const value = way();
    const end = execution.state as State | undefined;
    return { value: end && value, end, isUnchanged: end === start };
  });
  const [a, b] = ways.map(({ end }) => end);
  execution.state = ways.every(({ isUnchanged }) => isUnchanged) ? before : a && b ? join(a, b).state : (a ?? b);
  return ways.map(({ value }) => value);
}

function evaluateBinary(execution: Execution, { operator, left, right }: Binary): Term {
  const a = evaluate(execution, left);
  if (operator === "&&" || operator === "||") {
    const first = notZero(a);
    const goesOn = operator === "&&" ? first : not(first);
    const [second] = onBothWays(
      execution,
      goesOn,
      () => notZero(evaluate(execution, right)),
      () => TRUE,
    );
    return operator === "&&" ? and(first, second ?? FALSE) : or(first, second ?? FALSE);
  }
  const b = evaluate(execution, right);
  if (operator === ",") return b;
  if (!COMPARISONS.has(operator)) return arithmetic(execution, operator, a, left.type, b, right.type);
  const type = commonType(left.type, right.type);
  return (COMPARE[operator] as typeof equal)(
    execution.convert(a, left.type, type),
    execution.convert(b, right.type, type),
  );
}

/** Signed numbers wrap too, as they do on every real machine. */
function arithmetic(execution: Execution, operator: string, a: Term, ofA: CType, b: Term, ofB: CType): Term {
  if (operator === "-" && points(ofA) && points(ofB))
    return operate("/", subtract(a, b), number(extentOf(pointeeOf(ofA))));
  if (points(ofA) && /^[-+]$/.test(operator)) return advance(a, ofA, b, operator === "-" ? -1n : 1n);
  if (points(ofB) && operator === "+") return advance(b, ofB, a);
  const isShift = operator === "<<" || operator === ">>";
  const type = commonType(ofA, isShift ? INT : ofB);
  // These give the same bits whether their operands are converted first or not.
  const isModular = /^[-+*]$/.test(operator);
  const [x, y] = isModular ? [a, b] : [execution.convert(a, ofA, type), isShift ? b : execution.convert(b, ofB, type)];
  const exact =
    operator === "+" ? add(x, y) : operator === "-" ? add(x, scale(y, -1n)) : operate(operator as Operator, x, y);
  return execution.fit(exact, type, true);
}

/** A wide counter that a loop moves by a small step would take billions of rounds to wrap. An unsigned one may pass zero. */
function countedOn(old: Term, type: CType, operator: string, step: Term): Term | undefined {
  if (type.kind !== "number" || type.bytes < (bytesOf(INT) as number) || step.low < 0n || step.high > LARGEST_COUNT)
    return undefined;
  if (operator !== "+" && (operator !== "-" || type.sign !== "signed")) return undefined;
  const isCounter = (term: Term): boolean =>
    partsOf(term).some(([, atom]) => atom.kind === "symbol" && atom.role.is === "carried");
  return isCounter(old) ? add(old, step, operator === "+" ? 1n : -1n) : undefined;
}

function assign(execution: Execution, { target, operator, value: written, givesOld }: Assignment): Term {
  const { type } = target;
  const isPlain = target.kind === "variable" && !execution.isInMemory(target.variable);
  if (!isPlain && (type.kind === "array" || (type.kind === "struct" && written.kind === "list"))) {
    const address = addressOf(execution, target);
    initialise(execution, address, type, written);
    return address;
  }
  const operand = evaluate(execution, written);
  const address = isPlain ? undefined : addressOf(execution, target);
  const old = !operator ? ZERO : address ? readAt(execution, target, address) : evaluate(execution, target);
  const counted = operator && execution.loop && countedOn(old, type, operator, operand);
  const value = counted
    ? counted
    : operator
      ? execution.convert(
          arithmetic(execution, operator, old, type, operand, written.type),
          commonType(type, written.type),
          type,
        )
      : execution.convert(operand, written.type, type);
  if (address) writeAt(execution, target, address, value);
  else execution.set((target as VariableUse).variable, value);
  return givesOld ? old : value;
}

function call(execution: Execution, expression: Call): Term {
  if (expression.callee.kind !== "function") evaluate(execution, expression.callee);
  const args = expression.args.map((arg) => evaluate(execution, arg));
  return execution.state ? execution.semantics.call(execution, expression, args) : ZERO;
}
