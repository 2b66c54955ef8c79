// The solver's work is shared out by function. Questions get less as their function's share runs out.

import type { Limits } from "../../limits.js";
import type { Term } from "../domain/term.js";
import type { Summary } from "../execute/summary.js";
import { type Answer, solve } from "../solver/solve.js";

/** `weight` is at most 1, and less for a question whose answer matters less. */
export type Ask = (conditions: readonly Term[], isExact: boolean, weight?: number) => Answer;

/** One question takes at most this share of what is left. */
const SHARE = 1 / 5;

export class Effort {
  private readonly spent = new Map<Summary, number>();
  private readonly shares = new Map<Summary, number>();

  constructor(private readonly limits: Limits) {}

  leftFor(summary: Summary): number {
    const { perFunction, perObligation } = this.limits.solver;
    const share = perFunction + perObligation * summary.obligations.length;
    return share * (this.shares.get(summary) ?? 0) - (this.spent.get(summary) ?? 0);
  }

  /** Before each visit, so that the first way to a function does not leave the others with nothing. */
  renew(summary: Summary): void {
    const shares = this.shares.get(summary) ?? 0;
    if (shares < this.limits.solver.shares) this.shares.set(summary, shares + 1);
  }

  isSpent(summary: Summary): boolean {
    return this.shares.get(summary) === this.limits.solver.shares && this.leftFor(summary) <= 0;
  }

  charge(summary: Summary, work: number): void {
    this.spent.set(summary, (this.spent.get(summary) ?? 0) + work);
  }

  askFor(summary: Summary): Ask {
    const { least, most } = this.limits.question;
    return (conditions, isExact, weight = 1) => {
      const budget = Math.max(least, weight * Math.min(most, SHARE * this.leftFor(summary)));
      const answer = solve(conditions, isExact, budget);
      this.charge(summary, answer.work);
      return answer;
    };
  }
}
