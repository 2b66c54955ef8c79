// The places from which bad data reaches one finding. A baseline tells by them that new data reaches a known line.
import type { Origin } from "@kit/core";
import { groupBy } from "../group-by.js";
import { dataStepOf } from "./data-path.js";
import { type Step, stepsOf, type Trail } from "./trail.js";

/** Each analysis notes this many ways to one place. */
export const MOST_ORIGINS = 64;

/** The source, and the first and the last of the calls that hand the data down. Calls between them may come and go. */
function stepsOfOrigin(trail: Trail): Step[] {
  const [source, ...steps] = stepsOf(trail).steps.filter(({ body }) => body.name);
  const open: Step[] = [];
  for (const step of steps) {
    if (step.kind === "call") open.push(step);
    else if (step.kind === "back" && open.at(-1)?.body === step.body) open.pop();
    else if (step.kind === "store") open.length = 0;
  }
  return [...new Set([source, open[0], open.at(-1)])].filter((step) => step !== undefined);
}

/** Of the hits that come the same way, the first counts. Calls are told apart however they are laid out in lines. */
export function originsOf(
  hits: readonly { readonly trail: Trail; readonly confidence: string; readonly part?: number }[],
): Origin[] {
  const ways = hits.map((hit) => ({ ...hit, steps: stepsOfOrigin(hit.trail) }));
  const keyOf = ({ steps, part }: (typeof ways)[number]): string =>
    JSON.stringify([part, steps.map(({ body, call, name }) => [body.source.file, body.name, call?.id ?? name])]);
  return [...groupBy(ways, keyOf).values()].flatMap((same) =>
    same.slice(0, 1).map(({ confidence, steps }) => ({
      source: steps[0]?.call?.name ?? (steps[0]?.parameter ? "parameter" : "variable"),
      confidence,
      steps: steps.map(dataStepOf),
    })),
  );
}
