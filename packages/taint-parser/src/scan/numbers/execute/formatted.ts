// The length and the content of the string that a call such as `sprintf` makes.

import { readFormat } from "../../parse/formats.js";
import { withoutCasts } from "../../parse/syntax.js";
import { commonType, INT } from "../../parse/types.js";
import type { Propagator } from "../../rules/rule-data.js";
import { below, choose, max, min } from "../domain/conditions.js";
import type { Reader } from "../domain/readers.js";
import { add, number, ONE, plus, subtract, ZERO } from "../domain/sums.js";
import { guess, LENGTHS } from "../domain/symbols.js";
import type { Range, Term } from "../domain/term.js";
import type { LibraryCall } from "./library-call.js";

/** Of a fraction or an address. */
const OTHER_DIGITS: Range = { low: 1n, high: 20n };
const LARGEST_COUNTED = 2n ** 32n;

export function formatted(at: LibraryCall, { format = 0 }: Propagator): { length: Term; source: Reader } {
  const first = format + 1;
  const written = at.call.args[format];
  const { conversions, plainLength } = readFormat(written, "print", at.args.length - first);
  const texts = conversions.filter(({ is }) => is === "string").map(({ argument }) => at.firstByte(first + argument));
  if (written && withoutCasts(written).kind !== "string") {
    const from = [format, ...conversions.map(({ argument }) => first + argument)].map((slot) => at.firstByte(slot));
    return { length: guess(at.seed(), at.describe(LENGTHS), from), source: at.unknownReader(from) };
  }
  const lengths = conversions.map(({ argument, is, most, least = 0, base, isUnsigned }): Term => {
    const slot = first + argument;
    if (is === "character") return ONE;
    if (is !== "string") {
      const promoted = commonType(at.type(slot), INT);
      const type = promoted.kind === "number" && isUnsigned ? ({ ...promoted, sign: "unsigned" } as const) : promoted;
      const digits = base
        ? digitsOf(at.execution.fit(at.value(slot), type, false), BigInt(base))
        : at.unknown(OTHER_DIGITS);
      return max(number(least), digits);
    }
    const cap =
      typeof most === "object" ? at.size(first + most.argument) : most === undefined ? undefined : number(most);
    return max(number(least), cap ? min(at.length(slot), cap) : at.length(slot));
  });
  return {
    length: lengths.reduce((sum, each) => add(sum, each), number(plainLength)),
    source: at.unknownReader(texts),
  };
}

/** The characters of a number, with its sign. Past the digits of an `int`, it is taken to have the most that it can. */
function digitsOf(value: Term, base: bigint): Term {
  const countOf = (of: bigint): Term => number(of.toString(Number(base)).length);
  const from = (size: Term, limit: bigint): Term =>
    size.high < limit || limit > LARGEST_COUNTED
      ? countOf(size.high)
      : choose(below(size, number(limit)), countOf(limit - 1n), from(size, limit * base));
  const positive = from(value, base);
  return value.low < 0n ? choose(below(value, ZERO), plus(from(subtract(ZERO, value), base), 1), positive) : positive;
}
