// Which branch of an `#if` the scan goes on from. Where branches leave different braces open, it keeps to one build:
// what had to be true for the chosen branch is assumed at later conditionals.
import { type Fact, factsFor, truthOf } from "./conditions.js";

/** The oldest are forgotten beyond this, which keeps the scan linear. */
const MOST_ASSUMPTIONS = 32;
/** Of the branches before the chosen one, this many are assumed false. */
const MOST_PASSED = 8;

export interface Assumption extends Fact {
  /** The offset of its `#if`. */
  readonly at: number;
  /** It is kept while this many braces are open. */
  readonly level: number;
}

/** How many braces are open: in all, and of namespaces and classes. */
export interface Nesting {
  readonly braces: number;
  readonly scopes: number;
}

export interface Branch extends Nesting {
  /** Empty for the `#else`, written or not, which is the last. */
  readonly condition: string;
}

export interface Choice {
  readonly chosen: number;
  /** The first branch that the assumptions allow. */
  readonly first: number;
  readonly added: readonly Assumption[];
}

export function chooseBranch(
  before: Nesting,
  branches: readonly Branch[],
  assumed: readonly Assumption[],
  at: number,
): Choice {
  const truths = branches.map(({ condition }) => truthOf(condition, assumed));
  const certain = truths.indexOf(true);
  const isPossible = (i: number): boolean => i <= certain && truths[i] !== false;
  const first = truths.findIndex((_, i) => isPossible(i));
  // A scope that only a later branch opens is followed, since the condition that closes it may be worded in any way.
  const changing =
    branches[first]?.braces === before.braces && before.braces === before.scopes
      ? branches.findIndex(({ scopes }, i) => isPossible(i) && scopes !== before.scopes)
      : -1;
  const chosen = changing < 0 ? first : changing;
  const { braces, scopes, condition } = branches[chosen] as Branch;

  const othersOpen = branches.some((branch, i) => i !== chosen && branch.braces > before.braces);
  if (first === certain) {
    // A brace that another build opens here may close after the brace for which the assumption was made.
    const added = othersOpen ? assumed.map((each) => ({ ...each, level: each.level - 1 })) : [];
    return { chosen, first, added };
  }
  const staysOpen = othersOpen ? Math.min(before.braces, braces) : braces;
  // Within a function, it is kept to the function's end.
  const level = Math.min(staysOpen, scopes + 1);
  const passed = branches.slice(Math.max(0, chosen - MOST_PASSED), chosen).map((branch) => branch.condition);
  return { chosen, first, added: factsFor(condition, passed, assumed).map((fact) => ({ ...fact, at, level })) };
}

export function withAssumptions(assumed: readonly Assumption[], added: readonly Assumption[]): readonly Assumption[] {
  const kept = assumed.filter(({ term }) => !added.some((each) => each.term === term));
  return [...kept, ...added].slice(-MOST_ASSUMPTIONS);
}
