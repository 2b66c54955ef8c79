// How Go's tests and subtests fail together, in `go test -json` and in the XML made from it.
import { isFailing, type TestCase, type TestRun } from "../test-run.js";

/**
 * A test fails with its subtest, and is then no cause of its own. A subtest's panic is printed under its parent,
 * and ends the package's run.
 */
export function linkSubtests(given: readonly TestCase[]): TestRun {
  const failing = new Map(given.filter(isFailing).map((test) => [test.id, test]));
  const parents = new Set([...failing.keys()].flatMap(parentsOf));
  const isSilent = ({ failure }: TestCase): boolean => !failure?.message;
  for (const leaf of [...failing.values()].filter(({ id }) => !parents.has(id))) {
    for (const id of parentsOf(leaf.id)) {
      const parent = failing.get(id);
      if (!parent || parent.follows) continue;
      const holdsItsPanic = isSilent(leaf) && parent.failure?.type === "panic";
      if (holdsItsPanic) failing.set(leaf.id, { ...leaf, failure: parent.failure });
      if (holdsItsPanic || isSilent(parent)) failing.set(id, { ...parent, follows: leaf.id });
    }
  }
  const panicked = new Set(
    [...failing.values()].filter(({ failure }) => failure?.type === "panic").map(({ module }) => module),
  );
  return {
    tests: given.map((test) => failing.get(test.id) ?? test),
    gaps:
      panicked.size > 0
        ? [`A panic ended the run of ${panicked.size} of the packages, so later tests there did not run.`]
        : [],
  };
}

/** Deeper subtests than this are taken as part of the name. */
const MOST_PARENTS = 20;

function parentsOf(id: string): string[] {
  const parents: string[] = [];
  const start = id.indexOf("::");
  for (
    let at = id.indexOf("/", start);
    start >= 0 && at >= 0 && parents.length < MOST_PARENTS;
    at = id.indexOf("/", at + 1)
  )
    parents.push(id.slice(0, at));
  return parents;
}
