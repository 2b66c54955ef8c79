// Untrusted bytes and the lengths of their strings are symbols of their own. This is what ties them to each other.
import { and, atMost, below, equal, implies, isZero, notZero } from "../domain/conditions.js";
import { firstByteOf } from "../domain/content.js";
import { add } from "../domain/sums.js";
import type { SymbolTerm, Term } from "../domain/term.js";

const placeOf = ({ operands }: SymbolTerm): Term => operands[0] as Term;

function endsString(byte: SymbolTerm, length: SymbolTerm): Term[] {
  const first = firstByteOf(length) as SymbolTerm;
  if (first.seed !== byte.seed) return [];
  const [at, end] = [placeOf(byte), add(placeOf(first), length)];
  return [
    implies(equal(at, end), isZero(byte)),
    implies(and(atMost(placeOf(first), at), below(at, end)), notZero(byte)),
  ];
}

export class Bytes {
  private readonly reads: SymbolTerm[] = [];
  private readonly lengths: SymbolTerm[] = [];

  /** What holds between a symbol and those that came before it. */
  meet(symbol: SymbolTerm): Term[] {
    const { reads, lengths } = this;
    if (firstByteOf(symbol)?.operands.length) {
      lengths.push(symbol);
      return reads.flatMap((byte) => endsString(byte, symbol));
    }
    if (symbol.role.is !== "data" || symbol.operands.length === 0) return [];
    const same = reads
      .filter(({ seed }) => seed === symbol.seed)
      .map((other) => implies(equal(placeOf(symbol), placeOf(other)), equal(symbol, other)));
    reads.push(symbol);
    return [...same, ...lengths.flatMap((length) => endsString(symbol, length))];
  }
}
