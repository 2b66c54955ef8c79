// Whether new data reaches a line that the baseline knows.
import type { Finding, Origin } from "@kit/core";
import { type Confidence, isAtLeast } from "../scan/findings.js";
import { type Matcher, pairUp } from "./pair-up.js";
import type { TodaysCode } from "./todays-code.js";

const functionsOf = ({ steps }: Origin): string[] => steps.map((step) => step.function);

function matchersOfOrigins(today: TodaysCode): Matcher<Origin>[] {
  const isKept = (old: Origin, now: Origin): boolean =>
    old.steps.every((step) => functionsOf(now).includes(step.function) || !today(step));
  return [
    { keyOf: ({ source, steps }) => JSON.stringify([source, steps.map((step) => [step.function, step.code])]) },
    { keyOf: (origin) => JSON.stringify([origin.source, functionsOf(origin)]) },
    // The data leaves its source by the same call, whatever hands it on.
    { keyOf: ({ source, steps: [, first] }) => first && JSON.stringify([source, first.function, first.code]) },
    // Code was moved into a new function, or a function on the way was renamed or removed.
    { keyOf: ({ source }) => source, fits: isKept },
  ];
}

/** Those of at least that confidence. A baseline that has no origins cannot tell. */
export function newOrigins(old: Finding, now: Finding, least: Confidence, today: TodaysCode): Origin[] {
  if (!old.meta.data_path || !old.meta.origins || !now.meta.data_path) return [];
  // `medium` and `high` are the same fault with more evidence. A guess is not.
  const originsOf = ({ meta }: Finding): Origin[] =>
    (meta.origins ?? []).filter((each) => isAtLeast(each.confidence, least === "low" ? "low" : "medium"));
  const current = originsOf(now);
  const pairs = pairUp({ old: originsOf(old), now: current }, matchersOfOrigins(today));
  return current.filter((origin) => !pairs.has(origin) && isAtLeast(origin.confidence, least));
}
