// What one entry into the program leaves in a global or a field, another may read.
import { memo } from "../../../memo.js";
import { followedBy, type Trail } from "../../trail.js";
import { isOnStack, sizeOf, targetsOf } from "../domain/addresses.js";
import { mixText } from "../domain/identity.js";
import { Substitution } from "../domain/substitute.js";
import { ZERO } from "../domain/sums.js";
import { guess } from "../domain/symbols.js";
import { INPUT, type SymbolTerm, TAINTED, type Term, UNTRUSTED, walk } from "../domain/term.js";
import type { Kept } from "../execute/summary.js";
import type { Context } from "./context.js";
import type { Question } from "./search.js";
import { Slicer } from "./slice.js";
import { sourceIn, trailTo } from "./trail-to.js";

/** So many stores to a cell are noted, and an access is tried with so many. */
const MOST_STORES = 8;

export interface Stored {
  readonly kept: Kept;
  /** In the terms of the entry that stored it, with the checks that it had passed. */
  readonly value: Term;
  readonly conditions: readonly Term[];
  readonly trail: Trail;
}

const cellOf = ({ role }: SymbolTerm): string | undefined => (role.is === "input" ? role.scalar.cell : undefined);

/** The globals and fields that an access rests on, as they were before its entry began. */
export function cellsReadBy({ address, length }: Question): string[] {
  const terms = [length, ...targetsOf(address).flatMap(({ base, offset }) => [offset, sizeOf(base) ?? offset])];
  const cells = new Set<string>();
  walk(terms, (term) => {
    if (term.kind === "symbol" && cellOf(term) !== undefined) cells.add(cellOf(term) as string);
    return (term.labels & (INPUT | TAINTED)) !== 0 || (term.kind === "symbol" && term.role.is === "rounds");
  });
  return [...cells];
}

export class Stores {
  private readonly byCell = new Map<string, Stored[]>();

  /** Gives false where there are too many. */
  note(kept: Kept, context: Context): boolean {
    const known = memo(this.byCell, kept.cell, (): Stored[] => []);
    if (known.some((each) => each.kept === kept)) return true;
    const own = context.apply(kept.pointee ?? kept.value);
    // A struct on the stack is followed by its address, and is gone before another entry.
    if (!(own.labels & UNTRUSTED) || targetsOf(context.apply(kept.address)).every(({ base }) => isOnStack(base)))
      return true;
    if (known.length === MOST_STORES) return false;
    const earlier = new Substitution({
      seed: mixText(known.length, kept.cell),
      // What the cell held before that is not the question.
      replace: (old) => (cellOf(old) === kept.cell ? ZERO : undefined),
    });
    const { checks } = new Slicer().sliceFor([own], context.conditionsAt(kept.path).conditions);
    const trail = followedBy(trailTo(context, undefined, sourceIn([own])?.trail), kept.step);
    known.push({ kept, value: earlier.apply(own), conditions: checks.map((each) => earlier.apply(each)), trail });
    return true;
  }

  /** The question again, for each of a few values that it may find stored. */
  *variantsOf(cells: readonly string[], ask: () => Question): Iterable<[Question, Stored]> {
    const stores = cells.flatMap((cell) => this.byCell.get(cell) ?? []);
    for (const stored of stores.slice(0, MOST_STORES)) yield [withStored(ask(), stored), stored];
  }
}

function withStored(question: Question, { kept, value, conditions }: Stored): Question {
  const now = new Substitution({
    seed: 0,
    renames: () => false,
    replace: (old) => (cellOf(old) !== kept.cell ? undefined : kept.pointee ? guess(old.id, old, [value]) : value),
  });
  return {
    ...question,
    address: now.apply(question.address),
    length: now.apply(question.length),
    conditions: () => {
      const { checks } = question.slicer.sliceFor(
        [question.address, question.length],
        question.conditions().conditions,
      );
      return { conditions: [...checks.map((each) => now.apply(each)), ...conditions], isWhole: false };
    },
    extents: () =>
      question.extents().map((each) => ({ ...each, start: now.apply(each.start), size: now.apply(each.size) })),
  };
}
