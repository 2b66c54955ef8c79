// How alike a test and a change are named. `Parses CMYK strings` is like `parseCmyk` in `cmyk-string.ts`.
import type { TestCase, TestRun } from "../test-run.js";
import type { Described } from "./describe-change.js";

const PART = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*/g;
const SAYS_NOTHING = /^(?:.{1,2}|src|lib|index|test|spec|init|the|and|for|with)$/;
/** This many tests tell how common a word is. */
const SAMPLE = 2000;

/** Gives for a test a number from 0 to about 1 for each change. A word counts for more the fewer tests have it. */
export function likenessAmong({ tests }: TestRun, changes: readonly Described[]): (test: TestCase) => number[] {
  const sample = tests.filter((_, i) => i % Math.ceil(tests.length / SAMPLE) === 0);
  const counts = new Map<string, number>();
  for (const { id } of sample) for (const part of partsOf(id)) counts.set(part, (counts.get(part) ?? 0) + 1);
  const rarity = (part: string): number => 1 - Math.log(counts.get(part) ?? 1) / Math.log(Math.max(2, sample.length));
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

function partsOf(text: string): Set<string> {
  const parts = (text.match(PART) ?? []).map((part) => part.toLowerCase().replace(/(?<=...)s$/, ""));
  return new Set(parts.filter((part) => !SAYS_NOTHING.test(part)));
}
