// Runs the stages over a whole program, callees first.

import type { CallGraph } from "../call-graph/call-graph.js";
import type { Callee } from "../call-graph/callees.js";
import { type Block, controlFlowOf } from "../control-flow/control-flow.js";
import { limitsFor } from "../limits.js";
import type { Body } from "../parse/syntax.js";
import type { OnProgress } from "../progress.js";
import type { Rules } from "../rules/compile-rules.js";
import { takesUntrusted } from "../rules/parameter-sources.js";
import { applySummary } from "./calls/apply-summary.js";
import { CallSite } from "./calls/call-site.js";
import { classifierOf } from "./calls/entries.js";
import { applyEffects, applyUnknown, checkSinks } from "./calls/library-calls.js";
import { effectsOf, NEVER_RETURNS, type Summary, statementsOf } from "./calls/summary.js";
import { AccessPaths, type Classify, TooManyAccessPaths } from "./domain/access-path.js";
import type { Obligation } from "./domain/obligation.js";
import { PathSteps } from "./domain/path-step.js";
import { publish } from "./match/cells.js";
import type { SiteHit } from "./match/hit.js";
import { Ledger } from "./match/ledger.js";
import { evaluate } from "./solver/evaluate.js";
import { Run, type Semantics, type Subject } from "./solver/run.js";
import { solve } from "./solver/solve.js";

export interface Followed {
  readonly hits: readonly SiteHit[];
  /** The functions of which something was left out, to keep the work in bounds. */
  readonly simplified: ReadonlySet<Body>;
  /** Whether untrusted data enters anywhere. */
  readonly hasSource: boolean;
}

interface Work extends Subject {
  readonly blocks: readonly Block[];
  readonly obligations: Map<string, Obligation>;
}

interface Job {
  work: Work;
  readonly classify?: Classify;
}

export function followProgram(
  { callees, callersOf, components, entries }: CallGraph,
  rules: Rules,
  onProgress: OnProgress,
): Followed {
  const { labels: limits, isCoarse } = limitsFor(callees.bodies.length);
  const steps = new PathSteps();
  const summaries = new Map<Body, Summary>();
  const ledger = new Ledger(rules);
  const simplified = new Set<Body>();
  const begun = new Set<Body>();
  let hasSource = false;

  const semantics: Semantics = {
    evaluate,
    call(run, call, args) {
      const { name, body, rules: known, isUnread = false } = callees.of.get(call) as Callee;
      const at = new CallSite(run, call, name, args);
      if (known) checkSinks(at, known);
      // In the first round of a recursion, a callee may have no summary yet.
      if (body) at.result = applySummary(run, call, body, summaries.get(body) ?? noSummary, args);
      if (known) applyEffects(at, known);
      else if (!body) applyUnknown(at, isUnread);
      return at.result;
    },
  };
  const noSummary: Summary = { ...NEVER_RETURNS, paths: new AccessPaths(steps, false), obligations: [] };
  const workOn = (body: Body, paths: AccessPaths): Work => ({
    body,
    rules,
    paths,
    blocks: controlFlowOf(body),
    sites: new Map(),
    obligations: new Map(),
  });

  /** With fine access paths if that takes few enough, and else with coarse ones. */
  function sumUp(job: Job): Summary {
    const { body } = job.work;
    onProgress(begun.add(body).size - 1, callees.bodies.length);
    try {
      return sumUpOnce(job.work);
    } catch (error) {
      if (!(error instanceof TooManyAccessPaths)) throw error;
    }
    job.work = workOn(body, new AccessPaths(steps, true, job.classify));
    return sumUpOnce(job.work);
  }

  function sumUpOnce(work: Work): Summary {
    const run = new Run(work, semantics);
    solve(run, work.blocks);
    const { effects, others } = effectsOf(run, limits.writes);
    for (const { path, value } of [...run.stored, ...others]) publish(run, path, value);
    const { obligations, isSimplified } = ledger.settle(run.raised, work.obligations, work.paths.isCoarse);
    if (isSimplified || run.isSimplified || (work.paths.isCoarse && !isCoarse)) simplified.add(work.body);
    hasSource ||= work.paths.all.some(({ taint }) => taint === "untrusted");
    return { ...effects, paths: work.paths, obligations };
  }

  /** Until no summary says anything new. */
  function sumUpComponent(component: readonly Body[]): void {
    const members = new Map(
      component.map((body) => [
        body,
        {
          work: workOn(body, new AccessPaths(steps, component.length > limits.fineRecursion)),
          said: new Set<string>(),
        },
      ]),
    );
    const due = new Set(component);
    for (let round = 0; round < limits.rounds && due.size > 0; round++) {
      for (const [body, job] of members) {
        if (!due.delete(body)) continue;
        const { said } = job;
        const summary = sumUp(job);
        summaries.set(body, summary);
        const waiting = callersOf(body).filter((caller) => members.has(caller));
        const before = said.size;
        for (const statement of waiting.length > 0 ? statementsOf(summary) : []) said.add(statement);
        if (said.size > before) for (const caller of waiting) due.add(caller);
      }
    }
    for (const body of due) simplified.add(body);
  }

  for (const component of components)
    if (component.some((body) => callersOf(body).length > 0)) sumUpComponent(component);
  for (const body of entries) {
    const classify = classifierOf(body, rules);
    hasSource ||= takesUntrusted(body, rules);
    sumUp({ work: workOn(body, new AccessPaths(steps, isCoarse, classify)), classify });
  }
  return { hits: ledger.close(), simplified, hasSource };
}
