// The rules and the sinks that the user has turned off. Data still flows through such a sink.
import type { Hit } from "../findings.js";
import { matches, type Rules } from "./compile-rules.js";

export function withoutDisabled(hits: readonly Hit[], { own: { disable = {} } }: Rules): Hit[] {
  const { rules = [], sinks = [] } = disable;
  return hits
    .filter(({ step, place = step }) => !matches(sinks, place.name))
    .map((hit) => ({ ...hit, rules: hit.rules.filter((rule) => !rules.includes(rule)) }));
}
