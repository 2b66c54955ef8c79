import type { Member } from "./examine.js";

export type Examples = readonly [typical: Member, ...others: Member[]];

const MOST_EXAMPLES = 3;

/** First the commonest kind of failure, a crash if there is one; then each time the one least like those taken. */
export function examplesOf(all: readonly Member[]): Examples {
  // One that only follows another's failure has nothing to show.
  const members = all.every(({ test }) => test.follows) ? all : all.filter(({ test }) => !test.follows);
  if (members.length === 1) return [members[0] as Member];
  const counts = new Map<string, number>();
  for (const { pattern, site } of members) counts.set(pattern + site, (counts.get(pattern + site) ?? 0) + 1);
  const best = (score: (member: Member) => number): Member =>
    members.map((member) => ({ member, score: score(member) })).reduce((a, b) => (b.score > a.score ? b : a)).member;
  const examples: [Member, ...Member[]] = [
    best(({ pattern, site, crashed }) => (counts.get(pattern + site) ?? 0) + (crashed ? members.length : 0)),
  ];
  while (examples.length < Math.min(MOST_EXAMPLES, members.length))
    examples.push(best((member) => Math.min(...examples.map((example) => unlikeness(member, example)))));
  return examples;
}

/** 0 for the same test; over 2 for another message or place. */
export function unlikeness(a: Member, b: Member): number {
  if (a === b) return 0;
  return (
    1 +
    Number(a.test.module !== b.test.module) +
    (a.site === b.site ? 0 : 2) +
    (a.pattern === b.pattern ? 0 : 2) +
    (a.test.failure?.type === b.test.failure?.type ? 0 : 2)
  );
}
