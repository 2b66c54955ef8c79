// One more run, in the copy, of the failing tests and some that pass beside them, to see which changed lines each runs.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { append } from "../append.js";
import type { Edit } from "../edit/explain.js";
import { COVERAGE_ENDING, type Covered, GO_PROFILE_ENDING, type Watched } from "../listen/protocol.js";
import type { Workbench } from "../prove/workbench.js";
import type { Heard } from "../run/launches.js";
import type { Ran } from "../run/run-once.js";
import { goTestsOf } from "../run/selection.js";
import { isFailing, isOutsideTests, splitId, type TestCase } from "../test-run.js";
import type { Coverage, Footprint, Witnesses } from "./coverage.js";
import { witnessesOf } from "./watched-lines.js";

const RUNNERS_WITH_COVERAGE = /^(?:vitest|jest|mocha|node|pytest|go)$/;
/** Each costs a look at the coverage or, in Go, a process. More passing tests gave no better suspects. */
const MOST_TESTS = { failing: 20, passing: 12 } as const;

export function givesCoverage({ launch, run }: Heard): boolean {
  return (
    RUNNERS_WITH_COVERAGE.test(launch.runner) && run.tests.some((test) => isFailing(test) && !isOutsideTests(test))
  );
}

/** Spread evenly. */
function sample<Item>(items: readonly Item[], most: number): Item[] {
  return items.length <= most
    ? [...items]
    : Array.from({ length: most }, (_, i) => items[Math.floor((i * items.length) / most)] as Item);
}

/** The passing tests nearest to a failing one differ from it least, so they clear the most. Others clear what all run. */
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
  { changes, project }: Edit,
): Promise<Coverage | undefined> {
  const tests = first.heard.filter(givesCoverage).flatMap(({ run }) => run.tests);
  const failing = sample(
    tests.filter((test) => isFailing(test) && !isOutsideTests(test) && !test.follows),
    MOST_TESTS.failing,
  );
  const passing = passingBeside(failing, tests);
  const ids = [...failing.map(({ id }) => id), ...passing];
  const witnesses = changes.map((change) => witnessesOf(change, project));
  const watched: Record<string, number[]> = {};
  for (const [at, { change }] of changes.entries()) {
    const { own, near } = witnesses[at] as Witnesses;
    const path = join(workbench.copy, change.file);
    watched[path] = [...(watched[path] ?? []), ...own, ...near];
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

function filesIn(folder: string, ending: string): [name: string, lines: string[]][] {
  // The last piece is empty, or was cut off.
  return readdirSync(folder)
    .filter((name) => name.endsWith(ending))
    .map((name) => [name, readFileSync(join(folder, name), "utf8").split("\n").slice(0, -1)]);
}

function coveredIn(folder: string): Covered[] {
  return filesIn(folder, COVERAGE_ENDING).flatMap(([, lines]) => lines.map((line) => JSON.parse(line)));
}

/** `shop/cart.go:3.21,5.2 1 1`: a block from line 3 to 5, with one statement, which ran. */
const GO_BLOCK = /^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ [1-9]\d*$/;

function goProfilesIn(
  folder: string,
  ids: readonly string[],
  watched: Watched,
  pathOf: (file: string) => string,
): Covered[] {
  const tests = goTestsOf(ids);
  return filesIn(folder, GO_PROFILE_ENDING).flatMap(([name, blocks]) => {
    const lines = new Map<string, number[]>();
    for (const [, file = "", from, to] of blocks
      .flatMap((block) => [GO_BLOCK.exec(block) ?? []])
      .filter((match) => match.length > 0))
      for (const line of watched[pathOf(file)] ?? [])
        if (line >= Number(from) && line <= Number(to)) append(lines, pathOf(file), line);
    const test = tests[Number(name.split(".").at(-2))]?.id;
    return test === undefined ? [] : { test, lines: Object.fromEntries(lines), opened: [] };
  });
}
