// The objects of global variables. One that nothing changes holds its initial value.
import { memo } from "../../../memo.js";
import { type Body, constantOf, type Expression, forEachIn, type Variable, withoutCasts } from "../../parse/syntax.js";
import { bytesOf } from "../../parse/types.js";
import { mixText } from "../domain/identity.js";
import { number } from "../domain/sums.js";
import { object } from "../domain/symbols.js";
import type { Holds, Term } from "../domain/term.js";

export function textObject(text: string): Term {
  return object(
    mixText(7, text),
    { is: "text", text },
    "static",
    { name: "a string literal" },
    number(text.length + 1),
  );
}

export class Globals {
  private readonly addresses = new Map<Variable, Term>();
  private readonly changed = new Set<Variable>();

  constructor(bodies: readonly Body[], initialised: Iterable<Variable>) {
    const note = (written: Expression): void => {
      if (written.kind === "variable") this.changed.add(written.variable);
    };
    const noteAddresses = (expression: Expression): void =>
      forEachIn(expression, (each) => each.kind === "address" && note(each.of));
    for (const { assignments, calls } of bodies) {
      for (const { target, value } of assignments) {
        note(target);
        noteAddresses(value);
      }
      for (const { args } of calls) args.forEach(noteAddresses);
    }
    for (const { initial } of initialised) if (initial) noteAddresses(initial);
  }

  /** Of a number or a pointer that keeps its initial value. */
  valueFor(variable: Variable): Term | undefined {
    const initial = variable.initial && withoutCasts(variable.initial);
    if (!initial || this.changed.has(variable) || variable.type.kind === "array") return undefined;
    const value = constantOf(initial);
    // A flag that is zero here may be set by code that is not.
    return initial.kind === "string" ? textObject(initial.text) : value ? number(value) : undefined;
  }

  addressOf(variable: Variable): Term {
    return memo(this.addresses, variable, (): Term => {
      const { name, type } = variable;
      const bytes = bytesOf(type);
      const size = bytes === undefined ? undefined : number(bytes);
      return object(mixText(this.addresses.size, name), holdsOf(variable), "static", { name }, size);
    });
  }
}

function holdsOf({ isConst, initial }: Variable): Holds {
  if (isConst && initial?.kind === "string") return { is: "text", text: initial.text };
  const range = isConst && initial?.kind === "list" ? initial.range : undefined;
  if (range && range.low >= 0) return { is: "table", range: { low: BigInt(range.low), high: BigInt(range.high) } };
  return { is: isConst ? "nothing" : "input" };
}
