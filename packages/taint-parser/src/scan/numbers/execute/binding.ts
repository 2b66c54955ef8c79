// A callee's terms as its caller sees them.
import type { Body } from "../../parse/syntax.js";
import { followedBy, type Step } from "../../trail.js";
import { targetsOf } from "../domain/addresses.js";
import type { Content } from "../domain/content.js";
import type { Id } from "../domain/identity.js";
import { fill, layersAt, load, type Memory, store } from "../domain/memory.js";
import type { Reader } from "../domain/readers.js";
import { lengthOf, withLength } from "../domain/strings.js";
import { Substitution } from "../domain/substitute.js";
import { number, plus } from "../domain/sums.js";
import { ADDRESSES, guess, symbol, UNKNOWN } from "../domain/symbols.js";
import { constantIn, type SymbolTerm, type Term } from "../domain/term.js";
import type { Effects } from "./summary.js";

export interface Arguments {
  readonly callee: Body;
  readonly args: readonly Term[];
  readonly memory: Memory;
}

/** `inCaller` translates the addresses that the symbol holds. Undefined for a symbol of the callee's own. */
export function givenFor(
  old: SymbolTerm,
  { callee, args, memory }: Arguments,
  inCaller: Substitution,
): Term | undefined {
  const { role, operands } = old;
  if (role.is === "parameter")
    return args[callee.parameters.indexOf(role.variable)] ?? guess(old.id, { ...old, block: 0 }, []);
  if (role.is === "input") return load(memory, inCaller.apply(operands[0] as Term), role.scalar);
  return role.is === "input-length" ? lengthOf(memory, inCaller.apply(operands[0] as Term)) : undefined;
}

/** `back` is the step by which the callee's data comes to the caller. */
export function bind(given: Arguments, seed: Id, block: number, back?: Step): Substitution {
  return new Substitution({
    seed,
    block,
    replace: (old, own) => givenFor(old, given, own),
    trailOf: ({ trail }) => followedBy(trail, back),
  });
}

/** Stands for the offset that the caller will read at. */
const OFFSET = symbol(6, UNKNOWN, { low: -ADDRESSES.high, high: ADDRESSES.high, name: "" });

export function translatedReader(reader: Reader, substitution: Substitution, start: number): Reader {
  return (offset, scalar) => {
    const own = plus(offset, start);
    if (constantIn(offset) !== undefined) return substitution.apply(reader(own, scalar));
    const template = substitution.apply(reader(OFFSET, scalar));
    return new Substitution({
      seed: 0,
      renames: () => false,
      replace: ({ id }) => (id === OFFSET.id ? own : undefined),
    }).apply(template);
  };
}

const LARGEST_SPAN = Number(ADDRESSES.high);

function applyWrite(
  memory: Memory,
  { base, cells, ends, reader, changed, layers }: Content,
  binding: Substitution,
  guard: () => Term,
): Memory {
  const pointer = binding.apply(base);
  if (targetsOf(pointer).length === 0) return memory;
  let result = memory;
  for (const span of changed) {
    // What lies before the pointer is seldom meant, where only the sign of an index is not known.
    const from = span.to > 0 ? Math.max(0, span.from) : Math.max(-LARGEST_SPAN, span.from);
    const length = number(Math.max(0, Math.min(LARGEST_SPAN, span.to) - from));
    result = fill(
      result,
      plus(pointer, from),
      length,
      translatedReader(reader, binding, from),
      layers + layersAt(memory, pointer),
    );
  }
  for (const { offset, scalar, value } of cells)
    result = store(result, plus(pointer, offset), scalar, binding.apply(value), guard);
  for (const [start, end] of ends) result = withLength(result, plus(pointer, start), plus(binding.apply(end), -start));
  return result;
}

/** The binding reads the memory before the call, so the writes do not see each other. */
export function applyWrites(memory: Memory, { writes }: Effects, binding: Substitution, guard: () => Term): Memory {
  return writes.reduce((result, content) => applyWrite(result, content, binding, guard), memory);
}
