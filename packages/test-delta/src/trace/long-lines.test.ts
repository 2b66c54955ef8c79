// Each of these once took time in the square of its length, which at this length is far past a test's time-out.
import { expect, test } from "vitest";
import { summarizeRun } from "../index.js";
import { readFailure } from "./read-failure.js";

const LENGTH = 1_000_000;
const spaces = " ".repeat(LENGTH);

test.each([
  ["an exception's name", `E   no\n\ntest_a.py:14: ${"e".repeat(LENGTH)}`, "e".repeat(200)],
  ["spaces in a diff", `AssertionError: no\n+ actual - expected\n${spaces}x\n    at a (a.js:1:1)`, "AssertionError"],
  ["spaces before a value", `AssertionError: no\nexpected:${spaces}x`, "AssertionError"],
  ["spaces in a Rust frame", `thread 'a' panicked at a.rs:1:1:\nno\n  1:${spaces}x`, "panic"],
])("a very long line is read: %s", (_, trace, type) => {
  const failure = readFailure(trace, "", "", "/shop");
  expect(failure.type).toBe(type);
  expect(summarizeRun({ tests: [{ id: "a", outcome: "failed", failure }] }).groups).toHaveLength(1);
});
