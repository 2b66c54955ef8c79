// A function that only takes a few bytes at a pointer, as `get16(p)` does, cannot check that they are there. Its accesses
// become those of its callers, so that a finding stands where the check belongs.
import { groupBy } from "../../../group-by.js";
import { targetsOf } from "../domain/addresses.js";
import { all } from "../domain/conditions.js";
import { number, offsetOf, plus } from "../domain/sums.js";
import { constantIn, greater, lesser, symbolsIn, type Term } from "../domain/term.js";
import { conditionsOf } from "./path.js";
import type { Obligation, Piece } from "./summary.js";

const MOST_PIECES = 4;
const MOST_CONDITIONS = 2;

const isParameter = (term: Term | undefined): boolean => term?.kind === "symbol" && term.role.is === "parameter";

function isPlain({ is, address, length, path, loop, isPiece }: Obligation): boolean {
  const [target, other] = targetsOf(address);
  if (!isPiece || !target || other || loop || path.length > MOST_CONDITIONS || constantIn(length) === undefined)
    return false;
  const { base, offset, arrays } = target;
  const isGiven =
    isParameter(base) || (base.kind === "symbol" && base.role.is === "input" && isParameter(base.operands[0]));
  const indices = symbolsIn([offset]);
  return (
    isGiven &&
    arrays.length === 0 &&
    (indices.length === 0 || (is === "read" && indices.every(isParameter))) &&
    !symbolsIn(conditionsOf(path)).some((each) => isParameter(each) && !each.points)
  );
}

/** Neighbouring bytes are one piece. `rest` stays with the function. */
export function piecesAmong(obligations: readonly Obligation[]): { pieces: Piece[]; rest: readonly Obligation[] } {
  const plain = new Set(obligations.filter(isPlain));
  const startOf = ({ address }: Obligation): Term => plus(address, -offsetOf(address));
  const groups = groupBy([...plain], (each) => `${each.is} ${startOf(each).id} ${all(conditionsOf(each.path)).id}`);
  if (groups.size > MOST_PIECES) return { pieces: [], rest: obligations };
  const pieces = [...groups.values()].map((group): Piece => {
    const [first] = group as [Obligation];
    const from = group.map(({ address }) => offsetOf(address)).reduce(lesser);
    const to = group.map(({ address, length }) => offsetOf(address) + length.high).reduce(greater);
    return {
      is: first.is,
      address: plus(startOf(first), from),
      length: number(to - from),
      guard: all(conditionsOf(first.path)),
    };
  });
  return { pieces, rest: obligations.filter((each) => !plain.has(each)) };
}
