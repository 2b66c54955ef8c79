// The obligations that accesses to memory raise.

import { get, set } from "../../int-map.js";
import { type AccessPath, isShared } from "../domain/access-path.js";
import type { Site } from "../domain/obligation.js";
import { CHECKED } from "../domain/path-step.js";
import { type Flow, isConfidential, type Target, UNCHECKED } from "../domain/value.js";
import type { Run } from "./run.js";

function mayBeShared(path: AccessPath): boolean {
  return isShared(path) || (path.kind === "input" && path.pointers > 0);
}

/** The object must not be shared memory. */
export function requirePrivate(
  run: Run,
  kind: "compared" | "changed" | "reread",
  path: AccessPath,
  line: number,
  name: string,
): void {
  if (run.rules.reports.shared && mayBeShared(path))
    run.raise({ kind, buffer: { path: path.object, index: 0 }, to: run.site(line, name) });
}

/** Data that was checked must not be read from shared memory again. */
export function requireFirstRead(run: Run, path: AccessPath, flows: readonly Flow[], line: number, name: string): void {
  if (run.rules.reports.shared && flows.some((flow) => wasChecked(run, flow, path.object)))
    requirePrivate(run, "reread", path, line, name);
}

/** Notes that some of an object was checked where it lies. */
export function noteChecked(run: Run, { object }: AccessPath, line: number): void {
  if (!run.rules.reports.shared || !mayBeShared(object)) return;
  const fact = { vetting: UNCHECKED, checks: run.step("check", line, "") };
  run.update({ facts: set(run.state.facts, run.paths.child(object, CHECKED).id, fact) });
}

/** A copy of all of it would read what was checked again. */
export function requireUnchecked(run: Run, { path, index }: Target, line: number, name: string): void {
  const mark = index === 0 ? path.children?.get(CHECKED) : undefined;
  if (mark && get(run.state.facts, mark.id)) requirePrivate(run, "reread", path, line, name);
}

export function wasChecked(run: Run, flow: Flow, object: AccessPath): boolean {
  return flow.path.object === object && !flow.isComputed && get(run.state.facts, flow.path.id) !== undefined;
}

/** What the other side can see must hold no secret. */
export function requireNoSecret(run: Run, flows: readonly Flow[], buffers: readonly Target[], site: Site): void {
  if (!run.rules.reports.output) return;
  for (const buffer of buffers) {
    const { path } = buffer;
    if (!path.entry?.visible && !(path.kind === "input" && path.pointers > 0)) continue;
    for (const flow of flows)
      if (isConfidential(flow) || (!flow.hidesSecret && !flow.path.taint))
        run.raise({ kind: "output", flow, buffer, to: site });
  }
}
