// One more run, in the copy, of the failing tests and some that pass beside them, to see which changed lines each runs.
import { join, relative } from "node:path";
import type { Inquiry } from "../edit/explain.js";
import type { Workbench } from "../prove/workbench.js";
import type { LaunchReport } from "../run/launches.js";
import type { Ran } from "../run/run-once.js";
import { distinct } from "../run/selection.js";
import { isFailing, isOutsideTests, splitId, type TestCase } from "../test-run.js";
import type { Coverage, Footprint, Witnesses } from "./coverage.js";
import { coveredIn, goProfilesIn } from "./read-coverage.js";
import { witnessesOf } from "./watched-lines.js";

const RUNNERS_WITH_COVERAGE = /^(?:vitest|jest|mocha|node|pytest|go)$/;
/** Each costs a look at the coverage or, in Go, a process. More passing tests gave no better suspects. */
const MOST_TESTS = { failing: 20, passing: 12 } as const;

const failsItself = (test: TestCase): boolean => isFailing(test) && !isOutsideTests(test) && !test.follows;

export function givesCoverage({ launch, run }: LaunchReport): boolean {
  return RUNNERS_WITH_COVERAGE.test(launch.runner) && run.tests.some(failsItself);
}

/** Spread evenly. */
function sample<Item>(items: readonly Item[], most: number): Item[] {
  return items.length <= most
    ? [...items]
    : Array.from({ length: most }, (_, i) => items[Math.floor((i * items.length) / most)] as Item);
}

/**
 * The passing tests nearest to a failing one differ from it least, so they clear the most. Others clear what all run.
 */
function passingBeside(failing: readonly TestCase[], tests: readonly TestCase[]): string[] {
  const modules = new Set(failing.map(({ id }) => splitId(id).module));
  const beside = tests.filter(({ id }) => modules.has(splitId(id).module));
  const places = failing.map((test) => beside.indexOf(test));
  const passing = beside.flatMap(({ id, outcome }, at) =>
    outcome === "passed" ? { id, distance: Math.min(...places.map((place) => Math.abs(place - at))) } : [],
  );
  const byDistance = passing.toSorted((a, b) => a.distance - b.distance).map(({ id }) => id);
  const half = MOST_TESTS.passing / 2;
  return [...byDistance.slice(0, half), ...sample(byDistance.slice(half), half)];
}

export async function recordCoverage(
  workbench: Workbench,
  first: Ran,
  { changes, project, causes }: Inquiry,
): Promise<Coverage | undefined> {
  const tests = first.launched.filter(givesCoverage).flatMap(({ run }) => run.tests);
  const all = new Map(tests.filter(failsItself).map((test) => [test.id, test]));
  const oneOfEach = causes.flatMap(({ members }) => members.flatMap(({ test }) => all.get(test.id) ?? []).slice(0, 1));
  const spread = sample([...all.values()], Math.max(0, MOST_TESTS.failing - oneOfEach.length));
  const failing = distinct([...oneOfEach, ...spread]).slice(0, MOST_TESTS.failing);
  const passing = passingBeside(failing, tests);
  const ids = [...failing.map(({ id }) => id), ...passing];
  const witnesses = witnessesOf(changes, project);
  const watched: Record<string, number[]> = {};
  for (const [at, { change }] of changes.entries()) {
    const { own, near } = witnesses[at] as Witnesses;
    const path = join(workbench.copy, change.file);
    watched[path] ??= [];
    for (const line of [...own, ...near]) watched[path].push(line);
  }

  const footprints = new Map<string, Footprint>();
  const footprintOf = (key: string): Footprint => {
    const footprint = footprints.get(key) ?? { lines: new Map(), opened: new Set() };
    footprints.set(key, footprint);
    return footprint;
  };
  await workbench.cover(ids, watched, (folder, own) => {
    const fileOfPackage = (path: string): string => join(workbench.copy, project.goFolder(path) ?? path);
    for (const { test, lines, opened } of [
      ...coveredIn(folder),
      ...goProfilesIn(folder, own, watched, fileOfPackage),
    ]) {
      const footprint = footprintOf(
        test === undefined
          ? ""
          : keyOf(
              test.startsWith("/")
                ? relative(workbench.cwd, splitId(test).module) + test.slice(splitId(test).module.length)
                : test,
            ),
      );
      for (const path of opened) footprint.opened.add(relative(workbench.copy, path));
      for (const [path, numbers] of Object.entries(lines)) {
        const file = relative(workbench.copy, path);
        footprint.lines.set(file, new Set([...(footprint.lines.get(file) ?? []), ...numbers]));
      }
    }
  });
  const known = (some: readonly string[]): [string, Footprint][] =>
    some.flatMap((id) => (footprints.has(keyOf(id)) ? [[id, footprintOf(keyOf(id))] as [string, Footprint]] : []));
  const ofFailing = new Map(known(failing.map(({ id }) => id)));
  if (ofFailing.size === 0) return undefined;
  return {
    witnesses,
    failing: ofFailing,
    passing: known(passing).map(([, footprint]) => footprint),
    loading: footprintOf(""),
  };
}

/** Runners join titles in several ways. */
function keyOf(id: string): string {
  return id
    .replace(/ #\d+$/, "")
    .replace(/(?:\s+>)*\s+/g, " ")
    .trim();
}
