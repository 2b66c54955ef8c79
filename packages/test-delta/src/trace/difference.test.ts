import fc from "fast-check";
import { expect, test } from "vitest";
import { summarizeRun } from "../index.js";
import { differenceOf } from "./difference.js";

const failureOf = (trace, values) => ({ type: "", message: trace, frames: [], trace, ...values });
const factsOf = (trace, values) =>
  summarizeRun({ tests: [{ id: "t", outcome: "failed", failure: failureOf(trace, values) }] })
    .text.split("\n   - ")
    .slice(1, -1)
    .join("; ");
const same = "    same: 1,\n".repeat(400);
const known = "expected: `admin`; got: `guest`";
const sides = "right: `admin`; left: `guest`";

test.each([
  [
    "Jest, far down",
    `toEqual\n\n- Expected  - 1\n+ Received  + 1\n\n${same}-   admin\n+   guest\n    at a.js:1:1`,
    known,
  ],
  ["Jest, on dashes", "toBe\n\n- Expected  - 0\n+ Received  + 1\n\n  - one\n+ - two", "only got: `- two`"],
  ["Jest, two values", "toBe\n\nExpected: admin\nReceived: guest", known],
  ["node:assert", "Not equal:\n+ actual - expected\n\n+ guest\n- admin", known],
  ["Mocha", "x\n      + expected - actual\n\n      -guest\n      +admin", known],
  ["testify", "x\n\t  \t--- Expected\n\t  \t+++ Actual\n\t  \t@@ -1 +1 @@\n\t  \t-admin\n\t  \t+guest", known],
  ["go-cmp", "a_test.go:3: mismatch (-got +want):\n          User{\n        - \tguest\n        + \tadmin", known],
  ["NUnit", "x\n  Expected: admin\n  But was:  guest", known],
  ["RSpec", "x\nexpected: admin\n     got: guest", known],
  ["Rust", "assertion `left == right` failed\n  left: guest\n right: admin", sides],
  ["pytest, a list", "E   assert [...] == [...]\nE     At index 3 diff: guest != admin", sides],
  [
    "pytest, a text",
    "E   assert a == b\nE     \nE       - kept\nE     - admin\nE     + guest\nE    +  where a = f()",
    sides,
  ],
  ["only space", "x\nExpected: a \nReceived: a", 'expected: `"a "`; got: `"a"`'],
  ["a crash", "TypeError: x\n- item\n+ item", ""],
])("the difference in %s", (_name, trace, facts) => {
  expect(factsOf(trace)).toBe(facts);
});

test("of two long values, the part that differs is shown", () => {
  const facts = factsOf("x", { expected: `${same}${"a".repeat(500)}admin`, actual: `${same}${"a".repeat(500)}guest` });
  expect(facts).toMatch(/^expected: `…a{30}admin`; got: `…a{30}guest`$/);
});

test("two texts that differ always give a line, and never one that neither has", () => {
  const lines = fc.array(fc.constantFrom("a", "b", ""), { minLength: 1 });
  fc.assert(
    fc.property(lines, lines, (a, b) => {
      fc.pre(a.join("\n") !== b.join("\n"));
      const { expected, got } = differenceOf(failureOf("", { expected: a.join("\n"), actual: b.join("\n") }));
      expect(expected.length - got.length).toBe(a.length - b.length);
      expect(expected.length + got.length).toBeGreaterThan(0);
      expect([a, b]).toEqual([expect.arrayContaining(expected), expect.arrayContaining(got)]);
    }),
  );
});
