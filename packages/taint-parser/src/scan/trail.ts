// The way that data has come. Trails share their pieces, so adding to one takes constant time.
import type { Body, Call } from "./parse/syntax.js";

/** A longer path keeps its start and its end. */
const MOST_STEPS = 30;
const MOST_STEPS_READ = 600;
const SHORT_PATH = 12;

export interface Step {
  readonly kind: "source" | "assign" | "copy" | "check" | "call" | "return" | "back" | "store" | "use";
  readonly body: Pick<Body, "name" | "source" | "assignments">;
  readonly line: number;
  /** What is assigned, called or used. For a source, the whole sentence. */
  readonly name: string;
  /** Of a call, and of a source that is one. The id counts within its body. */
  readonly call?: { readonly id: number; readonly name: string };
  /** Of a source that is a parameter of an entry. */
  readonly parameter?: string;
  /** Of a source. `own-user`: the person who runs the program gives it. `unnamed`: it was stored, and may be no secret. */
  readonly doubt?: "own-user" | "unnamed";
}

export type Trail = Step | { readonly first: Trail; readonly second: Trail } | undefined;

export function followedBy(first: Trail, second: Trail): Trail {
  return first && second ? { first, second } : (first ?? second);
}

/** From the last source on, without the calls that a callee makes and returns from. `isCut`: steps are missing after the first. */
export function stepsOf(trail: Trail): { steps: Step[]; isCut: boolean } {
  const read: Step[] = [];
  const pending = [trail];
  while (pending.length > 0 && read.at(-1)?.kind !== "source" && read.length < MOST_STEPS_READ) {
    const next = pending.pop();
    if (next && "first" in next) pending.push(next.first, next.second);
    else if (next) read.push(next);
  }
  const isWhole = read.at(-1)?.kind === "source" || pending.length === 0;
  const steps = withoutDetours(isWhole ? read.reverse() : [firstStep(trail), ...read.reverse()]);
  if (steps.length <= MOST_STEPS) return { steps, isCut: !isWhole };
  return { steps: [...steps.slice(0, 1), ...steps.slice(1 - MOST_STEPS)], isCut: true };
}

/** Of a call that the data comes back from, the steps in the callee itself are kept, and in a long path none. */
function withoutDetours(steps: readonly Step[]): Step[] {
  const depths = steps.map(() => 0);
  const calls: number[] = [];
  for (const [at, { kind, body, line }] of steps.entries()) {
    if (kind === "call") calls.push(at);
    const call = steps[calls.at(-1) ?? -1];
    if (kind !== "back" || call?.body !== body || call.line !== line) continue;
    for (let inner = calls.pop() as number; inner < at; inner++) depths[inner] = (depths[inner] as number) + 1;
  }
  const near = steps.filter((_, at) => (depths[at] as number) < 2);
  return near.length <= SHORT_PATH ? near : steps.filter((_, at) => depths[at] === 0);
}

export function firstStep(trail: Trail): Step {
  let first = trail;
  while (first && "first" in first) first = first.first;
  return first as Step;
}

export function callStep(body: Step["body"], { id, line }: Call, name: string): Step {
  return { kind: "call", body, line, name, call: { id, name } };
}
