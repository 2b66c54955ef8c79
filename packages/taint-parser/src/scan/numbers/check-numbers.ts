// The analysis of numbers: each function is summed up once, callees first, and its obligations are then settled from the entries.
import { groupBy } from "../../group-by.js";
import type { CallGraph } from "../call-graph/call-graph.js";
import { nearSources } from "../call-graph/near-sources.js";
import type { Hit } from "../findings.js";
import { limitsFor } from "../limits.js";
import type { Body, Variable } from "../parse/syntax.js";
import type { OnProgress } from "../progress.js";
import type { Rules } from "../rules/compile-rules.js";
import type { Program } from "./execute/execution.js";
import { Globals } from "./execute/globals.js";
import { summarise } from "./execute/summarise.js";
import type { Summary } from "./execute/summary.js";
import { Settlement } from "./settle/settle.js";

export interface Checked {
  readonly hits: readonly Hit[];
  /** How many functions lie too far from the sources. */
  readonly leftOut: number;
  readonly simplified: ReadonlySet<Body>;
}

/** The functions of a larger recursion see no effects of the calls that close it. */
const LARGEST_RECURSION_REPEATED = 12;

export function checkNumbers(
  whole: CallGraph,
  rules: Rules,
  initialised: Iterable<Variable>,
  progress: { readonly summing: OnProgress; readonly settling: OnProgress },
): Checked {
  const { bodies } = whole.callees;
  const limits = limitsFor(bodies.length);
  const { callees, callersOf, components, entries } = nearSources(whole, rules, limits.functions);
  const summaries = new Map<Body, Summary>();
  const calls = groupBy([...callees.of.values()], ({ body }) => body);
  const entered = new Set(entries);
  const isShared = (body: Body): boolean =>
    body.name !== "" &&
    (calls.get(body)?.length ?? 0) > 1 &&
    !entered.has(body) &&
    callersOf(body).every(({ name }) => name);
  const program: Program = { rules, limits, isShared, callees, summaries, globals: new Globals(bodies, initialised) };
  const total = components.flat().length;
  for (const component of components) {
    const again = component.filter((body) => {
      progress.summing(summaries.size, total);
      const summary = summarise(body, program);
      summaries.set(body, summary);
      return summary.lacksSummary;
    });
    for (const body of component.length <= LARGEST_RECURSION_REPEATED ? again : [])
      summaries.set(body, summarise(body, program));
  }
  const leadsToWork = new Set(
    [...summaries].flatMap(([body, { obligations, kept }]) => (obligations.length + kept.length > 0 ? body : [])),
  );
  for (const body of leadsToWork) for (const caller of callersOf(body)) leadsToWork.add(caller);
  const settlement = new Settlement(summaries, leadsToWork, rules, limits, progress.settling);
  for (const entry of entries) settlement.enter(entry);
  settlement.settleStored();
  const simplified = bodies.filter((body) => summaries.get(body)?.isSimplified);
  return {
    hits: settlement.hits,
    leftOut: bodies.filter((body) => body.name && !summaries.has(body)).length,
    simplified: new Set([...simplified, ...settlement.cutShort]),
  };
}
