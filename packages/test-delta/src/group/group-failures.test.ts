// A small shop of our own with five one-line bugs, under three runners. `causes.json` has what each bug breaks alone.
import { readFileSync } from "node:fs";
import { unwrap } from "@kit/core";
import { expect, test } from "vitest";
import { groupFailures, readTestRun } from "../index.js";

const fixture = (name) => readFileSync(new URL(`../fixtures/labelled/${name}`, import.meta.url), "utf8");
const sorted = (groups) => groups.map((titles) => titles.toSorted()).sort();

test.each(["vitest.json", "jest.json", "mocha.xml"])("the groups of %s are its bugs", (name) => {
  const groups = groupFailures(unwrap(readTestRun(fixture(name), { root: "/home/ci/shop" })));
  const titles = groups.map(({ testIds }) =>
    testIds.map((id) =>
      id
        .split(/::| > /)
        .slice(1)
        .join(" "),
    ),
  );
  expect(sorted(titles)).toEqual(sorted(Object.values(JSON.parse(fixture("causes.json")))));
});

const failing = (module, suite, message) => ({
  id: `${module} > ${suite} > works`,
  outcome: "failed",
  module,
  titles: [suite, "works"],
  failure: { type: "AssertionError", message, trace: message, frames: [{ file: module, line: suite.length }] },
});

test.each([
  ["nothing comes out in two files", "b.test.js", "expected undefined to be 1"],
  ["NaN was the right answer", "a.test.js", "expected 1 to be NaN"],
  ["only the wording is the same", "a.test.js", "expected false to be true"],
])("two suites stay apart when %s", (_, module, message) => {
  expect(groupFailures({ tests: [failing("a.test.js", "a", message), failing(module, "bb", message)] })).toHaveLength(
    2,
  );
});
