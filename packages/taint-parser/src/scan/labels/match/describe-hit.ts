// The rule, the words and the weight of a finding.

import type { Rules } from "../../rules/compile-rules.js";
import type { SiteHit } from "./hit.js";
import { isGivenSize } from "./judge.js";

export type Confidence = "high" | "medium" | "low";

export interface Description {
  /** The first is the primary one. With none, the hit is not reported. */
  readonly rules: readonly string[];
  readonly message: string;
  readonly confidence: Confidence;
}

export function describeHit(hit: SiteHit, { reports }: Rules): Description {
  return { rules: rulesOf(hit, reports), message: messageOf(hit), confidence: confidenceOf(hit) };
}

function rulesOf({ kind, fault, to }: SiteHit, reports: Rules["reports"]): string[] {
  const isArithmetic = fault.is === "wraps" || (fault.is === "negative" && kind === "size");
  const byUse =
    kind === "index" || kind === "offset" ? "index" : kind === "allocation" || kind === "output" ? kind : "size";
  const own = fault.is === "shared" ? reports.shared : (to.label ?? reports[byUse]);
  return [own, isArithmetic ? reports.arithmetic : undefined].filter((rule) => rule !== undefined);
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
  if (kind === "text" || kind === "format")
    return `Untrusted text is ${kind === "format" ? "the format of" : "given to"} ${name}.`;
  const use =
    name === "loop"
      ? "An untrusted number or length ends this loop over a buffer"
      : ({
          index: `An untrusted number is the index of ${name}`,
          offset: `A pointer with an untrusted offset is used in ${name}`,
          string: `${name} writes an untrusted string`,
        }[kind as string] ?? `An untrusted number is the size in ${name}`);
  if (fault.is === "negative") return `${use}. It has an upper bound, but may be negative.`;
  if (fault.is === "one-too-large") return `${use}, and reaches one byte past the end of the buffer.`;
  if (fault.is === "wraps") return `${use}, after arithmetic that can wrap.`;
  if (fault.is !== "too-large") return `${use}, with no bound that holds on every path and for this buffer.`;
  const most = `${kind === "string" ? "Its length" : "It"} can reach ${fault.max}`;
  return `${use}. ${most}, and ${fault.room === undefined ? "the size of the buffer is not known" : `the buffer has ${fault.room} bytes`}.`;
}

function confidenceOf({ kind, fault, flow, wasStored, to }: SiteHit): Confidence {
  const isOwnSize = kind === "allocation" && flow !== undefined && isGivenSize(flow.place);
  if (fault.is === "literal" || (fault.is === "too-large" && fault.room === undefined) || isOwnSize) return "low";
  if (wasStored && flow?.isGuess) return "low";
  const isPlainComparison = kind === "compared" && !/^\w+$/.test(to.step.name);
  return wasStored || flow?.isGuess || kind === "allocation" || isPlainComparison ? "medium" : "high";
}
