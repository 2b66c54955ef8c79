// The values of terms, for the values that a search has chosen so far. This is where the solver spends most of its
// time.
import { isCondition } from "../domain/conditions.js";
import type { Id } from "../domain/identity.js";
import { calculate, wrapped } from "../domain/operations.js";
import { type Atom, childrenOf, greater, lesser, type SymbolTerm, type Term } from "../domain/term.js";
import type { Values } from "./linear.js";

/** A term, with what was last worked out for it. Each value counts only in the round that its stamp names. */
interface Slot {
  readonly term: Term;
  children: Slot[] | undefined;
  meaning: bigint;
  meaningStamp: number;
  chosen: bigint;
  chosenStamp: number;
}

const truth = (holds: boolean): bigint => (holds ? 1n : 0n);

/** Atoms with a chosen value have that, and all others the one that their operands give them. */
export class Evaluation {
  /** How many terms were worked out. */
  work = 0;
  private readonly slots = new Map<Id, Slot>();
  private stamp = 0;
  private values: Values | undefined;

  /** `onSymbol` is told of each symbol when its value is first needed. */
  constructor(private readonly onSymbol: (symbol: SymbolTerm) => void) {}

  choose(values: Values, atoms: ReadonlyMap<Id, Atom>): void {
    if (values === this.values) return;
    this.values = values;
    this.stamp++;
    for (const [id, value] of values) {
      const slot = this.slotOf(atoms.get(id) as Atom);
      slot.chosen = value;
      slot.chosenStamp = this.stamp;
    }
  }

  readonly valueFor = (term: Term): bigint => this.value(this.slotOf(term));

  /** A condition too has its chosen value here, as it does within a sum. */
  ofAtom(atom: Atom): bigint {
    return this.asNumber(this.slotOf(atom));
  }

  meaningOf(atom: Atom): bigint {
    return this.meaning(this.slotOf(atom));
  }

  /** The parts of a conjunction that do not hold. */
  falseParts(condition: Term, found: (part: Term) => void): void {
    const visit = (slot: Slot): void => {
      if (this.meaning(slot) !== 0n) return;
      if (slot.term.kind === "and") (slot.children as Slot[]).forEach(visit);
      else found(slot.term);
    };
    visit(this.slotOf(condition));
  }

  private slotOf(term: Term): Slot {
    let slot = this.slots.get(term.id);
    if (!slot) {
      slot = { term, children: undefined, meaning: 0n, meaningStamp: -1, chosen: 0n, chosenStamp: -1 };
      this.slots.set(term.id, slot);
    }
    return slot;
  }

  private value(slot: Slot): bigint {
    return slot.chosenStamp === this.stamp && !isCondition(slot.term) ? this.asNumber(slot) : this.meaning(slot);
  }

  private asNumber(slot: Slot): bigint {
    return slot.chosenStamp === this.stamp && slot.term.kind !== "symbol" ? slot.chosen : this.ofSymbolOrSum(slot);
  }

  private ofSymbolOrSum(slot: Slot): bigint {
    const meaning = this.meaning(slot);
    return slot.chosenStamp === this.stamp ? slot.chosen : meaning;
  }

  private meaning(slot: Slot): bigint {
    if (slot.meaningStamp !== this.stamp) {
      slot.meaning = this.compute(slot);
      slot.meaningStamp = this.stamp;
      this.work++;
    }
    return slot.meaning;
  }

  private compute(slot: Slot): bigint {
    const { term } = slot;
    if (term.kind === "symbol" && term.role.is !== "view") {
      if (slot.meaningStamp < 0) this.onSymbol(term);
      return slot.chosenStamp === this.stamp ? slot.chosen : lesser(greater(0n, term.low), term.high);
    }
    slot.children ??= childrenOf(term).map((child) => this.slotOf(child));
    const children = slot.children as [Slot, Slot, Slot];
    switch (term.kind) {
      case "sum": {
        let sum = term.constant;
        for (let at = 0; at < children.length; at++) {
          const value = this.asNumber(children[at] as Slot);
          if (value !== 0n) sum += (term.parts[at]?.[0] as bigint) * value;
        }
        return sum;
      }
      case "symbol":
        return this.value(children[0]);
      case "operation":
        return calculate(term.operator, this.value(children[0]), this.value(children[1]));
      case "wrap":
        return wrapped(this.value(children[0]), term);
      case "choice":
        return this.value(this.value(children[0]) ? children[1] : children[2]);
      case "at-most-zero":
        return truth(this.asNumber(children[0]) <= 0n);
      case "is-zero":
        return truth(this.asNumber(children[0]) === 0n);
      case "not":
        return truth(this.meaning(children[0]) === 0n);
      case "and":
        return this.meaning(children[0]) && this.meaning(children[1]);
    }
  }
}
