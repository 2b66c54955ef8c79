// C's types as ranges.
import { type Expression, withoutCasts } from "../../parse/syntax.js";
import { bytesOf, type CType } from "../../parse/types.js";
import { ADDRESSES } from "../domain/symbols.js";
import { NUMBER, POINTER, type Range, type Scalar, UNTYPED } from "../domain/term.js";

const WORD_BYTES = 8;
const UNTYPED_RANGE: Range = { low: -(2n ** 47n), high: 2n ** 47n };
const LONGEST_NAME = 60;
const RANGES = Array.from({ length: 65 }, (_, bits): readonly [unsigned: Range, signed: Range] => {
  const count = 2n ** BigInt(bits);
  return [
    { low: 0n, high: count - 1n },
    { low: -count / 2n, high: count / 2n - 1n },
  ];
});

/** A plain `char` is taken as unsigned, so that no finding rests on one machine's choice. */
export function rangeOf(type: CType): Range {
  if (type.kind === "number")
    return RANGES[type.bits ?? type.bytes * 8]?.[Number(type.sign === "signed")] ?? UNTYPED_RANGE;
  return type.kind === "unknown" || type.kind === "struct" ? UNTYPED_RANGE : ADDRESSES;
}

export function scalarOf(type: CType, name = "", cell?: string): Scalar {
  const { low, high } = rangeOf(type);
  const points =
    type.kind === "number" ? NUMBER : type.kind === "unknown" || type.kind === "struct" ? UNTYPED : POINTER;
  return { low, high, bytes: (points !== UNTYPED && bytesOf(type)) || WORD_BYTES, points, name, cell };
}

/** About as it is written. */
export function textOf(written: Expression): string {
  const spell = (each: Expression): string => {
    const expression = withoutCasts(each);
    switch (expression.kind) {
      case "variable":
        return expression.variable.name;
      case "constant":
        return expression.name ?? String(expression.value ?? "…");
      case "field": {
        const { of, name } = expression;
        const isArrow =
          of.kind === "element" &&
          of.index.kind === "constant" &&
          of.index.value === 0 &&
          of.pointer.type.kind !== "array";
        return isArrow ? `${spell(of.pointer)}->${name}` : `${spell(of)}.${name}`;
      }
      case "element":
        return `${spell(expression.pointer)}[${spell(expression.index)}]`;
      case "address":
        return spell(expression.of);
      case "assign":
        return spell(expression.target);
      case "binary":
        return `(${spell(expression.left)} ${expression.operator} ${spell(expression.right)})`;
      case "call":
        return `${spell(expression.callee)}()`;
      default:
        return expression.kind === "function" ? expression.name : "…";
    }
  };
  return spell(written).slice(0, LONGEST_NAME);
}
