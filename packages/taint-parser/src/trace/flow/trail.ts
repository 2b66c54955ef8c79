// The way that data has come. Trails share their pieces, so adding to one takes constant time.
import type { Body } from "../parse/syntax.js";

/** A longer path keeps its start and its end. */
const MOST_STEPS = 40;

export interface Step {
  readonly kind: "source" | "assign" | "copy" | "check" | "call" | "return" | "store" | "use";
  readonly body: Pick<Body, "name" | "source">;
  readonly line: number;
  /** What is assigned, called or used. For a source, the whole sentence. */
  readonly name: string;
}

export type Trail = Step | { readonly first: Trail; readonly second: Trail } | undefined;

export function followedBy(first: Trail, second: Trail): Trail {
  return first && second ? { first, second } : (first ?? second);
}

/** From the last source on. `isCut`: steps are missing after the first. */
export function stepsOf(trail: Trail): { steps: Step[]; isCut: boolean } {
  const steps: Step[] = [];
  const pending = [trail];
  while (pending.length > 0 && steps.at(-1)?.kind !== "source") {
    const next = pending.pop();
    if (next && "first" in next) pending.push(next.first, next.second);
    else if (next && steps.length === MOST_STEPS) return { steps: [firstStep(trail), ...steps.reverse()], isCut: true };
    else if (next) steps.push(next);
  }
  return { steps: steps.reverse(), isCut: false };
}

function firstStep(trail: Trail): Step {
  let first = trail;
  while (first && "first" in first) first = first.first;
  return first as Step;
}
