// At the head of a loop, its counters take on the data that ends it.
import { type Count, type Expression, type LoopEnd, nameOf, type VariableUse } from "../../parse/syntax.js";
import { points } from "../../parse/types.js";
import { isText, withoutCopy } from "../domain/access-path.js";
import { mayBeUntrusted, VETTED } from "../domain/bounds.js";
import { targetsOf } from "../domain/join.js";
import { CLEAN, type Flow, madeOf, mapFlows, NONE, type Target, type Value, withField } from "../domain/value.js";
import { changed, smallerOf } from "./arithmetic.js";
import { learn } from "./conditions.js";
import { load, store, textOf } from "./memory.js";
import type { Run } from "./run.js";

/** How far one end lets a loop's counters go. */
function reachOf(run: Run, { by, of }: LoopEnd): Value {
  if (by === "call") return reachOfCall(run, of);
  // The condition is evaluated again, and raises what there is to raise.
  const { state, raised, deferred, stored } = run;
  Object.assign(run, { raised: [], deferred: [], stored: [] });
  const value = run.evaluate(of);
  const reach = by === "string" ? madeOf(textOf(run, value)) : value;
  Object.assign(run, { state, raised, deferred, stored });
  if (by === "sentinel")
    return mapFlows(reach, (flow) => ({ ...flow, max: Infinity, isChecked: false, lengthOf: undefined }));
  if (by === "up-to" || points(of.type)) return reach;
  const below = mapFlows(reach, (flow) => changed(flow, "other", (max) => max - 1));
  return { ...below, constant: reach.constant === undefined ? undefined : reach.constant - 1 };
}

/** A call that reads input succeeds for as long as the other side likes. */
function reachOfCall(run: Run, call: Expression): Value {
  const name = (call.kind === "call" && nameOf(call.callee)) || "";
  const { sources = [], passes = [] } = run.rules.forCall(name) ?? {};
  const reads =
    sources.some(({ kind }) => kind !== "secret") ||
    passes.some(
      ({ how, from, format }) =>
        how === "read-line" ||
        (from === undefined && (how === "scan" || (how === "duplicate" && format === undefined))),
    );
  return reads
    ? madeOf([run.source("untrusted", `rounds ${call.line}`, call.line, `${name} reads for as long as there is input`)])
    : CLEAN;
}

export function count(run: Run, { counters, ends, line, hasScreened }: Count): Value {
  // A call that reads no input is not known to end the loop.
  const reaches = ends.map((end) => reachOf(run, end)).filter((each, at) => each !== CLEAN || ends[at]?.by !== "call");
  const reach = reaches.length > 0 ? reaches.reduce((a, b) => smallerOf(run, a, b, true)) : CLEAN;
  if (hasScreened) {
    const texts = reach.flows
      .filter(({ place }) => isText(place))
      .map((flow) => withField(flow, "place", withoutCopy(flow.place)));
    learn(run, texts, VETTED, run.step("check", line, ""));
    return CLEAN;
  }
  const loop = run.step("use", line, "loop");
  const asCounter = { change: "other", isTied: false, hasFloor: true, mayWrap: false, hidesSecret: true } as const;
  const flows = reach.flows
    // Of a pointer to the end, only its offset counts.
    .filter((flow) => mayBeUntrusted(flow) && !reach.targets.some(({ place }) => place.parent === flow.place))
    .map((flow): Flow => ({ ...flow, ...asCounter, readFrom: undefined, loop }));
  for (const counter of flows.length > 0 ? counters : NONE) countUpTo(run, counter, flows);
  return CLEAN;
}

function countUpTo(run: Run, { variable, type }: VariableUse, flows: readonly Flow[]): void {
  const place = run.places.variable(variable);
  const old = load(run, place);
  const isPointer = points(type) || type.kind === "unknown";
  const targets = isPointer ? targetsOf(old, run).map((target): Target => ({ ...target, index: "any" })) : NONE;
  const kept = old.flows
    .filter((flow) => !flows.some((each) => each.place === flow.place))
    .map((flow) =>
      isPointer && flow.change === "same" && !flow.place.taint ? withField(flow, "change", "other") : flow,
    );
  store(run, place, madeOf([...kept, ...flows], targets), true);
}
