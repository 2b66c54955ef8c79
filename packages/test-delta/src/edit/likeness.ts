// How alike a test and a change are worded. A word counts for more the fewer tests have it.
import { countsOf } from "../counts.js";
import type { TestCase, TestRun } from "../test-run.js";
import type { Described } from "./describe-change.js";
import type { PlacedTest } from "./place-test.js";
import { type Project, remembered } from "./project.js";

const PART = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*/g;
const SAYS_NOTHING = /^(?:.{1,2}|src|lib|index|test|spec|init|the|and|for|with)$/;
/** This many tests tell how common a word is. */
const SAMPLE = 2000;
const MESSAGE_READ = 600;
/** So that one word does not make a short change a full match. */
const PADDING_WORDS = 4;

/** From 0 for a word of all tests, to 1. */
export type Rarity = (part: string) => number;

export function rarityAmong({ tests }: TestRun): Rarity {
  const sample = tests.filter((_, i) => i % Math.ceil(tests.length / SAMPLE) === 0);
  const counts = countsOf(sample.flatMap(({ id }) => [...partsOf(id)]));
  return (part) => 1 - Math.log(counts.get(part) ?? 1) / Math.log(Math.max(2, sample.length));
}

/** By change, from 0 to about 1. `Parses CMYK strings` is like `parseCmyk` in `cmyk-string.ts`. */
export function likenessAmong(rarity: Rarity, changes: readonly Described[]): (test: TestCase) => number[] {
  const named = changes.map(({ change, definitions }) => {
    const names = change.kind === "lines" ? definitions.flatMap(({ name, parent }) => [name, parent?.name]) : [];
    return [...partsOf([change.file.replace(/\.\w+$/, ""), ...names].join(" "))];
  });
  return ({ id }) => {
    const own = partsOf(id);
    return named.map(
      (parts) =>
        parts.reduce((sum, part) => sum + (own.has(part) ? rarity(part) : 0), 0) / Math.sqrt(parts.length || 1),
    );
  };
}

/** How much a change's own lines, comments too, speak of a test. Both are from 0 to about 1. */
export interface Echo {
  /** The test's titles in any of them. */
  readonly ofTitles: number;
  /** Its titles, code and message in the words that the change took out. */
  readonly inRemoved: number;
}

export function echoesAmong(
  rarity: Rarity,
  changes: readonly Described[],
  project: Project,
): (test: TestCase, placed: PlacedTest) => Echo[] {
  const texts = changes.map(({ change }) => {
    const [added, removed] = [partsOf(change.added.join("\n")), partsOf(change.removed.join("\n"))];
    return { all: new Set([...added, ...removed]), removed: new Set([...removed].filter((part) => !added.has(part))) };
  });
  const inChanges = countsOf(texts.flatMap(({ all }) => [...all]));
  const weightOf = (part: string): number =>
    rarity(part) * (1 - Math.log(inChanges.get(part) ?? 1) / Math.log(Math.max(2, changes.length)));
  const shared = (wanted: readonly string[], text: ReadonlySet<string>): number =>
    wanted.reduce((sum, part) => sum + (text.has(part) ? weightOf(part) : 0), 0) / Math.sqrt(PADDING_WORDS + text.size);
  const linesOf = remembered((file) => (project.read(file) ?? "").split("\n"));

  return ({ failure }, { titles, definition }) => {
    const owners = definition ? project.outline(definition.file).owners : [];
    const code = definition ? linesOf(definition.file).filter((_, i) => owners[i] === definition) : [];
    const inTitles = [...partsOf(titles.join(" "))];
    const inAll = [...partsOf([...titles, ...code, failure?.message.slice(0, MESSAGE_READ)].join(" "))];
    return texts.map(({ all, removed }) => ({ ofTitles: shared(inTitles, all), inRemoved: shared(inAll, removed) }));
  };
}

/** Without their endings, so that `parses` is like `parsing`. */
function partsOf(text: string): Set<string> {
  const parts = (text.match(PART) ?? [])
    .map((part) => part.toLowerCase())
    .filter((part) => !SAYS_NOTHING.test(part.replace(/(?<=...)s$/, "")));
  return new Set(parts.map((part) => part.replace(/(?<=...)(?:ing|ed|es|s|e)$/, "")));
}
