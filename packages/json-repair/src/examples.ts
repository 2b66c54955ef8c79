// An example of the form always fits the schema, so it must not win because the real answer does not.
import type { Candidate } from "./find/candidate.js";
import { RANKS } from "./find/rank.js";
import { CONTEXT_LENGTH } from "./find/sighting.js";
import { isObject } from "./is-object.js";

const INTRODUCES_EXAMPLE =
  /(?:\b(?:like|such as|example|for instance|form|format|shape|template|schema)|\be\.g\.)(?: (?:is|was|of|this|so))?[\s:,`*(]*(?:json\s*)?$/i;

export function isExampleAt(reply: string, start: number): boolean {
  return INTRODUCES_EXAMPLE.test(reply.slice(Math.max(0, start - CONTEXT_LENGTH), start));
}

/** The candidates among which a check may choose, in the same order. */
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

/** Two lists, or two objects with a key in common. One that cannot be read may be anything. */
function areAlike({ value: a, problem }: Candidate, { value: b, problem: otherProblem }: Candidate): boolean {
  if (problem || otherProblem) return true;
  if (!isObject(a) || !isObject(b)) return Array.isArray(a) && Array.isArray(b);
  return Object.keys(a).some((key) => Object.hasOwn(b, key));
}
