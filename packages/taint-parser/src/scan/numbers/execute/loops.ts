// A loop's body is run once, for any round: at its head, all that it changes becomes a symbol. Which cells those are is
// known only afterwards, so the function is then run again.

import { memo } from "../../../memo.js";
import { combine, get } from "../../int-map.js";
import type { Variable } from "../../parse/syntax.js";
import { isOnStack } from "../domain/addresses.js";
import { all, choose, conjunctsOf, FALSE, isZero } from "../domain/conditions.js";
import { type Cell, firstContent, overlay, readContent, withCell } from "../domain/content.js";
import { type Id, mix } from "../domain/identity.js";
import { contentOf, withContent } from "../domain/memory.js";
import { Substitution, shallow } from "../domain/substitute.js";
import { add, number, subtract, ZERO } from "../domain/sums.js";
import { ADDRESSES, BYTE, guess, symbol, UNKNOWN } from "../domain/symbols.js";
import { type Facts, POINTER, type Scalar, type SymbolTerm, type Term } from "../domain/term.js";
import { translatedReader } from "./binding.js";
import type { Execution } from "./execution.js";
import type { Changed, Loop } from "./find-loops.js";
import { type Carried, Invariants, NO_FACTS } from "./invariants.js";
import { passLabels } from "./loop-labels.js";
import { conditionsOf } from "./path.js";
import { scalarOf } from "./scalars.js";
import { joinAll, type State } from "./state.js";
import type { Enclosing } from "./summary.js";

/** Beside the function's own variables. */
const MOST_OBJECTS = 16;
const MOST_ROUNDS = 2n ** 32n;
const DISTANCES = { low: -ADDRESSES.high, high: ADDRESSES.high };

interface Entry extends Omit<Carried, "next"> {
  /** What the symbol is added to: for a pointer, where it starts. */
  readonly start: Term;
  readonly valueIn: (state: State) => Term | undefined;
}

/** One pass's way through a loop. */
export class LoopPass implements Enclosing {
  readonly line: number;
  readonly outer: Enclosing | undefined;
  private readonly seed: Id;
  private readonly entries: Entry[] = [];
  private readonly counter: SymbolTerm;
  private readonly before: State;
  private readonly atHead: State;
  private readonly firstCharacter: number;
  private invariants: Invariants | undefined;

  constructor(
    private readonly execution: Execution,
    readonly loop: Loop,
  ) {
    const { head } = loop;
    this.line = head.loopLine ?? head.condition?.line ?? head.expressions[0]?.line ?? execution.subject.body.line;
    this.outer = execution.loop;
    this.seed = mix(execution.subject.seed, -1 - head.index);
    this.before = execution.state as State;
    this.firstCharacter = execution.characters.length;
    const facts = (): Facts => this.invariants?.ofRounds() ?? NO_FACTS;
    this.counter = symbol(
      this.seed,
      { is: "rounds", facts },
      { low: 0n, high: MOST_ROUNDS, name: "", block: head.index },
      [],
    );
    for (const variable of loop.variables) this.carryVariable(variable);
    for (const each of loop.objects.values()) this.carryObject(each);
    this.atHead = execution.state as State;
  }

  readonly rounds = (): Term => this.counter;

  private readonly isOfRound = ({ block = -1 }: SymbolTerm): boolean =>
    block >= this.loop.head.index && block <= this.loop.end;

  private carry(seed: Id, scalar: Scalar, value: Term, valueIn: Entry["valueIn"]): Term {
    const block = this.loop.head.index;
    const reached = this.loop.roaming.get(seed);
    if (reached) {
      const elsewhere = guess(seed, { ...scalar, block }, [reached, this.execution.load(value, BYTE)]);
      return choose(isZero(this.counter), value, elsewhere);
    }
    const isPointer = scalar.points === POINTER || value.points === POINTER;
    const facts = (): Facts => this.invariants?.of(own.id) ?? NO_FACTS;
    const own = symbol(
      seed,
      { is: "carried", facts },
      { ...(isPointer ? DISTANCES : scalar), name: scalar.name, points: isPointer ? 0 : scalar.points, block },
      [],
    );
    const start = isPointer ? value : ZERO;
    this.entries.push({ symbol: own, first: subtract(value, start), start, valueIn });
    return add(start, own);
  }

  private carryVariable(variable: Variable): void {
    const { execution } = this;
    if (execution.isInMemory(variable)) return;
    const key = execution.numberOf(variable);
    const valueIn = ({ variables }: State): Term | undefined => get(variables, key);
    execution.set(
      variable,
      this.carry(mix(this.seed, key), scalarOf(variable.type, variable.name), execution.get(variable), valueIn),
    );
  }

  private carryObject({ base, cells, rest, losesEnds }: Changed): void {
    const { execution } = this;
    const old = contentOf(execution.memory, base);
    const seed = mix(this.seed, base.id);
    let content = losesEnds ? { ...old, ends: firstContent(base).ends } : old;
    if (rest) {
      const earlier = translatedReader(rest.reader, new Substitution({ seed, renames: this.isOfRound }), 0);
      const isUntouched = isZero(symbol(seed, UNKNOWN, { low: 0n, high: 1n, name: "", block: this.loop.head.index }));
      for (const span of rest.changed)
        content = overlay(
          content,
          span,
          (offset, scalar) => choose(isUntouched, readContent(old, offset, scalar), earlier(offset, scalar)),
          rest.layers,
        );
    }
    for (const [offset, scalar] of cells) {
      const valueIn = ({ memory }: State): Term => readContent(contentOf(memory, base), number(offset), scalar);
      content = withCell(content, {
        offset,
        scalar,
        value: this.carry(mix(seed, offset), scalar, valueIn(this.before), valueIn),
      });
    }
    execution.memory = withContent(execution.memory, content);
  }

  /** `ends` are the states that lead back to the head. Gives whether they change more than was known. */
  close(ends: readonly State[]): boolean {
    const { execution, loop, counter } = this;
    const end = joinAll(ends);
    const goesOn = end ? shallow(all(conditionsOf(end.path, this.atHead.path)), loop.head.index) : FALSE;
    const assumed = new Set(conjunctsOf(goesOn).map(({ id }) => id));
    const goingOn = new Substitution({ seed: 0, renames: () => false, assumed, replace: (old) => old });
    let isNews = end !== undefined && this.noteObjects(end);
    const carried = this.entries.map(({ symbol: own, first, start, valueIn }): Carried => {
      const value = goingOn.apply((end && valueIn(end)) ?? add(start, own));
      const next = subtract(value, start);
      const roams = own.low === DISTANCES.low && !own.points && !staysInObject(next, own);
      if (roams) loop.roaming.set(own.seed, execution.load(value, BYTE));
      isNews ||= roams;
      return { symbol: own, first, next: roams ? undefined : next };
    });
    passLabels(counter, carried, goesOn, this.isOfRound);
    const characters = execution.characters.slice(this.firstCharacter);
    this.invariants = new Invariants({
      seed: this.seed,
      rounds: counter,
      carried,
      goesOn,
      characters,
      memoryBefore: this.before.memory,
      isOfRound: this.isOfRound,
    });
    return isNews;
  }

  private noteObjects(end: State): boolean {
    let isNews = false;
    combine(this.atHead.memory, end.memory, "merge", (before, after) => {
      if (!after || (after.base.kind === "symbol" && this.isOfRound(after.base) && after.base.block !== 0))
        return before;
      const { base } = after;
      const old = before ?? firstContent(base);
      const isLeftOut = this.loop.objects.size >= MOST_OBJECTS && !this.loop.objects.has(base.id) && !isOnStack(base);
      this.execution.isSimplified ||= isLeftOut;
      if (isLeftOut) return before;
      const changed = memo(this.loop.objects, base.id, (): Changed => ({ base, cells: new Map<number, Scalar>() }));
      const isNew = (cell: Cell): boolean => !changed.cells.has(cell.offset) && !old.cells.includes(cell);
      for (const { offset, scalar } of after.cells.filter(isNew)) {
        changed.cells.set(offset, scalar);
        isNews = true;
      }
      if (after.layers > 0 && after.reader !== old.reader && !changed.rest) [changed.rest, isNews] = [after, true];
      if (after.ends !== old.ends && old.ends.size > 0 && !changed.losesEnds)
        [changed.losesEnds, isNews] = [true, true];
      return before;
    });
    return isNews;
  }
}

/** `next` is a distance from where the pointer started. It must be the old one, and some number. */
function staysInObject(next: Term, own: SymbolTerm): boolean {
  const step = subtract(next, own);
  const hasPointer = (term: Term): boolean =>
    term.kind === "sum" ? term.parts.some(([, atom]) => hasPointer(atom)) : term.points === POINTER;
  return !hasPointer(step) && (step.low > DISTANCES.low || !hasPointer(next));
}
