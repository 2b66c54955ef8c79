// The fourth stage: at a call, the callee's summary stands in for its body.

import type { Body, Call } from "../../parse/syntax.js";
import { pointeeOf, UNKNOWN } from "../../parse/types.js";
import { callStep } from "../../trail.js";
import { type AccessPath, isOpen } from "../domain/access-path.js";
import { flatten } from "../domain/join.js";
import type { Obligation } from "../domain/obligation.js";
import { POINTEE } from "../domain/path-step.js";
import { addFacts, UNREACHED } from "../domain/state.js";
import { CLEAN, type Flow, flowOf, madeOf, type Value, type Write } from "../domain/value.js";
import { dataOf, load, store, storeAll, storeContent } from "../solver/memory.js";
import { wasChecked } from "../solver/raise.js";
import type { Run } from "../solver/run.js";
import { sealed } from "../solver/secrets.js";
import type { Summary } from "./summary.js";
import { Translation } from "./translation.js";

export function applySummary(run: Run, call: Call, callee: Body, summary: Summary, args: readonly Value[]): Value {
  const translation = new Translation(run, call, callee, summary, args);
  if (summary.obligations.length > 0)
    run.defer(() => {
      for (const obligation of summary.obligations) raiseAgain(run, obligation, translation, call, callee);
    });
  if (!summary.returns) {
    run.state = UNREACHED;
    return CLEAN;
  }
  const isCipher = run.rules.isCipher(callee.name);
  const writes = summary.writes.map(
    (write) => (isCipher && sealing(run, write, translation, call)) || translated(run, write, translation),
  );
  const result = translation.value(summary.result);
  const facts = translation.facts(summary.facts);
  if (summary.paths.isCoarse) shareStructs(run, call, args);
  for (const write of writes) write();
  if (facts) run.update({ facts: addFacts(run.state.facts, facts) });
  return result;
}

/** A coarse callee reads and writes the fields of a struct by their cells. So the caller's own structs go through those. */
function shareStructs(run: Run, call: Call, args: readonly Value[]): void {
  for (const [index, { targets }] of args.entries()) {
    const isStruct = pointeeOf(call.args[index]?.type ?? UNKNOWN).kind === "struct";
    for (const { path } of targets.filter((target) => !isOpen(target.path))) {
      const value = load(run, path);
      run.stored.push({ path, value });
      if (isStruct) store(run, path, madeOf([flowOf(run.paths.anyStruct())]), false);
    }
  }
}

function raiseAgain(run: Run, obligation: Obligation, translation: Translation, call: Call, callee: Body): void {
  const { kind, flow: inner, buffer: target } = obligation;
  const flows = inner ? translation.flows(inner) : [undefined];
  if (flows.length === 0) return;
  const found = target ? translation.targets(target) : [];
  const buffers = target ? found : [undefined];
  const via = callStep(run.body, call, callee.name);
  for (const flow of flows) {
    // A flow's own trail ends with the call.
    for (const buffer of buffers) run.raise({ kind, flow, buffer, to: obligation, via: flow ? undefined : via });
    // The caller has checked it, and the callee reads it anew.
    const object = flow?.path.object;
    const isReadByCallee =
      inner?.path.object.step === POINTEE && kind !== "store" && kind !== "escape" && kind !== "output";
    if (flow && object && isReadByCallee && run.rules.reports.shared && wasChecked(run, flow, object))
      run.raise({ kind: "reread", buffer: { path: object, index: 0 }, to: obligation, via });
  }
}

function translated(run: Run, { path, value }: Write, translation: Translation): () => void {
  const paths = translation.pathsAt(path);
  // Where the pointer has several targets, what each held before must not spread to the others.
  const isOld = (flow: Flow): boolean => flow.path === path && !flow.isComputed;
  const mayKeep = paths.length > 1 && value.flows.some(isOld);
  const written = translation.value(mayKeep ? { ...value, flows: value.flows.filter((flow) => !isOld(flow)) } : value);
  if (path.step !== POINTEE) return () => storeAll(run, paths, written);
  const targets = translation.pointeesOf(path);
  return () => storeContent(run, targets, written, true);
}

/** A cipher that writes some bytes of a buffer is taken to write them all. */
function sealing(run: Run, { path, value }: Write, translation: Translation, call: Call): (() => void) | undefined {
  const { object } = path;
  const isSealed = flatten(value, run).flows.some((flow) => flow.path.taint === "sealed");
  if (!isSealed || object.step !== POINTEE || path.parent !== object) return undefined;
  const targets = translation.pointeesOf(object);
  const flows = [
    ...dataOf(run, translation.valueAt(object.parent as AccessPath)),
    ...flatten(translation.value(value), run).flows,
  ];
  const content = madeOf(sealed(run, flows, call.line));
  return () => storeContent(run, targets, content, true);
}
