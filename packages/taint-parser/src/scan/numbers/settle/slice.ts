// Of a path's conditions, those that can rule a goal out.
import { conjunctsOf } from "../domain/conditions.js";
import type { Id } from "../domain/identity.js";
import { POINTER, type SymbolTerm, type Term, walk } from "../domain/term.js";
import { isBranch } from "./reliance.js";

export interface Slice {
  /** Those on the goal's numbers, and on the numbers that they are compared with. */
  readonly checks: readonly Term[];
  /** The rest of those that share symbols with it, directly or not, and some of all others. */
  readonly linked: readonly Term[];
  readonly others: readonly Term[];
  readonly areChecksWhole: boolean;
  readonly areLinkedWhole: boolean;
}

interface Measured {
  readonly condition: Term;
  readonly symbols: readonly SymbolTerm[];
  readonly nodes: number;
}

/** A question has conditions of this many nodes at most. */
const MOST_NODES = 900;
const HOPS_OF_CHECKS = 2;
const HAS_OPERANDS_THAT_MATTER = new Set(["view", "carried", "guess", "decision", "unknown"]);

/** All that two branches of an `#if` set depends on which is taken, so that would tie each check to every other. */
const linksChecks = (symbol: SymbolTerm): boolean =>
  symbol.role.is !== "rounds" && symbol.points !== POINTER && !isBranch(symbol);

function measure(condition: Term): Measured {
  const symbols: SymbolTerm[] = [];
  let nodes = 0;
  walk([condition], (term) => {
    if (++nodes > MOST_NODES) return false;
    if (term.kind !== "symbol") return true;
    if (term.role.is !== "object") symbols.push(term);
    return HAS_OPERANDS_THAT_MATTER.has(term.role.is);
  });
  return { condition, symbols, nodes };
}

/** The questions of one context share most of their conditions, so each is measured once. */
export class Slicer {
  private readonly known = new Map<Id, readonly Measured[]>();

  private conjunctsIn(condition: Term): readonly Measured[] {
    let conjuncts = this.known.get(condition.id);
    if (!conjuncts) {
      conjuncts = conjunctsOf(condition).map(measure);
      this.known.set(condition.id, conjuncts);
    }
    return conjuncts;
  }

  sliceFor(goals: readonly Term[], conditions: readonly Term[]): Slice {
    const waiting = new Map(
      conditions.flatMap((each) => this.conjunctsIn(each)).map((each) => [each.condition.id, each]),
    );
    const own = goals.flatMap((goal) => measure(goal).symbols);
    const taken: Measured[] = [];
    let [room, isWhole] = [MOST_NODES, true];
    const take = (found: Measured[]): void => {
      for (const each of found.sort((a, b) => a.nodes - b.nodes)) {
        waiting.delete(each.condition.id);
        isWhole &&= each.nodes <= room;
        if (each.nodes > room) continue;
        room -= each.nodes;
        taken.push(each);
      }
    };
    const takeLinked = (links: (symbol: SymbolTerm) => boolean): boolean => {
      const ids = new Set(
        [own, ...taken.map(({ symbols }) => symbols)].flatMap((all) => all.filter(links).map(({ id }) => id)),
      );
      const found = [...waiting.values()].filter(({ symbols }) => symbols.some(({ id }) => ids.has(id)));
      take(found);
      return found.length > 0;
    };
    for (let hop = 0; hop < HOPS_OF_CHECKS; hop++) takeLinked(linksChecks);
    const [checks, areChecksWhole] = [taken.length, isWhole];
    while (takeLinked(() => true));
    const [linked, areLinkedWhole] = [taken.length, isWhole];
    take([...waiting.values()]);
    const all = taken.map(({ condition }) => condition);
    return {
      checks: all.slice(0, checks),
      linked: all.slice(checks, linked),
      others: all.slice(linked),
      areChecksWhole,
      areLinkedWhole,
    };
  }
}
