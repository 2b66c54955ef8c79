// What the outside gives a function that nothing in the program calls.
import { extentOf, offsetOf } from "../../parse/layout.js";
import type { Body, Variable } from "../../parse/syntax.js";
import { type CType, pointeeOf, points, UNKNOWN as UNKNOWN_TYPE } from "../../parse/types.js";
import type { Rules } from "../../rules/compile-rules.js";
import { extentAmongParameters } from "../../rules/extents.js";
import { SENTENCES, sourcesFor } from "../../rules/parameter-sources.js";
import type { ParameterSource } from "../../rules/rule-data.js";
import { TRUE } from "../domain/conditions.js";
import { mixText } from "../domain/identity.js";
import { type Memory, store } from "../domain/memory.js";
import { add, plus } from "../domain/sums.js";
import { DATA, LENGTHS, object, symbol, UNKNOWN } from "../domain/symbols.js";
import { lesser, type Term } from "../domain/term.js";
import type { Arguments } from "../execute/binding.js";
import { seedOf } from "../execute/execution.js";
import { scalarOf } from "../execute/scalars.js";

/** Of an array of structs with untrusted fields. A trusted application gets four. */
const ELEMENTS = 4;

export function entryArguments(callee: Body, rules: Rules): Arguments {
  const seed = seedOf(callee);
  let memory: Memory;
  function untrusted(name: string, type: CType, holds: ParameterSource["holds"], size?: Term): Term {
    const [sentence, parameter] = [`${name} ${SENTENCES[holds]}`, name.split("[", 1)[0]];
    const trail = { kind: "source", body: callee, line: callee.line, name: sentence, parameter } as const;
    const [own, scalar] = [mixText(seed, name), scalarOf(type, name)];
    if (holds === "number") return symbol(own, DATA, { ...scalar, trail, block: 0 });
    if (holds === "size")
      return symbol(own, DATA, { name, low: 0n, high: lesser(scalar.high, LENGTHS.high), trail, block: 0 });
    return object(own, { is: holds === "strings" ? holds : "data" }, "static", { name, trail, block: 0 }, size);
  }

  function withFields({ name, type }: Variable, sources: readonly ParameterSource[]): Term {
    const struct = points(type) ? pointeeOf(type) : type;
    const whole = object(mixText(seed, name), { is: "input" }, "static", { name, block: 0 });
    for (let element = 0; element < (points(type) ? ELEMENTS : 1); element++) {
      const fields = sources.map(({ field = "", holds }) => {
        let [at, offset] = [struct, element * extentOf(struct)];
        for (const step of field.split(".")) {
          offset += offsetOf(at, step);
          at = (at.kind === "struct" && at.layout()?.fields.find((each) => each.name === step)?.type) || UNKNOWN_TYPE;
        }
        return { name: `${name}[${element}].${field}`, owner: field.replace(/\w*$/, ""), holds, offset, type: at };
      });
      for (const field of fields) {
        const size = fields.find(({ holds, owner }) => holds === "size" && owner === field.owner);
        const value = untrusted(field.name, field.type, field.holds, size && untrusted(size.name, size.type, "size"));
        memory = store(memory, plus(whole, field.offset), scalarOf(field.type, field.name), value, () => TRUE);
      }
    }
    return whole;
  }

  const args: Term[] = [];
  for (const [at, parameter] of callee.parameters.entries()) {
    const { name, type } = parameter;
    const sources = sourcesFor(callee, parameter, rules);
    const [first] = sources;
    if (first?.field) args[at] = withFields(parameter, sources);
    else if (first) {
      const beside =
        first.holds === "data" || first.holds === "shared" ? extentAmongParameters(callee.parameters, at) : undefined;
      const size = beside && untrusted(beside.name, beside.type, "size");
      const pointer = untrusted(name, type, first.holds, size);
      args[at] ??= pointer;
      if (beside && size) args[callee.parameters.indexOf(beside)] = points(beside.type) ? add(pointer, size) : size;
    } else args[at] ??= symbol(mixText(seed, name), UNKNOWN, { ...scalarOf(type, name), block: 0 });
  }
  return { callee, args, memory };
}
