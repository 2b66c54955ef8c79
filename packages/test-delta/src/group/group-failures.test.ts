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

test.each([
  ["None within a file", "assert None == 1", "assert {'a': None} == {'a': 1}\n{'a': None} != {'a': 1}"],
  ["a sentence that came out", "assert 'No such item.' == 'ok'", "assert 'tea' in {'error': 'No such item.'}"],
  [
    "one class",
    "assert 0 == 1\n + where 0 = <a.Stats object at 0x1>.mean",
    "assert 0 == 2\n + where 0 = <a.Stats object at 0x2>.mode",
  ],
])("pytest's failures are joined by %s", (_, ...messages) => {
  const run = (all) => ({ tests: all.map((message, i) => failing("test_a.py", "s".repeat(i + 1), message)) });
  expect(groupFailures(run(messages))).toHaveLength(1);
  expect(groupFailures(run([messages[0], "assert 'ok' == 'No such item.'"]))).toHaveLength(2);
});
