import type { TestCase } from "../test-run.js";

/** The tests with `#2` and so on after an id that is taken, and the ids that were repeated. */
export function withDistinctIds(tests: readonly TestCase[]): { tests: TestCase[]; repeated: string[] } {
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  const distinct = tests.map((test): TestCase => {
    let { id } = test;
    while (taken.has(id)) {
      const count = (repeats.get(test.id) ?? 1) + 1;
      repeats.set(test.id, count);
      id = `${test.id} #${count}`;
    }
    taken.add(id);
    return id === test.id ? test : { ...test, id };
  });
  return { tests: distinct, repeated: [...repeats.keys()] };
}
