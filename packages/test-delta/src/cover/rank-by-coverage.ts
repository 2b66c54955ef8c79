// Ranks changes by how well the tests that run them match the tests that fail. The measure is Ochiai's:
// failing tests that run a line, over the root of (all failing tests × all tests that run it).
import { languageOf } from "../edit/code-lines.js";
import type { Described } from "../edit/describe-change.js";
import type { Coverage, Footprint, Witnesses } from "./coverage.js";

/** What is left of a score where only lines that stand for the change ran. */
const NEAR = 0.9;

/** For a failing test, each change's Ochiai score, which is 0 where the test did not run it. */
export function matchesOf(
  { witnesses, failing, passing, loading }: Coverage,
  changes: readonly Described[],
): (footprint: Footprint) => number[] {
  const allFailing = [...failing.values()];
  const ochiai = (ran: (footprint: Footprint) => boolean): number => {
    const [bad, good] = [allFailing.filter(ran).length, passing.filter(ran).length];
    return bad === 0 ? 0 : bad / Math.sqrt(allFailing.length * (bad + good));
  };
  const byChange = changes.map(({ change: { file } }, at) => {
    const { own, near } = witnesses[at] as Witnesses;
    const tests = [
      ...own.map((line) => [1, (each: Footprint) => each.lines.get(file)?.has(line) === true] as const),
      ...near.map((line) => [NEAR, (each: Footprint) => each.lines.get(file)?.has(line) === true] as const),
      // Code is opened to be loaded, which says nothing of a change in it.
      ...(languageOf(file)
        ? []
        : [[1, (each: Footprint) => each.opened.has(file) || loading.opened.has(file)] as const]),
    ];
    return tests
      .map(([share, ran]) => ({ ran, score: share * ochiai(ran) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);
  });
  return (footprint) => byChange.map((scored) => scored.find(({ ran }) => ran(footprint))?.score ?? 0);
}
