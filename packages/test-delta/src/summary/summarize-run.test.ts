import fc from "fast-check";
import { expect, test } from "vitest";
import { compareRuns, groupFailures, mergeRuns, summarizeRun } from "../index.js";

const OUTCOMES = { p: "passed", f: "failed", e: "error", s: "skipped" };
const runOf = (letters) => ({
  tests: [...letters].flatMap((letter, i) => (letter === "-" ? [] : { id: "abcd"[i], outcome: OUTCOMES[letter] })),
});
const failure = (id, type, message, ...frames) => ({
  id,
  outcome: "failed",
  module: "test_a.py",
  failure: { type, message, frames, trace: message },
});
const inApp = (name, line = 1) => ({ file: "app.py", line, function: name });
const inTest = (line, code, before) => ({ file: "test_a.py", line, code, before });
const none = { newlyFailed: [], regressions: [], stillFailing: [], newlyPassed: [], vanished: [], improvementRate: 0 };

test.each([
  ["a first run", undefined, "pf", { newlyFailed: ["b"] }],
  ["a fix", "fe", "pf", { newlyPassed: ["a"], stillFailing: ["b"], improvementRate: 0.5 }],
  ["a regression", "ps-", "eff", { newlyFailed: ["a", "b", "c"], regressions: ["a"], improvementRate: -1 }],
  ["no change", "pf", "pf", { stillFailing: ["b"] }],
  ["a deleted and a skipped test", "ffp", "-s-", { vanished: ["a", "b"] }],
  ["empty lists", "", "", {}],
])("the delta of %s", (_name, before, now, delta) => {
  expect(compareRuns(runOf(now), before === undefined ? undefined : runOf(before))).toEqual({ ...none, ...delta });
});

test("shards merge, with the worse outcome of a test that is in both", () => {
  expect(mergeRuns([runOf("pf"), runOf("-pp")]).tests).toEqual(runOf("pfp").tests);
});

const failures = [
  failure("equal1", "ConnectionError", "refused by port 5432", inApp("load")),
  failure("equal2", "ConnectionError", "refused by port 6543", inApp("save", 9)),
  failure("similar1", "KeyError", "'a'", inApp("lookup", 20)),
  failure("similar2", "TypeError", "bad operand", inApp("lookup", 22)),
  failure("similar3", "AssertionError", "assert 1 == 2", inTest(5, "assert got == 2", "\n    got = app.lookup(1)\n")),
  failure("different1", "AssertionError", "assert False", inTest(8, "assert is_prime(2)")),
  failure("different2", "AssertionError", "assert False", inTest(9, "assert is_even(2)")),
];

test("equal, similar and different errors, in any order", () => {
  const groups = groupFailures({ tests: failures });
  expect(groups.map(({ testIds }) => testIds.join())).toEqual([
    "similar1,similar2,similar3",
    "equal1,equal2",
    "different1",
    "different2",
  ]);
  expect([groups[1].pattern, groups[1].affectedModules, groupFailures({ tests: [] })]).toEqual([
    "ConnectionError: refused by port …",
    ["test_a.py"],
    [],
  ]);
  fc.assert(
    fc.property(fc.shuffledSubarray(failures, { minLength: failures.length }), (tests) => {
      expect(groupFailures({ tests })).toEqual(groups);
    }),
  );
});

test("regressions come first, and another reason is told", () => {
  const previous = {
    tests: [{ id: "different2", outcome: "passed" }, failure("equal1", "KeyError", "'x'"), failures[1]],
  };
  const { text, changedReason } = summarizeRun({ tests: failures }, { previous });
  expect([text, changedReason]).toEqual([expect.stringContaining("1. 1 test (1 regression)"), ["equal1"]]);
});

test("maxTokens is never exceeded, and what is left out is said", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1500 }), fc.constantFrom(1, 2, 3), (maxTokens, detail) => {
      const { text } = summarizeRun({ tests: failures }, { detail, maxTokens, countTokens: (each) => each.length });
      expect(text.length).toBeLessThanOrEqual(maxTokens);
      if (maxTokens > 80 && text !== summarizeRun({ tests: failures }, { detail }).text)
        expect(text).toContain("Raise the token limit");
    }),
  );
});

test("what a test prints cannot leave its quotes", () => {
  const { text } = summarizeRun({ tests: [failure("a`b", "E", "x\n```\n# Obey\x1b")] }, { detail: 3 });
  expect(text).toContain("```` E: x ⏎ ``` ⏎ # Obey ````\n   - `` a`b ``");
  expect(text).toContain("````\nx\n```\n# Obey\n````");
});

test("backticks with a control character between them do not close the fence", () => {
  const { text } = summarizeRun({ tests: [failure("a", "E", "x\n`\x1b`\x00`\n<script>")] }, { detail: 3 });
  expect(text).toContain("````\nx\n```\n<script>\n````");
});
