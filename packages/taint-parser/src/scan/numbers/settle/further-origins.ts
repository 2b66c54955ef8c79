// An obligation that is broken needs no more contexts to be a finding. They are judged all the same, so that the finding
// knows each caller that breaks it. That has a budget of its own, and so takes nothing from the search for findings.
import type { Hit } from "../../findings.js";
import type { Limits } from "../../limits.js";
import { MOST_ORIGINS } from "../../origins.js";
import type { Rules } from "../../rules/compile-rules.js";
import type { Obligation } from "../execute/summary.js";
import type { Context } from "./context.js";
import { hitOf } from "./describe.js";
import { Effort } from "./effort.js";
import { judge } from "./judge.js";
import { questionOf } from "./question.js";
import { Slicer } from "./slice.js";

export class FurtherOrigins {
  private readonly contexts = new Map<Obligation, number>();
  private noted: (readonly [Obligation, Context])[] = [];

  constructor(
    private readonly rules: Rules,
    private readonly limits: Limits,
  ) {}

  watch(broken: Obligation): void {
    if (!this.contexts.has(broken)) this.contexts.set(broken, 0);
  }

  note(obligation: Obligation, context: Context): void {
    const count = this.contexts.get(obligation);
    if (count === undefined || count >= MOST_ORIGINS) return;
    this.contexts.set(obligation, count + 1);
    this.noted.push([obligation, context]);
  }

  judgeNoted(): Hit[] {
    const { noted, rules } = this;
    this.noted = [];
    return noted.flatMap(([obligation, context]) => {
      const effort = new Effort(this.limits);
      effort.renew(context.summary);
      const question = questionOf(obligation, context, new Slicer(), effort);
      const breach = judge(question, rules.reports.allocation !== undefined);
      return breach ? hitOf(breach, obligation, context, rules, question.carries) : [];
    });
  }
}
