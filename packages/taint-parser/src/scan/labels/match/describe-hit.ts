// The rule, the words and the weight of a finding.

import type { Confidence, Hit } from "../../findings.js";
import type { Rules } from "../../rules/compile-rules.js";
import type { AccessPath } from "../domain/access-path.js";
import { isElement } from "../domain/path-step.js";
import type { SiteHit } from "./hit.js";

export function describeHits(hits: readonly SiteHit[], rules: Rules): Hit[] {
  const namedByUser = new Set(
    hits.flatMap(({ to, flow }) => (to.isPath && flow?.path.source?.doubt === "own-user" ? to : [])),
  );
  return hits.map((hit) => {
    const described = describeHit(hit, rules);
    // Where the program's own user names files too, other names mostly come from a list that this user gave.
    return namedByUser.has(hit.to) && described.confidence === "high"
      ? { ...described, confidence: "medium" }
      : described;
  });
}

function describeHit(hit: SiteHit, { reports }: Rules): Hit {
  const { fault, to, trail } = hit;
  const rule = fault.is === "shared" ? reports.shared : (to.label ?? reports.output);
  return {
    step: to.step,
    trail,
    rules: rule === undefined ? [] : [rule],
    message: messageOf(hit),
    confidence: confidenceOf(hit),
    part: stringIn(hit.flow?.path),
  };
}

/** Which of an entry's strings it is, where that is known. */
function stringIn(path: AccessPath | undefined): number | undefined {
  let start = path;
  while (start?.parent?.source) start = start.parent;
  const step = start?.entry?.holds === "strings" ? start.parent?.step : undefined;
  return isElement(step) ? step.index : undefined;
}

function messageOf({ kind, fault, to: { step } }: SiteHit): string {
  const { name } = step;
  const isCall = /^\w+$/.test(name) && step.kind === "use";
  if (kind === "compared")
    return `Shared memory is compared in place${isCall ? ` by ${name}` : ""}, and can change after it. Copy it first.`;
  if (kind === "changed")
    return "Shared memory is changed in place, where the other side can see and alter each step. Work on a copy.";
  if (kind === "reread")
    return "Shared memory is read again after it was checked, and can have changed. Copy it once, and check the copy.";
  if (kind === "output")
    return `${fault.is === "literal" ? "Data that the application holds as a literal" : "A secret"} is written where the other side can read it, and is not encrypted.`;
  return `Untrusted text is ${kind === "format" ? "the format of" : "given to"} ${name}.`;
}

function confidenceOf({ kind, fault, flow, wasStored, to }: SiteHit): Confidence {
  const doubt = flow?.path.source?.doubt;
  const isDoubted = doubt === "unnamed" || (doubt === "own-user" && to.isPath);
  if (fault.is === "literal" || wasStored === "field" || flow?.isGuess || isDoubted) return "low";
  const isPlainComparison = kind === "compared" && !/^\w+$/.test(to.step.name);
  return wasStored || isPlainComparison ? "medium" : "high";
}
