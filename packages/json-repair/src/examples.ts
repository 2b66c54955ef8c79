// An example of the form always fits the schema, so it must not win because the real answer does not.
import type { Candidate } from "./find/candidate.js";
import { RANKS } from "./find/rank.js";
import { CONTEXT_LENGTH } from "./find/sighting.js";
import { isObject } from "./is-object.js";

const INTRODUCES_EXAMPLE =
  /(?:\b(?:like|such as|example(?: \w+)?|for instance|(?<!(?:json|requested|required|specified) )(?:form|format|shape|template|schema))|\be\.g\.)(?: (?:is|was|of|this|so))?[\s:,`*(]*(?:json\s*)?$/i;
/** These introduce nothing else. */
export const INTRODUCES_ONLY_EXAMPLE =
  /(?:\b(?:such as|for example|for instance|(?:would|could|might) (?:look|be) like(?: this)?)|\be\.g\.)[\s:,`*(]*(?:json\s*)?$/i;

export function isExampleAt(reply: string, start: number): boolean {
  return INTRODUCES_EXAMPLE.test(reply.slice(Math.max(0, start - CONTEXT_LENGTH), start));
}

/** The best that is no example, and then those that a check may choose in its place. */
export function withoutExamples(ordered: readonly Candidate[], reply: string): readonly Candidate[] {
  if (ordered.length === 1) return ordered;
  const isExample = ({ start }: Candidate): boolean => isExampleAt(reply, start);
  const first = ordered[0] as Candidate;
  // "It looks like this:" also introduces answers, so it takes another candidate of the same kind to displace one.
  const real = isExample(first) ? ordered.find((each) => !isExample(each) && areAlike(each, first)) : undefined;
  const best = real && (real.rank >= first.rank || !standsApart(first) || real.isAlone) ? real : first;

  function mayStandIn(other: Candidate): boolean {
    if (isExample(other) && !isExample(best)) return false;
    if (other.place === "marker" || other.rank >= Math.min(best.rank, RANKS.fenced) || !standsApart(best))
      return other.rank > RANKS.notJson || other.place === "marker";
    return other.start > best.start && (other.isAlone || !areAlike(other, best));
  }
  return [best, ...ordered.filter((other) => other !== best && mayStandIn(other))];
}

function standsApart({ rank, isAlone }: Candidate): boolean {
  return isAlone || rank >= RANKS.fenced;
}

/** Two lists, or two objects with a key in common, one of which may lead a list. One that is not whole may be anything. */
function areAlike(first: Candidate, second: Candidate): boolean {
  if ([first, second].some(({ problem, isUnclosed }) => problem || isUnclosed)) return true;
  const [a, b] = [first.value, second.value];
  if (Array.isArray(a) && Array.isArray(b)) return true;
  const [one, other] = [a, b].map((value) => (Array.isArray(value) ? value[0] : value));
  return isObject(one) && isObject(other) && Object.keys(one).some((key) => Object.hasOwn(other, key));
}
