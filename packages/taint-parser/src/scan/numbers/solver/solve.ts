// Looks for values that meet some conditions, or shows that there are none. It works lazily: it starts with all symbols
// near zero, and takes up a condition or an atom's meaning only when the values so far break it. Most of a path's
// conditions have nothing to do with the question, and cost one evaluation each.
import { and, below, not } from "../domain/conditions.js";
import type { Id } from "../domain/identity.js";
import { offsetOf, partsOf, ZERO } from "../domain/sums.js";
import type { Atom, Range, SymbolTerm, Term } from "../domain/term.js";
import { Bytes } from "./bytes.js";
import { define } from "./definitions.js";
import { Evaluation } from "./evaluation.js";
import { bound, type Constraint, type Meter, rangeIn, solveLinear, type Values } from "./linear.js";

export interface Model {
  readonly valueFor: (term: Term) => bigint;
  /** The conditions that were asked for, and the facts of the loops that they lead to. */
  readonly conditions: readonly Term[];
}

export type Answer = { readonly is: "possible"; readonly model: Model } | { readonly is: "impossible" | "undecided" };

type Outcome = Answer & { readonly reasons?: bigint };

interface Goal {
  readonly condition: Term;
  readonly reasons: bigint;
}

interface Branch {
  /** Those that are not among the constraints. */
  readonly goals: readonly Goal[];
  readonly constraints: readonly Constraint[];
  /** Of the atoms in the constraints. */
  readonly values: Values;
}

interface Choice {
  readonly cases: readonly Term[];
  readonly reasons: bigint;
}

/** Of work, where evaluating a term counts 1. */
const COST = { step: 30, constraint: 2 } as const;
const UNDECIDED: Outcome = { is: "undecided" };

/**
 * With `isExact`, the symbols of loops take only values that a run gives them. Without, they take at least those.
 * It gives up after about `budget` of work.
 */
export function solve(
  conditions: readonly Term[],
  isExact: boolean,
  budget: number,
): Answer & { readonly work: number } {
  const search = new Search(conditions, isExact, budget);
  const answer = search.within({ goals: [], constraints: [], values: new Map() }, 0);
  return { ...answer, work: search.work };
}

function constraintOf(term: Term, isEquation: boolean, reasons: bigint): Constraint {
  const parts = partsOf(term);
  return {
    variables: parts.map(([, { id }]) => id),
    factors: parts.map(([factor]) => factor),
    constant: offsetOf(term),
    isEquation,
    reasons,
  };
}

/** The variables that share constraints with these, directly or not, and those constraints. */
function connected(constraints: readonly Constraint[], start: Iterable<Id>): { ids: Set<Id>; own: Constraint[] } {
  const ids = new Set(start);
  const own: Constraint[] = [];
  let rest = constraints.toReversed();
  for (let before = -1; before < ids.size; ) {
    before = ids.size;
    rest = rest.filter((constraint) => {
      if (!constraint.variables.some((id) => ids.has(id))) return true;
      own.push(constraint);
      for (const id of constraint.variables) ids.add(id);
      return false;
    });
  }
  return { ids, own };
}

const boundsOf = ({ id, low, high }: Atom): Constraint[] => [bound(id, "low", low), bound(id, "high", high)];

class Search {
  /** What holds in every branch: the question, and the facts of the symbols met so far. */
  private readonly given: Term[];
  private readonly atoms = new Map<Id, Atom>();
  private readonly bytes = new Bytes();
  private readonly evaluation = new Evaluation((symbol) => this.meet(symbol));
  private readonly linear: Meter = { work: 0 };
  private steps = 0;

  constructor(
    conditions: readonly Term[],
    private readonly isExact: boolean,
    private readonly budget: number,
  ) {
    this.given = [...conditions];
  }

  get work(): number {
    return this.evaluation.work + COST.constraint * this.linear.work + COST.step * this.steps;
  }

  private meet(symbol: SymbolTerm): void {
    const { role } = symbol;
    if (this.isExact) this.given.push(...this.bytes.meet(symbol));
    if (role.is !== "carried" && role.is !== "rounds") return;
    const { always, exactly } = role.facts();
    this.given.push(this.isExact ? and(exactly, always) : always);
  }

  within(start: Branch, depth: number): Outcome {
    const { evaluation } = this;
    let branch = start;
    while (this.work < this.budget) {
      this.steps++;
      evaluation.choose(branch.values, this.atoms);
      const broken = this.brokenIn(branch);
      if (broken.every(({ cases }) => cases.length > 1)) {
        const next = this.meaningBrokenIn(branch, depth, broken.length > 0);
        if (next) broken.unshift(next);
        // Evaluating the atoms may have brought up more facts.
        else if (broken.length === 0) broken.push(...this.brokenIn(branch));
      }
      if (broken.length === 0)
        return { is: "possible", model: { valueFor: evaluation.valueFor, conditions: this.given } };
      const plain = broken.filter(({ cases }) => cases.length === 1);
      const [first] = broken as [Choice];
      if (plain.length === 0) return this.tryEach(branch, first, depth);
      const next = this.assume(
        branch,
        plain.map(({ cases, reasons }) => ({ condition: cases[0] as Term, reasons })),
      );
      if ("is" in next) return next;
      branch = next;
    }
    return UNDECIDED;
  }

  private brokenIn({ goals }: Branch): Choice[] {
    const broken: Choice[] = [];
    const check = (condition: Term, reasons: bigint): void =>
      this.evaluation.falseParts(condition, (part) => {
        // Of the disjunctions, only the first is taken up.
        if (part.kind !== "not" || broken.length === 0) broken.push({ cases: casesOf(part), reasons });
      });
    for (const { condition, reasons } of goals.toReversed()) check(condition, reasons);
    for (const condition of this.given) check(condition, 0n);
    return broken;
  }

  /** Most proofs rest on whether some arithmetic wraps, so that is decided before any disjunction. */
  private meaningBrokenIn(branch: Branch, depth: number, onlyWraps: boolean): Choice | undefined {
    const { evaluation } = this;
    const wrong: Atom[] = [];
    for (const id of branch.values.keys()) {
      const atom = this.atoms.get(id) as Atom;
      if ((!onlyWraps || atom.kind === "wrap") && evaluation.ofAtom(atom) !== evaluation.meaningOf(atom))
        wrong.push(atom);
    }
    // Products come last, since their bounds rest on all else.
    const rankOf = ({ kind, depth: own }: Atom): number => (kind === "operation" ? own : 0);
    const view = { valueFor: evaluation.valueFor, rangeOf: (term: Term) => this.rangeOf(branch, term) };
    for (const atom of wrong.sort((a, b) => rankOf(a) - rankOf(b))) {
      const { cases, usesRanges } = define(atom, view);
      // A remainder is defined by its quotient, and is wrong as long as that is.
      const waits = cases.length === 1 && atom !== wrong.at(-1) && evaluation.valueFor(cases[0] as Term);
      if (!waits) return { cases, reasons: usesRanges ? (1n << BigInt(depth)) - 1n : 0n };
    }
    return undefined;
  }

  /** Where a case fails for reasons that do not include it, the others would too. */
  private tryEach(branch: Branch, { cases, reasons }: Choice, depth: number): Outcome {
    const decision = 1n << BigInt(depth);
    let [all, isUndecided] = [reasons, false];
    for (const condition of cases) {
      const next = this.assume(branch, [{ condition, reasons: decision }]);
      const outcome = "is" in next ? next : this.within(next, depth + 1);
      if (outcome.is === "possible") return outcome;
      const own = outcome.reasons ?? decision;
      if ((own & decision) === 0n) return outcome;
      isUndecided ||= outcome.is === "undecided";
      all |= own & ~decision;
      if (isUndecided && this.work >= this.budget) return UNDECIDED;
    }
    return isUndecided ? UNDECIDED : { is: "impossible", reasons: all };
  }

  private assume(branch: Branch, added: readonly Goal[]): Branch | Outcome {
    const { evaluation } = this;
    const [goals, constraints] = [[...branch.goals], [...branch.constraints]];
    const { atoms } = this;
    const touched = new Set<Id>();
    const pending = [...added];
    for (const { condition, reasons } of pending) {
      if (condition.kind === "sum") {
        if (condition.constant === 0n) return { is: "impossible", reasons };
      } else if (condition.kind === "and")
        pending.push(...condition.operands.map((part) => ({ condition: part, reasons })));
      else if (condition.kind === "not") goals.push({ condition, reasons });
      else {
        const term = condition.operands[0] as Term;
        if (partsOf(term).length === 0 && !evaluation.valueFor(condition)) return { is: "impossible", reasons };
        constraints.push(constraintOf(term, condition.kind === "is-zero", reasons));
        for (const [, atom] of partsOf(term)) {
          atoms.set(atom.id, atom);
          touched.add(atom.id);
        }
      }
    }
    if (touched.size === 0) return { goals, constraints, values: branch.values };
    const wanted = (id: Id): bigint => {
      const atom = atoms.get(id) as Atom;
      evaluation.choose(branch.values, atoms);
      return atom.kind === "symbol" ? evaluation.ofAtom(atom) : evaluation.meaningOf(atom);
    };
    const widthOf = (id: Id): bigint => (atoms.get(id) as Atom).high - (atoms.get(id) as Atom).low;
    const { ids, own } = connected(constraints, touched);
    for (const id of ids) own.push(...boundsOf(atoms.get(id) as Atom));
    const solution = solveLinear(own, { wanted, widthOf }, this.linear);
    if (solution.is !== "found") return solution;
    const values = new Map(branch.values);
    for (const id of ids) values.set(id, solution.values.get(id) ?? wanted(id));
    return { goals, constraints, values };
  }

  private rangeOf({ constraints }: Branch, term: Term): Range {
    // No id is this small, so it stands first.
    const RESULT = -1;
    const { variables, factors, ...rest } = constraintOf(term, true, 0n);
    const naming = { ...rest, variables: [RESULT, ...variables], factors: [-1n, ...factors] };
    for (const [, atom] of partsOf(term)) this.atoms.set(atom.id, atom);
    const { ids, own } = connected(constraints, variables);
    const bounds = [...ids].flatMap((id) => boundsOf(this.atoms.get(id) as Atom));
    const { low = term.low, high = term.high } = rangeIn([naming, ...bounds, ...own], RESULT, this.linear);
    return { low, high };
  }
}

function casesOf(condition: Term): Term[] {
  const inner = condition.kind === "not" ? condition.operands[0] : undefined;
  if (!inner || inner.kind === "sum") return [condition];
  const [a = ZERO, b = ZERO] = inner.operands;
  return inner.kind === "and" ? [not(a), not(b)] : [below(ZERO, a), below(a, ZERO)];
}
