// The fourth stage: at a call, the callee's summary stands in for its body.

import type { Body, Call } from "../../parse/syntax.js";
import { pointeeOf, UNKNOWN } from "../../parse/types.js";
import { isOpen, type Place } from "../domain/access-path.js";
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
  if (summary.places.isCoarse) shareStructs(run, call, args);
  for (const write of writes) write();
  if (facts) run.update({ facts: addFacts(run.state.facts, facts) });
  return result;
}

/** A coarse callee reads and writes the fields of a struct by their cells. So the caller's own structs go through those. */
function shareStructs(run: Run, call: Call, args: readonly Value[]): void {
  for (const [index, { targets }] of args.entries()) {
    const isStruct = pointeeOf(call.args[index]?.type ?? UNKNOWN).kind === "struct";
    for (const { place } of targets.filter((target) => !isOpen(target.place))) {
      const value = load(run, place);
      run.stored.push({ place, value });
      if (isStruct) store(run, place, madeOf([flowOf(run.places.anyStruct())]), false);
    }
  }
}

function raiseAgain(run: Run, obligation: Obligation, translation: Translation, call: Call, callee: Body): void {
  const { kind, flow: inner, buffer: target } = obligation;
  const flows = inner ? translation.flows(inner) : [undefined];
  if (flows.length === 0) return;
  const found = target ? translation.targets(target) : [];
  const buffers = target ? found : [undefined];
  for (const flow of flows) {
    for (const buffer of buffers) run.raise({ kind, flow, buffer, to: obligation });
    // The caller has checked it, and the callee reads it anew.
    const object = flow?.place.object;
    const isReadByCallee =
      inner?.place.object.step === POINTEE && kind !== "store" && kind !== "escape" && kind !== "output";
    if (flow && object && isReadByCallee && run.rules.reports.shared && wasChecked(run, flow, object))
      run.raise({
        kind: "reread",
        buffer: { place: object, index: 0 },
        to: obligation,
        via: run.step("call", call.line, callee.name),
      });
  }
}

function translated(run: Run, { place, value }: Write, translation: Translation): () => void {
  const places = translation.placesAt(place);
  // Where the pointer may point to several places, what each held before must not spread to the others.
  const isOld = (flow: Flow): boolean => flow.place === place && !flow.isComputed;
  const mayKeep = places.length > 1 && value.flows.some(isOld);
  const written = translation.value(mayKeep ? { ...value, flows: value.flows.filter((flow) => !isOld(flow)) } : value);
  if (place.step !== POINTEE) return () => storeAll(run, places, written);
  const targets = translation.pointeesOf(place);
  return () => storeContent(run, targets, written, true);
}

/** A cipher that writes some bytes of a buffer is taken to write them all. */
function sealing(run: Run, { place, value }: Write, translation: Translation, call: Call): (() => void) | undefined {
  const { object } = place;
  const isSealed = flatten(value, run).flows.some((flow) => flow.place.taint === "sealed");
  if (!isSealed || object.step !== POINTEE || place.parent !== object) return undefined;
  const targets = translation.pointeesOf(object);
  const flows = [
    ...dataOf(run, translation.valueAt(object.parent as Place)),
    ...flatten(translation.value(value), run).flows,
  ];
  const content = madeOf(sealed(run, flows, call.line));
  return () => storeContent(run, targets, content, true);
}
