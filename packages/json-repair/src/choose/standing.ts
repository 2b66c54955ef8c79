// What the reply itself says of each value, before any schema is asked.
import { isRecord } from "@kit/core";
import type { Candidate } from "../find/candidate.js";
import type { Found } from "../find/find-candidates.js";
import { RANKS } from "../find/rank.js";
import { mayBeExample } from "./examples.js";

export interface Standing {
  readonly candidate: Candidate;
  /** That of its place in the reply, or of the value that it replaces. */
  readonly rank: number;
  /** False for an example, and for a mention beside a value that stands apart. */
  readonly mayBeAnswer: boolean;
}

/** In the order of the reply. */
export function standingsOf({ candidates, reply, search }: Found): Standing[] {
  if (search.marker !== undefined) return candidates.map((candidate) => ({ candidate, rank: 0, mayBeAnswer: true }));
  const examples = new Set(candidates.filter((each) => mayBeExample(each, reply)));
  const byRank = candidates.toSorted((a, b) => b.rank - a.rank);
  const highest = byRank[0] as Candidate;
  // "It looks like this:" also introduces answers, so it takes another value of the same kind to displace one.
  const real = examples.has(highest)
    ? byRank.find((each) => !examples.has(each) && areAlike(each, highest))
    : undefined;
  const leader = real && (real.rank >= highest.rank || !standsApart(highest) || real.isAlone) ? real : highest;

  function mayBeAnswer(other: Candidate): boolean {
    if (other === leader) return true;
    if (examples.has(other) && !examples.has(leader)) return false;
    if (other.rank >= Math.min(leader.rank, RANKS.fenced) || !standsApart(leader)) return other.rank > RANKS.notJson;
    return other.start > leader.start && (other.isAlone || !areAlike(other, leader) || isCorrection(other));
  }
  function isCorrection(other: Candidate): boolean {
    const isLaterVersion = other.start > leader.start && other.rank > RANKS.inCode && areAlike(other, leader);
    return search.pick === "last" && isLaterVersion && !other.problem && !other.isUnclosed;
  }
  return candidates.map((candidate) => ({
    candidate,
    rank: candidate === leader || isCorrection(candidate) ? highest.rank : candidate.rank,
    mayBeAnswer: mayBeAnswer(candidate),
  }));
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
  return isRecord(one) && isRecord(other) && Object.keys(one).some((key) => Object.hasOwn(other, key));
}
