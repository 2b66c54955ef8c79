// The obligations that accesses to memory raise.

import { get, set } from "../../int-map.js";
import { isShared, type Place } from "../domain/access-path.js";
import type { Site } from "../domain/obligation.js";
import { CHECKED } from "../domain/path-step.js";
import { type Flow, isConfidential, type Target, UNCHECKED } from "../domain/value.js";
import type { Run } from "./run.js";

function mayBeShared(place: Place): boolean {
  return isShared(place) || (place.kind === "input" && place.pointers > 0);
}

/** The object must not be shared memory. */
export function requirePrivate(
  run: Run,
  kind: "compared" | "changed" | "reread",
  place: Place,
  line: number,
  name: string,
): void {
  if (run.rules.reports.shared && mayBeShared(place))
    run.raise({ kind, buffer: { place: place.object, index: 0 }, to: run.site(line, name) });
}

/** Data that was checked must not be read from shared memory again. */
export function requireFirstRead(run: Run, place: Place, flows: readonly Flow[], line: number, name: string): void {
  if (run.rules.reports.shared && flows.some((flow) => wasChecked(run, flow, place.object)))
    requirePrivate(run, "reread", place, line, name);
}

/** Notes that some of an object was checked where it lies. */
export function noteChecked(run: Run, { object }: Place, line: number): void {
  if (!run.rules.reports.shared || !mayBeShared(object)) return;
  const fact = { vetting: UNCHECKED, checks: run.step("check", line, "") };
  run.update({ facts: set(run.state.facts, run.places.child(object, CHECKED).id, fact) });
}

/** A copy of all of it would read what was checked again. */
export function requireUnchecked(run: Run, { place, index }: Target, line: number, name: string): void {
  const mark = index === 0 ? place.children?.get(CHECKED) : undefined;
  if (mark && get(run.state.facts, mark.id)) requirePrivate(run, "reread", place, line, name);
}

export function wasChecked(run: Run, flow: Flow, object: Place): boolean {
  return flow.place.object === object && !flow.isComputed && get(run.state.facts, flow.place.id) !== undefined;
}

/** What the other side can see must hold no secret. */
export function requireNoSecret(run: Run, flows: readonly Flow[], buffers: readonly Target[], site: Site): void {
  if (!run.rules.reports.output) return;
  for (const buffer of buffers) {
    const { place } = buffer;
    if (!place.entry?.visible && !(place.kind === "input" && place.pointers > 0)) continue;
    for (const flow of flows)
      if (isConfidential(flow) || (!flow.hidesSecret && !flow.place.taint))
        run.raise({ kind: "output", flow, buffer, to: site });
  }
}
