// Whether new data reaches a line that the baseline knows.
import type { Finding } from "@kit/core";
import { type Confidence, isAtLeast } from "../scan/findings.js";
import { type Likeness, pairUp } from "./pair-up.js";

type Origin = NonNullable<Finding["meta"]["origins"]>[number];

/** A call is known by its name, as in "getenv gives untrusted data". The name of a variable may change. */
function kindOf({ steps: [source] }: Origin): string {
  return source?.note.replace(/^\S+ (?!gives )/, "") ?? "";
}

/** Any two of one kind pair up in the end, so code may move: it takes one more origin, or another kind. */
const LIKENESSES: readonly Likeness<Origin>[] = [
  { keyOf: ({ steps }) => JSON.stringify(steps.map((step) => [step.function, step.code])) },
  { keyOf: (origin) => JSON.stringify([kindOf(origin), origin.steps.map((step) => step.function)]) },
  { keyOf: kindOf },
];

/** Those of at least that confidence. A baseline that has no origins cannot tell. */
export function newOrigins(old: Finding, now: Finding, least: Confidence): Origin[] {
  if (!old.meta.data_path || !old.meta.origins || !now.meta.data_path) return [];
  // `medium` and `high` are the same fault with more evidence. A guess is not.
  const originsOf = ({ meta }: Finding): Origin[] =>
    (meta.origins ?? []).filter((each) => isAtLeast(each, least === "low" ? "low" : "medium"));
  const current = originsOf(now);
  const pairs = pairUp({ old: originsOf(old), now: current }, LIKENESSES);
  return current.filter((origin) => !pairs.has(origin) && isAtLeast(origin, least));
}
