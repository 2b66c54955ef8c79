// One pass of the analysis over one function: its state, and what it has raised so far.
import { memo } from "../../../memo.js";
import type { Body, Call, Expression } from "../../parse/syntax.js";
import type { Rules } from "../../rules/compile-rules.js";
import type { Step } from "../../trail.js";
import type { AccessPaths, Taint } from "../domain/access-path.js";
import type { Space } from "../domain/join.js";
import type { Raised, Site } from "../domain/obligation.js";
import { START, type State, UNREACHED } from "../domain/state.js";
import { type Flow, flowOf, type Value, type Write } from "../domain/value.js";

/** Expressions, conditions and calls hold each other, so each finds the others here. */
export interface Semantics {
  evaluate(run: Run, expression: Expression): Value;
  call(run: Run, call: Call, args: readonly Value[]): Value;
}

/** What stays the same over the passes of a function. */
export interface Subject {
  readonly body: Body;
  readonly rules: Rules;
  readonly paths: AccessPaths;
  readonly sites: Map<string, Site>;
}

export class Run implements Space {
  state: State = START;
  raised: Raised[] = [];
  /** What waits until a block's state has settled, since it changes nothing and is slow. */
  deferred: (() => void)[] = [];
  /** What it has put where any function may find it. */
  stored: Write[] = [];
  isSimplified = false;
  readonly body: Body;
  readonly rules: Rules;
  readonly paths: AccessPaths;

  constructor(
    private readonly subject: Subject,
    readonly semantics: Semantics,
  ) {
    this.body = subject.body;
    this.rules = subject.rules;
    this.paths = subject.paths;
  }

  evaluate(expression: Expression): Value {
    return this.semantics.evaluate(this, expression);
  }

  simplify(): void {
    this.isSimplified = true;
  }

  update(change: Partial<State>): void {
    if (this.state !== UNREACHED) this.state = { ...this.state, ...change };
  }

  step(kind: Step["kind"], line: number, name: string): Step {
    return { kind, body: this.body, line, name };
  }

  site(line: number, name: string, label?: string): Site {
    return memo(
      this.subject.sites,
      `${line} ${name} ${label}`,
      (): Site => ({ step: this.step("use", line, name), label }),
    );
  }

  raise(raised: Raised): void {
    if (this.state !== UNREACHED) this.raised.push(raised);
  }

  /** `work` sees the state as it is now. */
  defer(work: () => void): void {
    const { state } = this;
    this.deferred.push(() => {
      this.state = state;
      work();
    });
  }

  /** New data from outside. `identity` tells it from other data in this function. */
  source(
    taint: Taint,
    identity: string,
    line: number,
    sentence: string,
    more: Pick<Step, "doubt" | "call"> = {},
  ): Flow {
    const source = { ...this.step("source", line, sentence), ...more };
    const path = this.paths.root(`${taint} ${identity}`, { kind: "outside", taint, source });
    return { ...flowOf(path), trail: source };
  }
}
