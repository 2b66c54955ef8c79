// Every branch of an `#if` is read, each from the state before it, and after `#endif` the scan goes on from the end
// of one of them.
import type { FunctionSpan } from "../outline.js";
import { type Assumption, chooseBranch, type Nesting, withAssumptions } from "./choose-branch.js";
import { truthOf } from "./conditions.js";
import { bracesOf, type State } from "./scan-state.js";

const MOST_TWINS = 8;

interface Conditional {
  readonly before: State;
  readonly at: number;
  /** What was assumed at the `#if`. */
  readonly facts: readonly Assumption[];
  /** Of each branch. */
  readonly conditions: string[];
  readonly ends: State[];
  /** Whether a branch so far is certain to be taken. */
  isSettled: boolean;
}

/** The conditionals that are open. At each directive, it gives the state to go on with. */
export class Conditionals {
  private readonly open: Conditional[] = [];
  /** Where each macro was last defined or undefined. */
  private readonly definedAt = new Map<string, number>();

  get areOpen(): boolean {
    return this.open.length > 0;
  }

  noteDefinition({ assumed }: State, macro: string, at: number): void {
    if (this.areOpen || assumed.length > 0) this.definedAt.set(macro, at);
  }

  enter(before: State, condition: string, at: number): State {
    const facts = this.factsOf(before);
    const conditional: Conditional = { before, at, facts, conditions: [], ends: [], isSettled: false };
    this.open.push(conditional);
    return startBranch(conditional, condition);
  }

  nextBranch(end: State, condition: string): State {
    const conditional = this.open.at(-1);
    if (!conditional) return end;
    conditional.ends.push(end);
    return startBranch(conditional, condition);
  }

  leave(end: State): State {
    const conditional = this.open.pop();
    if (!conditional) return end;
    conditional.ends.push(end);
    const state = followBranch(conditional);
    state.isRuledOut = conditional.before.isRuledOut;
    for (const other of conditional.ends) if (other !== state) addTwins(state, other);
    return state;
  }

  /** The assumptions on macros that have not been defined anew since. */
  private factsOf({ assumed }: State): readonly Assumption[] {
    return assumed.length === 0
      ? assumed
      : assumed.filter(({ term, at }) => term.split(/\W/).every((macro) => (this.definedAt.get(macro) ?? -1) < at));
  }
}

function startBranch(conditional: Conditional, condition: string): State {
  const { before, facts, conditions } = conditional;
  const truth = facts.length > 0 ? truthOf(condition, facts) : undefined;
  const isRuledOut = before.isRuledOut || conditional.isSettled || truth === false;
  conditions.push(condition);
  conditional.isSettled ||= truth === true;
  return { ...before, isRuledOut };
}

function followBranch({ before, at, facts, conditions, ends }: Conditional): State {
  const hasElse = conditions.includes("");
  const all = hasElse ? ends : [...ends, before];
  const braces = bracesOf(ends[0] as State);
  if (all.every((end) => bracesOf(end) === braces)) return ends[0] as State;
  const branches = all.map((end, i) => ({ ...nestingOf(end), condition: conditions[i] ?? "" }));
  const { chosen, first, added } = chooseBranch(nestingOf(before), branches, facts, at);
  const next = all[chosen] as State;
  next.assumed = withAssumptions(next.assumed, added);
  // Names are those of the first branch, in which the scope is not opened.
  if (chosen !== first && next.scope && bracesOf(next) > bracesOf(before)) {
    const { name = "", qualifier = "", isClass = false, isUnnamed = false } = all[first]?.scope ?? {};
    next.scope = { ...next.scope, name, qualifier, isClass, isUnnamed };
  }
  return next;
}

/** The signature that another branch gave names the same body. */
function addTwins(state: State, other: State): void {
  const { block } = state;
  if (block && other.block && other.block !== block && block.functions.length < MOST_TWINS) {
    const names = block.functions.map(({ name }) => name);
    (block.functions as FunctionSpan[]).push(...other.block.functions.filter(({ name }) => !names.includes(name)));
  } else if (!block && other.head && other.head !== state.head && state.twins.length < MOST_TWINS)
    state.twins = [...state.twins, other.head];
}

function nestingOf(state: State): Nesting {
  return { braces: bracesOf(state), scopes: state.scope?.level ?? 0 };
}
