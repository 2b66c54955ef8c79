import { runsOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { searchChanges } from "./search.js";

const ONE_FILE = [...Array(2000).keys()];
const inFileOf = () => ONE_FILE;
const links = { needs: (change) => [change], alone: (change) => [change], inFileOf, onlyRenames: () => false };
const upTo = (count) => [...Array(count).keys()];

/** A test passes once all of its bugs are undone. */
function search(count, tests, maxRuns = count + 2) {
  const seenOf = async (undone) => (id) => (tests[id].bugs.every((bug) => undone.includes(bug)) ? "passed" : "same");
  return searchChanges(
    new Map(tests.map(({ ranking }, id) => [id, ranking])),
    { candidates: upTo(count), links },
    maxRuns,
    seenOf,
  );
}

test.each([[[]], [[7]], [upTo(32)]])(
  "one bug among 32 changes takes at most 8 runs, with the suspects %j",
  async (ranking) => {
    for (const bug of upTo(32)) {
      const { judgements, runs } = await search(32, [{ bugs: [bug], ranking }]);
      expect(judgements.get(0)).toEqual({ state: "proved", changes: [bug] });
      expect(runs).toBeLessThanOrEqual(8);
    }
  },
);

const tests = fc.array(
  fc.record({ bugs: fc.subarray(upTo(8), { minLength: 1, maxLength: 3 }), ranking: fc.shuffledSubarray(upTo(8)) }),
  { minLength: 1, maxLength: 6 },
);

test("with enough runs each test's own bugs are proved, and with few nothing else is", async () => {
  await fc.assert(
    fc.asyncProperty(tests, async (given) => {
      const [enough, few] = [await search(8, given, 200), await search(8, given)];
      expect(few.runs).toBeLessThanOrEqual(10);
      for (const [id, { bugs }] of given.entries()) {
        expect(enough.judgements.get(id).changes.toSorted()).toEqual(bugs);
        expect(few.judgements.get(id).changes?.toSorted() ?? bugs).toEqual(bugs);
      }
    }),
    { numRuns: runsOf(40) },
  );
});

test("a test that no undoing fixes fails without the edit", async () => {
  const { judgements } = await search(6, [
    { bugs: [99], ranking: [2, 1] },
    { bugs: [1], ranking: [1] },
  ]);
  expect([...judgements.values()].map(({ state }) => state)).toEqual(["fails-without-edit", "proved"]);
});

test("among 2,000 changes that all need each other but one, that one is proved within a test's time", async () => {
  const candidates = [...Array(2000).keys()];
  const tangle = candidates.slice(1);
  const links = {
    needs: (change) => (change === 0 ? [0] : tangle),
    alone: (change) => [change],
    inFileOf,
    onlyRenames: () => false,
  };
  const rerun = async (undone) => () => (undone.includes(0) ? "passed" : "same");
  const { judgements } = await searchChanges(new Map([["a", tangle]]), { candidates, links }, 20, rerun);
  expect(judgements.get("a")).toEqual({ state: "proved", changes: [0] });
});

test("in a large edit, changes that break the build do not hide a bug that lies in two", async () => {
  const candidates = upTo(300);
  const breaksBuild = (undone) => undone.length < 300 && undone.some((change) => change % 4 === 1);
  const rerun = async (undone) => () =>
    breaksBuild(undone) ? "unbuilt" : undone.includes(2) && undone.includes(6) ? "passed" : "same";
  const search = { candidates, links: { ...links, inFileOf: () => candidates } };
  const { judgements } = await searchChanges(new Map([["a", candidates]]), search, 30, rerun);
  expect(judgements.get("a")).toEqual({ state: "proved", changes: [2, 6] });
});
