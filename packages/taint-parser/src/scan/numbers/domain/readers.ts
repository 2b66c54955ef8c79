// A reader says what some bytes hold at an offset: untrusted data, zeros, or what an object starts with.
import { type Id, mix } from "./identity.js";
import { wrap } from "./operations.js";
import { shallow } from "./substitute.js";
import { add, number, ZERO } from "./sums.js";
import { DATA, guess, input, object, symbol, UNKNOWN } from "./symbols.js";
import { type Atom, constantIn, NUMBER, type Scalar, type SymbolTerm, type Term } from "./term.js";

export type Reader = (offset: Term, scalar: Scalar) => Term;

export const seedOf = (id: Id, { bytes, low }: Scalar): Id => mix(id, 2 * bytes + Number(low < 0n));

/** A value as a scalar of another sign reads it. */
export function asScalar(value: Term, scalar: Scalar): Term {
  return scalar.points === NUMBER ? wrap(value, scalar, false) : value;
}

export function dataReader(source: SymbolTerm): Reader {
  return (offset, scalar) => {
    const { low, high, name, points } = scalar;
    // One symbol stands for the bytes, whichever sign they are read with.
    const range = points === NUMBER ? { low: 0n, high: high - low } : { low, high };
    const seed = mix(source.id, scalar.bytes);
    const description = { ...range, name, points, block: source.block, trail: source.trail };
    return asScalar(symbol(seed, DATA, description, [offset]), scalar);
  };
}

export function unknownReader(seed: Id, block: number | undefined, from: readonly Term[] = []): Reader {
  return (offset, scalar) =>
    from.length > 0
      ? guess(mix(seedOf(seed, scalar), offset.id), { ...scalar, block }, from)
      : symbol(seedOf(seed, scalar), UNKNOWN, { ...scalar, block }, [offset]);
}

export const zeroReader: Reader = () => ZERO;

export function firstReader(base: Atom): Reader {
  const holds = base.kind === "symbol" && base.role.is === "object" ? base.role.holds : undefined;
  if (!holds || holds.is === "input") return (offset, scalar) => input(add(base, offset), scalar);
  const { id, block, trail } = base as SymbolTerm;
  const unknown = unknownReader(id, block);
  switch (holds.is) {
    case "zeros":
      return zeroReader;
    case "data":
      return dataReader(base as SymbolTerm);
    case "strings":
      return (offset, { name }) => object(mix(id, offset.id), { is: "data" }, "static", { name, block, trail });
    case "table":
      return (offset, scalar) => unknown(offset, { ...scalar, ...holds.range });
    case "text":
      return (offset, scalar) => {
        const at = scalar.bytes === 1 ? constantIn(offset) : undefined;
        return at === undefined
          ? unknown(offset, scalar)
          : asScalar(number(holds.text.charCodeAt(Number(at)) || 0), scalar);
      };
    case "nothing":
      return unknown;
  }
}

export function remembering(reader: Reader): Reader {
  let known: Map<Id, Term> | undefined;
  return (offset, scalar) => {
    const key = seedOf(offset.id + scalar.points, scalar);
    known ??= new Map();
    const value = known.get(key) ?? shallow(reader(offset, scalar), 0);
    known.set(key, value);
    return value;
  };
}
