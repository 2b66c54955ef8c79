// Reading and writing what an expression stands for. Each access through a pointer is an obligation.
import { extentOf, UNKNOWN_EXTENT } from "../../parse/layout.js";
import { type Expression, type Field, type List, nameOf, withoutCasts } from "../../parse/syntax.js";
import { bytesOf, type CType, pointeeOf, points } from "../../parse/types.js";
import { extentAmongFields } from "../../rules/extents.js";
import { isOnStack, targetsOf } from "../domain/addresses.js";
import { fill, layersAt, load, type Memory } from "../domain/memory.js";
import { wrap } from "../domain/operations.js";
import { type Reader, unknownReader, zeroReader } from "../domain/readers.js";
import { lengthOf, terminated, withLength } from "../domain/strings.js";
import { add, number, plus, subtract, ZERO } from "../domain/sums.js";
import { BYTE, view } from "../domain/symbols.js";
import { constantIn, type Scalar, type Term } from "../domain/term.js";
import type { Execution } from "./execution.js";
import { scalarOf, textOf } from "./scalars.js";

/** Of a struct that is copied, this many fields are followed one by one. */
const MOST_FIELDS_COPIED = 24;
const SIGNED_WORD = { low: -(2n ** 63n), high: 2n ** 63n - 1n };
const scalars = new WeakMap<Expression, Scalar>();

function cellOf(expression: Expression): string | undefined {
  if (expression.kind === "variable")
    return expression.variable.storage === "global" ? expression.variable.name : undefined;
  if (expression.kind === "element")
    return expression.pointer.type.kind === "array" ? cellOf(expression.pointer) : undefined;
  return expression.kind === "field" ? expression.key : undefined;
}

function scalarAt(expression: Expression): Scalar {
  const scalar = scalars.get(expression) ?? scalarOf(expression.type, textOf(expression), cellOf(expression));
  scalars.set(expression, scalar);
  return scalar;
}

/** `pointer + index`, in elements of what it points to. */
export function advance(pointer: Term, type: CType, index: Term, sign = 1n): Term {
  // `p + (size_t) -1` is one back.
  const steps = constantIn(index) === undefined ? index : wrap(index, SIGNED_WORD, false);
  return add(pointer, steps, sign * BigInt(points(type) ? extentOf(pointeeOf(type)) : 1));
}

export function addressOf(execution: Execution, expression: Expression): Term {
  switch (expression.kind) {
    case "variable":
      return execution.addressOf(expression.variable);
    case "element":
      return advance(
        execution.evaluate(expression.pointer),
        expression.pointer.type,
        execution.evaluate(expression.index),
      );
    case "field":
      return plus(addressOf(execution, expression.of), expression.offset);
    default:
      // The value of a struct is its address.
      return execution.evaluate(expression);
  }
}

/** An array within an object has bounds of its own. One of a single element ends a struct, and stands for many. */
function arrayAt(address: Term, expression: Expression): Term {
  const bytes = bytesOf(expression.type);
  const isOpen = expression.type.kind === "array" && (expression.type.length ?? 0) <= 1;
  return expression.kind === "variable" || bytes === undefined || isOpen
    ? address
    : view(address, bytes, textOf(expression));
}

/** A struct with pointers is the program's own, and not cast from bytes. Its fields are reached all the time. */
function isOwnField(expression: Expression): boolean {
  if (expression.kind !== "field") return false;
  const { of } = expression;
  const layout = of.type.kind === "struct" ? of.type.layout() : undefined;
  const isOwn = !layout?.bytes || layout.fields.some(({ type }) => type.kind === "pointer");
  return of.kind === "element" ? isOwn && of.index.kind === "constant" : of.kind !== "field" || isOwnField(of);
}

function oblige(execution: Execution, is: "read" | "write", expression: Expression, address: Term): void {
  if (expression.kind === "variable" || isOwnField(expression) || !execution.program.rules.reports.index) return;
  const step = execution.step("use", expression.line, `${nameOf(expression) ?? "pointer"}[]`);
  execution.oblige({ is, address, length: number(bytesOf(expression.type) ?? 1), step, expression, isPiece: true });
}

function noteExtent(execution: Execution, { of, name, offset }: Field, address: Term, start: Term): void {
  const fields = (of.type.kind === "struct" && of.type.layout()?.fields) || [];
  const field = execution.extents.has(start.id) ? undefined : extentAmongFields(fields, name);
  if (!field) return;
  const value = execution.load(plus(address, field.offset - offset), scalarOf(field.type, field.name));
  execution.extents.set(start.id, {
    start,
    size: points(field.type) ? subtract(value, start) : value,
    name,
  });
}

export function readAt(execution: Execution, expression: Expression, address: Term): Term {
  const { type } = expression;
  if (type.kind === "array") return arrayAt(address, expression);
  oblige(execution, "read", expression, address);
  if (type.kind === "struct") return address;
  if (type.kind === "number" && type.isFloat) return execution.unknown(expression, scalarAt(expression));
  const value = execution.load(address, scalarAt(expression));
  if (expression.kind === "field" && type.kind === "pointer") noteExtent(execution, expression, address, value);
  if (execution.loop && expression.kind === "element" && bytesOf(type) === 1)
    execution.characters.push({ address, value });
  return value;
}

/** Reads what lies at `source` now, wherever it is copied to. */
export function copier(memory: Memory, source: Term): Reader {
  return (offset, scalar) => load(memory, add(source, offset), scalar);
}

function scalarsIn(type: CType, at: number, found: [number, Scalar][] = [], cell?: string): [number, Scalar][] {
  if (type.kind === "struct")
    for (const { name, type: inner, offset } of type.layout()?.isUnion ? [] : (type.layout()?.fields ?? [])) {
      if (found.length < MOST_FIELDS_COPIED) scalarsIn(inner, at + offset, found, `${type.tag}.${name}`);
    }
  else if (type.kind !== "array") found.push([at, scalarOf(type, cell?.split(".").at(-1), cell)]);
  return found;
}

/** Notes a value that other entries into the program may find. That of a known cell is noted as the function ends. */
function keep(
  execution: Execution,
  address: Term,
  { cell, points: isPointer }: Scalar,
  value: Term,
  line: number,
): void {
  const [target] = cell === undefined || constantIn(value) !== undefined ? [] : targetsOf(address);
  if (cell === undefined || !target || isOnStack(target.base) || !execution.state) return;
  const step = execution.step("store", line, cell.replace(/.*\./, ""));
  const pointee = isPointer ? execution.load(value, BYTE) : undefined;
  if (constantIn(target.offset) === undefined)
    execution.kept.push({ cell, address, value, pointee, step, path: execution.state.path });
  else execution.stores.set(cell, step);
}

export function copyStruct(execution: Execution, address: Term, source: Term, type: CType, line: number): void {
  const read = copier(execution.memory, source);
  execution.memory = fill(execution.memory, address, number(extentOf(type)), read, layersAt(execution.memory, source));
  for (const [offset, scalar] of scalarsIn(type, 0)) {
    const value = read(number(offset), scalar);
    if (offset < UNKNOWN_EXTENT) execution.store(plus(address, offset), scalar, value);
    keep(execution, plus(address, offset), scalar, value, line);
  }
}

function placeItems(execution: Execution, address: Term, list: List): void {
  for (const { offset, type, value } of list.placed) {
    const at = plus(address, offset);
    if (value.kind === "list") placeItems(execution, at, value);
    else if (type.kind === "array" || type.kind === "struct") initialise(execution, at, type, value);
    else if (value.kind !== "constant" || value.value !== 0)
      execution.store(at, scalarOf(type), execution.convert(execution.evaluate(value), value.type, type));
  }
}

/** An array or a struct gets a list, a string or another struct. */
export function initialise(execution: Execution, address: Term, type: CType, written: Expression): void {
  const value = withoutCasts(written);
  const length = number(extentOf(type));
  if (value.kind === "list") {
    const rest = value.isWhole ? zeroReader : unknownReader(execution.seedOf(value), execution.block);
    execution.memory = fill(execution.memory, address, length, rest);
    placeItems(execution, address, value);
  } else if (value.kind === "string") {
    const text = execution.evaluate(value);
    const filled = fill(execution.memory, address, length, copier(undefined, text));
    execution.memory = withLength(filled, view(address, extentOf(type), ""), lengthOf(undefined, text));
  } else copyStruct(execution, address, execution.evaluate(value), type, value.line);
}

export function writeAt(execution: Execution, target: Expression, address: Term, value: Term): void {
  oblige(execution, "write", target, address);
  if (target.type.kind === "struct") {
    copyStruct(execution, address, value, target.type, target.line);
    return;
  }
  const [scalar, before] = [scalarAt(target), execution.memory];
  execution.store(address, scalar, value);
  if (target.kind === "element" && scalar.bytes === 1 && value.id === ZERO.id)
    execution.memory = terminated(execution.memory, before, address);
  keep(execution, address, scalar, value, target.line);
}
