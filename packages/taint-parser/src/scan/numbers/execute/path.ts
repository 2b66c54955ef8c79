// The conditions that lead to a point, and what follows from them without the solver. A term that is made smaller
// here stays small in every caller and every question.
import { get, type IntMap, set } from "../../int-map.js";
import { all, conjunctsOf, isFalse, isTrue, not, TRUE } from "../domain/conditions.js";
import type { Id } from "../domain/identity.js";
import { wrap } from "../domain/operations.js";
import { once, shallow } from "../domain/substitute.js";
import { add, combination, partsOf, subtract } from "../domain/sums.js";
import type { Range, Term } from "../domain/term.js";

/** The last condition first. */
export interface Path {
  readonly condition: Term;
  readonly before: Path | undefined;
  readonly length: number;
  /** The ids of the conjuncts of all of them. */
  readonly known: IntMap<Id>;
}

export const NO_CONDITIONS: Path = { condition: TRUE, before: undefined, length: 0, known: undefined };

/** A path is judged by this many of its last conditions, and bounds are looked for in this many. */
export const MOST_CONDITIONS = 120;
const RECENT_BOUNDS = 24;
/** How far is looked into a condition, and into a value. */
const DEEPEST = { bound: 10, condition: 4, value: 12 } as const;

const keyOf = (id: Id): number => id % 2 ** 30;

export function conditionsOf(path: Path, since?: Path): Term[] {
  const conditions: Term[] = [];
  for (
    let at: Path | undefined = path;
    at?.before && at !== since && conditions.length < MOST_CONDITIONS;
    at = at.before
  )
    conditions.push(at.condition);
  return conditions.reverse();
}

export const guardOf = (path: Path): (() => Term) => once(() => shallow(all(conditionsOf(path)), 0));

/** Undefined where the path leaves it open. */
function truthOn(path: Path, condition: Term, depth: number = DEEPEST.condition): boolean | undefined {
  if (isTrue(condition) || isFalse(condition)) return isTrue(condition);
  const isKnown = ({ id }: Term): boolean => get(path.known, keyOf(id)) === id;
  if (isKnown(condition) || isKnown(not(condition))) return isKnown(condition);
  if (depth === 0 || (condition.kind !== "and" && condition.kind !== "not")) return undefined;
  const parts = condition.operands.map((each) => truthOn(path, each, condition.kind === "not" ? depth : depth - 1));
  if (condition.kind === "not") return parts[0] === undefined ? undefined : !parts[0];
  return parts.includes(false) ? false : parts.includes(undefined) ? undefined : true;
}

/** Undefined where the path rules it out. */
export function extended(path: Path, condition: Term): Path | undefined {
  const holds = truthOn(path, condition);
  if (holds !== undefined) return holds ? path : undefined;
  const added = shallow(condition, 0);
  const known = [added, ...conjunctsOf(added)].reduce((ids, { id }) => set(ids, keyOf(id), id), path.known);
  return { condition: added, before: path, length: path.length + 1, known };
}

/** Without the choices that the path has made, as `if (get(&n) < 0) return;` makes that of what `n` holds. */
export function valueOn(path: Path, term: Term, depth: number = DEEPEST.value): Term {
  if (term.kind === "wrap") {
    const inner = valueOn(path, term.operands[0] as Term, depth);
    return inner === term.operands[0] ? term : wrap(inner, term, term.isOverflow);
  }
  if (term.kind === "sum") {
    const parts = term.parts.map(([factor, atom]) => [factor, valueOn(path, atom, depth)] as const);
    return parts.every(([, part], at) => part === term.parts[at]?.[1]) ? term : combination(term.constant, parts);
  }
  if (term.kind !== "choice" || depth === 0) return term;
  const [condition, yes, no] = term.operands as [Term, Term, Term];
  const holds = truthOn(path, condition);
  return holds === undefined ? term : valueOn(path, holds ? yes : no, depth - 1);
}

/** Whether one of the last comparisons keeps a term within a range. That spares most wraps, and the solver their cases. */
export function keepsWithin(path: Path, term: Term, range: Range): boolean {
  let [isAbove, isBelow] = [term.low >= range.low, term.high <= range.high];
  const atoms = partsOf(term);
  const use = (condition: Term): void => {
    if (condition.kind === "and") condition.operands.forEach(use);
    const limit = condition.kind === "at-most-zero" ? condition.operands[0] : undefined;
    if (!limit || !partsOf(limit).some(([, { id }]) => atoms.some(([, atom]) => atom.id === id))) return;
    isAbove ||= add(term, limit).low >= range.low;
    isBelow ||= subtract(term, limit).high <= range.high;
  };
  let at: Path | undefined = path;
  for (; at && at.length > path.length - RECENT_BOUNDS && !(isAbove && isBelow); at = at.before)
    if (at.condition.depth <= DEEPEST.bound || at.condition.kind !== "and") use(at.condition);
  return isAbove && isBelow;
}
