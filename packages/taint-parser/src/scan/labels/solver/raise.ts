// The demands that accesses to memory raise.

import { get, set } from "../../int-map.js";
import { isShared, type Place } from "../domain/access-path.js";
import { mayBeUntrusted } from "../domain/bounds.js";
import { targetsOf } from "../domain/join.js";
import type { DemandKind, Site } from "../domain/obligation.js";
import { type Flow, isConfidential, NO_BOUND, type Target, type Value } from "../domain/value.js";
import type { Run } from "./run.js";

/** The key of a place that only marks its object. */
const CHECKED = "checked";

/** A number must fit each buffer. One that a loop counts is reported at the loop's head. */
export function demandBound(
  run: Run,
  kind: DemandKind,
  flows: readonly Flow[],
  buffers: readonly Target[],
  site: Site,
  unit?: number,
): void {
  for (const flow of flows) {
    if (!mayBeUntrusted(flow)) continue;
    const isOwnLoop = flow.loop?.body === run.body;
    const to = flow.loop && isOwnLoop ? run.site(flow.loop.line, "loop", site.label) : site;
    for (const buffer of buffers.length > 0 ? buffers : [undefined])
      run.raise({ kind, flow, buffer, unit, to, isInside: isInside(flow, buffer) });
  }
}

export function isInside({ place, foundIn }: Flow, buffer: Target | undefined): boolean {
  return buffer !== undefined && (place.object === buffer.place.object || foundIn === buffer.place.object);
}

/** A pointer that is used must have no untrusted offset, and must not itself be untrusted. */
export function demandPointer(run: Run, pointer: Value, site: Site, isToStruct: boolean): void {
  // A pointer to a struct that was loaded from memory seldom has an offset, and there are very many.
  const flows = pointer.flows.filter(
    ({ place, change }) =>
      place.taint || (place.variable && !place.parent) || change !== "same" || !(isToStruct || run.places.isCoarse),
  );
  if (run.rules.reports.index) demandBound(run, "offset", flows, targetsOf(pointer, run), site);
}

function mayBeShared(place: Place): boolean {
  return isShared(place) || (place.kind === "input" && place.pointers > 0);
}

/** The object must not be shared memory. */
export function demandPrivate(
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
export function demandFirstRead(run: Run, place: Place, flows: readonly Flow[], line: number, name: string): void {
  if (run.rules.reports.shared && flows.some((flow) => wasChecked(run, flow, place.object)))
    demandPrivate(run, "reread", place, line, name);
}

/** Notes that some of an object was checked where it lies. */
export function noteChecked(run: Run, { object }: Place, line: number): void {
  if (!run.rules.reports.shared || !mayBeShared(object)) return;
  const fact = { ...NO_BOUND, checks: run.step("check", line, "") };
  run.update({ facts: set(run.state.facts, run.places.child(object, CHECKED).id, fact) });
}

/** A copy of all of it would read what was checked again. */
export function demandUnchecked(run: Run, { place, index }: Target, line: number, name: string): void {
  const mark = index === 0 ? place.children?.get(CHECKED) : undefined;
  if (mark && get(run.state.facts, mark.id)) demandPrivate(run, "reread", place, line, name);
}

export function wasChecked(run: Run, flow: Flow, object: Place): boolean {
  return flow.place.object === object && flow.change === "same" && get(run.state.facts, flow.place.id) !== undefined;
}

/** What the other side can see must hold no secret. */
export function demandNoSecret(run: Run, flows: readonly Flow[], buffers: readonly Target[], site: Site): void {
  if (!run.rules.reports.output) return;
  for (const buffer of buffers) {
    const { place } = buffer;
    if (!place.entry?.visible && !(place.kind === "input" && place.pointers > 0)) continue;
    for (const flow of flows)
      if (isConfidential(flow) || (!flow.hidesSecret && !flow.place.taint))
        run.raise({ kind: "output", flow, buffer, to: site });
  }
}
