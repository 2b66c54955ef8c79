// How well the tests that run a change match the tests that fail. The measure is Ochiai's:
// failing tests that run a line, over the root of (all failing tests × all tests that run it).
import { languageOf } from "../edit/code-lines.js";
import type { Described } from "../edit/describe-change.js";
import type { Coverage, Footprint, Witnesses } from "./coverage.js";

/** The score of code that ran only on import, and so for all tests alike, or that has no line to watch. */
const ON_IMPORT = 0.04;

/** That of all other code, for a test that ran no change at all. It may have started a process that did. */
const UNSEEN = 0.02;

export interface Match {
  /** By change. */
  readonly scores: readonly number[];
  /** The changes that the test is seen to run, also on import. */
  readonly ran: ReadonlySet<number>;
}

export function matchesOf(
  { witnesses, failing, passing, loading }: Coverage,
  changes: readonly Described[],
): (footprint: Footprint) => Match {
  const allFailing = [...failing.values()];
  const ochiai = (ran: (footprint: Footprint) => boolean): number => {
    const [bad, good] = [allFailing.filter(ran).length, passing.filter(ran).length];
    return bad === 0 ? 0 : bad / Math.sqrt(allFailing.length * (bad + good));
  };
  const byChange = changes.map(({ change: { file } }, at) => {
    const { own, near } = witnesses[at] as Witnesses;
    const signs = [...own, ...near].map((line) => (each: Footprint) => each.lines.get(file)?.has(line) === true);
    // Code is opened to be loaded, which says nothing of a change in it.
    if (!languageOf(file)) signs.push((each) => each.opened.has(file) || loading.opened.has(file));
    const scored = signs.map((ran) => ({ ran, score: ochiai(ran) })).filter(({ score }) => score > 0);
    const hasNoLines = languageOf(file) !== undefined && own.length + near.length === 0;
    const isImported = own.some((line) => loading.lines.get(file)?.has(line));
    const least = hasNoLines || isImported ? ON_IMPORT : 0;
    return {
      scored: scored.sort((a, b) => b.score - a.score),
      least,
      isImported,
      isCode: languageOf(file) !== undefined,
    };
  });
  return (footprint) => {
    const own = byChange.map(({ scored }) => scored.find(({ ran }) => ran(footprint))?.score);
    const isBlind = own.every((score) => score === undefined);
    return {
      scores: byChange.map(({ least, isCode }, at) => own[at] ?? (least || (isBlind && isCode ? UNSEEN : 0))),
      ran: new Set(byChange.flatMap(({ isImported }, at) => (isImported || own[at] ? at : []))),
    };
  };
}
