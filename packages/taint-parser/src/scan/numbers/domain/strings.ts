// The lengths of strings. An array keeps the offset of the zero that ends its string.
import { sizeOf, type Target, targetsOf } from "./addresses.js";
import { atMost, choose, max, min } from "./conditions.js";
import { type Content, endOfString, lengthFromBytes } from "./content.js";
import { contentOf, type Memory, update } from "./memory.js";
import { add, number, plus, subtract, ZERO } from "./sums.js";
import { guess, inputLength, LENGTHS } from "./symbols.js";
import { constantIn, type Term } from "./term.js";

function startOf({ offset, arrays: [array] }: Target): number | undefined {
  const start = array ? constantIn(subtract(offset, array.offset)) : 0n;
  return start === undefined ? undefined : Number(start);
}

function lengthAt(content: Content, target: Target): Term {
  const { offset, arrays, base } = target;
  const start = startOf(target);
  const own = lengthFromBytes(content, offset);
  const isTold = start !== undefined && content.ends.has(start);
  const size = sizeOf(base);
  const room = arrays[0] ? subtract(number(arrays[0].bytes), arrays[0].offset) : size && subtract(size, offset);
  const fitting = (length: Term): Term => (room ? min(length, max(ZERO, plus(room, -1))) : length);
  const isCallers = own.kind === "symbol" && own.role.is === "input-length";
  if (!isTold && isCallers) return arrays[0] ? fitting(inputLength(add(arrays[0].view, arrays[0].offset))) : own;
  if (start === undefined) return fitting(own);
  const end = endOfString(content, start);
  const rest = isTold ? subtract(end, offset) : fitting(subtract(end, offset));
  // Past the first zero, another string may begin.
  return constantIn(offset) === BigInt(start) ? rest : choose(atMost(offset, end), rest, fitting(own));
}

export function lengthOf(memory: Memory, address: Term): Term {
  const targets = targetsOf(address);
  const lengths = targets.map((target) => lengthAt(contentOf(memory, target.base), target));
  const last = lengths.pop() ?? guess(address.id, { ...LENGTHS, name: "", block: 0 }, [address]);
  return lengths.reduceRight((rest, length, at) => choose((targets[at] as Target).guard, length, rest), last);
}

function withEnd(
  memory: Memory,
  address: Term,
  endOf: (content: Content, target: Target, start: number) => Term,
): Memory {
  return update(memory, address, (content, target) => {
    const start = startOf(target);
    return start === undefined
      ? content
      : { ...content, ends: new Map(content.ends).set(start, endOf(content, target, start)) };
  });
}

/** A string of that length now lies at the address. One that does not start its array was appended. */
export function withLength(memory: Memory, address: Term, length: Term): Memory {
  return withEnd(memory, address, (_, { offset }) => add(offset, length));
}

/** A zero was stored at the address, in the memory `before`. */
export function terminated(memory: Memory, before: Memory, address: Term): Memory {
  return withEnd(memory, address, ({ base }, target, start) => {
    const first = {
      ...target,
      offset: number(start),
      arrays: target.arrays.slice(0, 1).map((array) => ({ ...array, offset: ZERO })),
    };
    const old = contentOf(before, base);
    // What it held may have had no end at all.
    const length = old.ends.has(start) || !sizeOf(base) ? lengthAt(old, first) : lengthFromBytes(old, first.offset);
    return min(target.offset, plus(length, start));
  });
}
