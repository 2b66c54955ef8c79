// Untrusted data goes up from the function that reads it to its callers, and from each of those down to its callees.
// In a large program, the work on numbers is spent on the functions that it reaches in the fewest calls.
import { MOST_CALLS_WHEN_COARSE } from "../limits.js";
import type { Body } from "../parse/syntax.js";
import type { Rules } from "../rules/compile-rules.js";
import { takesUntrusted } from "../rules/parameter-sources.js";
import { type CallGraph, callGraphOf } from "./call-graph.js";
import type { Callee } from "./callees.js";

function hasSource(body: Body, { callees }: CallGraph, rules: Rules): boolean {
  const reads = ({ rules: known }: Callee): boolean =>
    known !== undefined &&
    (known.sources.some(({ kind }) => kind !== "secret") ||
      known.propagators.some(
        ({ how, from }) => from === undefined && /^(?:scan|read-line|receive-message)$/.test(how),
      ));
  return takesUntrusted(body, rules) || body.calls.some((call) => reads(callees.of.get(call) as Callee));
}

/** The graph of `most` functions. To these, all others are functions with no body. */
export function nearSources(graph: CallGraph, rules: Rules, most: number): CallGraph {
  const { callees, callersOf, calleesOf } = graph;
  if (callees.bodies.length <= most) return graph;
  const giving = new Set(callees.bodies.filter((body) => hasSource(body, graph, rules)));
  const near = new Set(giving);
  const pending = [...near];
  for (const body of pending) {
    if (near.size >= most) break;
    const callers = giving.has(body) ? callersOf(body).filter((caller) => !giving.has(caller)) : [];
    for (const caller of callers) giving.add(caller);
    for (const next of [...callers, ...calleesOf(body).filter((callee) => !near.has(callee))]) {
      near.add(next);
      pending.push(next);
    }
  }
  for (const body of near) if (body.calls.length > MOST_CALLS_WHEN_COARSE) near.delete(body);
  const of = new Map(
    [...near].flatMap(({ calls }) =>
      calls.map((call) => {
        const callee = callees.of.get(call) as Callee;
        return [call, callee.body && !near.has(callee.body) ? { ...callee, body: undefined } : callee] as const;
      }),
    ),
  );
  return callGraphOf({ ...callees, bodies: callees.bodies.filter((body) => near.has(body)), of }, rules);
}
