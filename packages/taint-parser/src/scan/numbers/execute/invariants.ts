// What holds of the values that a loop carries, from one symbolic round of its body.
//
// For `for (i = 0; i < n; i++)`, with k rounds done: i = k, and either k = 0 or the round before passed `k - 1 < n`.
import {
  all,
  and,
  atMost,
  atMostZero,
  choose,
  conjunctsOf,
  equal,
  implies,
  isZero,
  not,
  or,
  TRUE,
  within,
} from "../domain/conditions.js";
import { type Id, mix } from "../domain/identity.js";
import type { Memory } from "../domain/memory.js";
import { wrap } from "../domain/operations.js";
import { lengthOf } from "../domain/strings.js";
import { once, Substitution } from "../domain/substitute.js";
import { add, linear, ONE, offsetOf, partsOf, plus, scale, subtract, ZERO } from "../domain/sums.js";
import { symbol } from "../domain/symbols.js";
import { constantIn, type Facts, type SymbolTerm, symbolsIn, type Term, walk } from "../domain/term.js";
import { solve } from "../solver/solve.js";
import type { CharacterRead } from "./execution.js";

/** A variable or a cell that the loop changes. For a pointer, all three are distances from where it starts. */
export interface Carried {
  readonly symbol: SymbolTerm;
  readonly first: Term;
  /** At the end of a round. Absent where it is not followed. */
  readonly next: Term | undefined;
}

export interface Round {
  readonly seed: Id;
  readonly rounds: SymbolTerm;
  readonly carried: readonly Carried[];
  /** That a round leads to another. */
  readonly goesOn: Term;
  readonly characters: readonly CharacterRead[];
  readonly memoryBefore: Memory;
  /** Whether a symbol is made anew in each round. */
  readonly isOfRound: (symbol: SymbolTerm) => boolean;
}

const MOST_CANDIDATES = 12;
const MOST_CHARACTERS = 4;
/** As over an escape. A longer step goes by a length in the data, and may pass the zero. */
const LONGEST_STEP_IN_STRING = 8n;
const BUDGET_FOR_PROOF = 4000;
const INT_VALUES = 2n ** 32n - 1n;
export const NO_FACTS: Facts = { always: TRUE, exactly: TRUE };

export class Invariants {
  private readonly own: Map<Id, Carried>;

  constructor(private readonly round: Round) {
    this.own = new Map(round.carried.map((each) => [each.symbol.id, each]));
  }

  /** The terms with other values for what the loop carries. With `seed`, the round's other symbols are new too. */
  private at(replace: (carried: Carried) => Term | undefined, rounds: Term, seed?: number): Substitution {
    const { round, own } = this;
    return new Substitution({
      seed: mix(round.seed, seed ?? 0),
      replace: (old) => {
        const carried = own.get(old.id);
        return old.id === round.rounds.id
          ? rounds
          : carried && (replace(carried) ?? this.free(carried.symbol, seed ?? 0));
      },
      renames: (old) => seed !== undefined && round.isOfRound(old),
    });
  }

  private free(old: SymbolTerm, seed: number): SymbolTerm {
    return symbol(mix(old.seed, seed), { is: "carried", facts: () => NO_FACTS }, old, old.operands);
  }

  /** While the facts are worked out, only the symbols of inner loops have theirs. */
  private isImpossible(conditions: readonly Term[]): boolean {
    return (
      solve(
        conditions.map((each) => this.bare().apply(each)),
        false,
        BUDGET_FOR_PROOF,
      ).is === "impossible"
    );
  }
  private readonly bare = once(
    () =>
      new Substitution({
        seed: 0,
        renames: () => false,
        replace: (old) => {
          const isInner = this.round.isOfRound(old) && old.block !== this.round.rounds.block;
          return (old.role.is === "carried" || old.role.is === "rounds") && !isInner ? this.free(old, 0) : undefined;
        },
      }),
  );
  private readonly atFirst = once(() => this.at(({ first }) => first, ZERO, 1));
  private readonly atNext = once(() =>
    this.at(({ next, symbol: own }) => next ?? this.free(own, 3), plus(this.round.rounds, 1)),
  );

  /** Its value after some rounds, if each round adds the same. */
  private readonly strides = new Map<Id, ((rounds: Term) => Term) | undefined>();
  private strideOf(carried: Carried): ((rounds: Term) => Term) | undefined {
    const { symbol: own, first, next } = carried;
    if (!this.strides.has(own.id)) {
      const exact = next?.kind === "wrap" ? next.operands[0] : next;
      const step = exact && constantIn(subtract(exact, own));
      // A wide counter that rises would take billions of rounds to wrap.
      const isWide = own.high - own.low >= INT_VALUES && (own.low < 0n || (step ?? 0n) > 0n);
      const mayWrap =
        exact !== next &&
        step !== undefined &&
        !isWide &&
        !this.isImpossible([this.round.goesOn, not(within(exact as Term, own))]);
      const after = (rounds: Term): Term => add(first, rounds, step);
      this.strides.set(
        own.id,
        step === undefined ? undefined : mayWrap ? (rounds): Term => wrap(after(rounds), own, true) : after,
      );
    }
    return this.strides.get(own.id);
  }

  private isInvariant(term: Term): boolean {
    return symbolsIn([term]).every(
      (each) =>
        !this.own.has(each.id) &&
        !this.round.isOfRound(each) &&
        each.operands.every((inner) => this.isInvariant(inner)),
    );
  }

  /** Each comparison in the loop suggests a bound, of what is left of it without the values of a single round. */
  private candidates(): Term[] {
    const { carried, goesOn } = this.round;
    const found = new Map<Id, Term>();
    const suggest = (condition: Term): unknown => condition.kind === "sum" || found.set(condition.id, condition);
    const unwrapped = (term: Term): Term =>
      partsOf(term).reduce(
        (sum, [factor, atom]) => add(sum, atom.kind === "wrap" ? unwrapped(atom.operands[0] as Term) : atom, factor),
        plus(ZERO, offsetOf(term)),
      );
    walk([goesOn, ...carried.flatMap(({ next }) => next ?? [])], (term) => {
      if (term.kind !== "at-most-zero" && term.kind !== "is-zero") return term.kind !== "symbol";
      const sum = unwrapped(term.operands[0] as Term);
      const parts = partsOf(sum).filter(([, atom]) => this.own.has(atom.id) || this.isInvariant(atom));
      const isRelevant = parts.some(
        ([, { id }]) => this.own.has(id) && (term.kind === "is-zero" || !this.strideOf(this.own.get(id) as Carried)),
      );
      const rest = linear(parts.length > 1 && term.kind !== "is-zero" ? 0n : offsetOf(sum), parts);
      for (const side of isRelevant ? [rest, scale(rest, -1n)] : [])
        for (const slack of parts.length > 1 || term.kind === "is-zero" ? [0] : [-1, 0])
          suggest(atMostZero(plus(side, slack)));
      return true;
    });
    const loose = carried.filter((each) => each.next && !this.strideOf(each)).slice(0, MOST_CANDIDATES);
    const stepOf = ({ symbol: own, next }: Carried): Term => subtract(unwrapped(next as Term), own);
    const moved = ({ symbol: own, first }: Carried): Term => subtract(own, first);
    const sums = loose.flatMap((a, at) =>
      loose
        .slice(at + 1)
        .flatMap((b) =>
          [1n, -1n]
            .filter((sign) => add(stepOf(a), stepOf(b), sign).id === ZERO.id)
            .map((sign) => isZero(add(moved(a), moved(b), sign))),
        ),
    );
    const monotone = loose.flatMap((each) => [
      atMost(ZERO, moved(each)),
      atMost(moved(each), ZERO),
      atMost(moved(each), this.round.rounds),
    ]);
    return [
      ...[...found.values()].slice(0, MOST_CANDIDATES),
      ...sums.slice(0, MOST_CANDIDATES),
      ...monotone.slice(0, 2 * MOST_CANDIDATES),
    ];
  }

  /** Those that one round keeps true. Each holds in all rounds if it does in the first. */
  private readonly inductive = once((): Term[] => {
    const { goesOn } = this.round;
    const proved: Term[] = [];
    for (const candidate of this.candidates()) {
      const atStart = this.atFirst().apply(candidate);
      if (
        atStart.id !== ZERO.id &&
        this.isImpossible([not(this.atNext().apply(candidate)), candidate, goesOn, ...proved])
      )
        proved.push(implies(atStart, candidate));
    }
    return proved;
  });

  /** The characters at whose zero the loop stops, and from which it moves on by no more than `longest`. */
  private stoppingAt(characters: readonly CharacterRead[], longest: bigint): CharacterRead[] {
    return characters.filter(({ address, value }) => {
      const step = subtract(this.atNext().apply(address), address);
      return (
        step.high !== 0n &&
        this.isImpossible([or(isZero(value), not(within(step, { low: 0n, high: longest }))), this.round.goesOn])
      );
    });
  }

  private readonly walked = once(() => {
    const distinct = new Map(this.round.characters.map((each) => [each.value.id, each]));
    return this.stoppingAt([...distinct.values()].slice(0, MOST_CHARACTERS), LONGEST_STEP_IN_STRING);
  });

  /** A loop that stops at a zero, and skips no character, stays within its string. */
  private readonly walks = once((): Term[] =>
    this.stoppingAt(this.walked(), 1n).flatMap(({ address, value }) => {
      const start = this.atFirst().apply(address);
      const [done, length] = [subtract(address, start), lengthOf(this.round.memoryBefore, start)];
      return [
        atMost(done, length),
        implies(isZero(value), equal(done, length)),
        implies(equal(done, length), isZero(value)),
      ];
    }),
  );

  private readonly before = once(() => {
    const earlier = plus(this.round.rounds, -1);
    return this.at(
      (each) => this.strideOf(each)?.(earlier) ?? choose(isZero(earlier), each.first, this.free(each.symbol, 2)),
      earlier,
      2,
    );
  });

  readonly ofRounds: () => Facts = once(() => {
    const { rounds, goesOn } = this.round;
    const invariants = all([...this.inductive(), ...this.walks()]);
    const passed = this.before().apply(and(goesOn, invariants));
    const walksString = this.walked().length > 0;
    // Only the first round and the last are looked at, and a zero between them would have ended it.
    const isExact = walksString && this.walks().length === 0 ? atMost(rounds, ONE) : TRUE;
    const exactly = and(isExact, or(isZero(rounds), this.atFirst().apply(goesOn)));
    for (const each of [this.bare, this.atFirst, this.atNext, this.before]) each().forget();
    return {
      walksString,
      always: and(all(conjunctsOf(passed).map((each) => or(isZero(rounds), each))), invariants),
      exactly,
    };
  });

  of(id: Id): Facts {
    const { rounds } = this.round;
    const carried = this.own.get(id) as Carried;
    const { symbol: own, first, next } = carried;
    const stride = this.strideOf(carried);
    if (stride) return { always: equal(own, stride(rounds)), exactly: TRUE };
    const later = next ? equal(own, this.before().apply(next)) : TRUE;
    const isFirst = isZero(rounds);
    return {
      always: and(implies(isFirst, equal(own, first)), or(isFirst, later)),
      exactly: next ? atMost(rounds, ONE) : isFirst,
    };
  }
}
