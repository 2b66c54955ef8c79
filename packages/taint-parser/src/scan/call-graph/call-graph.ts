// The order in which functions are summed up, and where the outside enters.
import { memo } from "../../memo.js";
import type { Body } from "../parse/syntax.js";
import type { Rules } from "../rules/compile-rules.js";
import type { Callees } from "./callees.js";
import { componentsOf } from "./components.js";

export interface CallGraph {
  readonly callees: Callees;
  readonly calleesOf: (body: Body) => readonly Body[];
  readonly callersOf: (body: Body) => readonly Body[];
  /** The strongly connected ones, callees first. */
  readonly components: readonly (readonly Body[])[];
  /** Those that the rules name, and those that no function outside their component calls. */
  readonly entries: readonly Body[];
}

export function callGraphOf(callees: Callees, rules: Rules): CallGraph {
  const called = new Map<Body, Body[]>();
  const calleesOf = (body: Body): Body[] =>
    memo(called, body, () => [...new Set(body.calls.flatMap((call) => callees.of.get(call)?.body ?? []))]);
  const callers = new Map<Body, Body[]>();
  for (const body of callees.bodies)
    for (const callee of calleesOf(body)) memo(callers, callee, (): Body[] => []).push(body);
  const callersOf = (body: Body): Body[] => callers.get(body) ?? [];
  const components = componentsOf(callees.bodies, calleesOf);
  const entries = components.flatMap((component) => {
    const members = new Set(component);
    const isUncalled = component.every((body) => callersOf(body).every((caller) => members.has(caller)));
    return component.filter(({ name }) => isUncalled || rules.isEntry(name));
  });
  return { callees, calleesOf, callersOf, components, entries };
}
