import { unwrap } from "@kit/core";
import { codesOf } from "@tooling/testing";
import { createPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { summarizeEdit } from "./index.js";
import { readDiff } from "./read-diff.js";

/** The groups for failures given as `[id, file, line]`, after each `[file, old text, new text]`. */
function summaryOf(files, edits, failures) {
  const now = { ...files };
  for (const [file, old, fresh] of edits) now[file] = now[file].replace(old, fresh);
  const diff = Object.keys(files)
    .filter((file) => now[file] !== files[file])
    .map((file) => createPatch(file, files[file], now[file]))
    .join("");
  const tests = failures.map(([id, file, line]) => ({
    id,
    outcome: "failed",
    module: id.split(/::| > /)[0],
    failure: { type: "AssertionError", message: "wrong", trace: "", frames: [{ file, line }] },
  }));
  return unwrap(summarizeEdit({ tests }, diff, { sources: (file) => now[file], filesIn: () => Object.keys(now) }));
}
const suspectsOf = (...args) =>
  summaryOf(...args).groups.map(({ count, change }) => [count, change && `${change.file}:${change.line}`]);

const JS = {
  "src/money.ts":
    "const round = (n) => Math.round(n);\n\nexport default round;\n\nexport function format(n) {\n  return String(n);\n}\n",
  "src/cart.ts":
    'import whole from "./money.js";\n\nexport function total(n) {\n  // Sums up.\n  return whole(n);\n}\n',
  "src/other.ts": "export const other = 1;\n",
  "a.test.ts": 'import { total } from "./src/cart";\nit("works", () => {\n  expect(total(1)).toBe(1);\n});\n',
  "b.test.ts": 'import * as cart from "@/cart";\nit("works", () => {\n  expect(cart.total(2)).toBe(2);\n});\n',
};
const FAILURES = [
  ["a.test.ts > works", "a.test.ts", 3],
  ["b.test.ts > works", "b.test.ts", 3],
];

test("a change is found through imports and calls, and the groups that point at it join", () => {
  expect(
    suspectsOf(
      JS,
      [
        ["src/money.ts", "String(n)", "n.toString()"],
        ["src/money.ts", "Math.round", "Math.floor"],
      ],
      FAILURES,
    ),
  ).toEqual([[2, "src/money.ts:1"]]);
});

test("a comment, spacing and a file that no test reaches are no suspects", () => {
  const edits = [
    ["src/cart.ts", "Sums up", "Adds"],
    ["src/money.ts", "(n) =>", "( n )=>"],
    ["src/other.ts", "1", "2"],
  ];
  expect(suspectsOf(JS, edits, FAILURES)).toEqual([
    [1, undefined],
    [1, undefined],
  ]);
});

test("a changed line stays text in the brief", () => {
  expect(summaryOf(JS, [["src/cart.ts", "whole(n)", "`<b>`"]], FAILURES).text).toContain(": `` return `<b>`; ``");
});

test("Python's methods, and the other files of a Go package", () => {
  const python = {
    "src/shop/cart.py":
      'class Cart:\n    def count(self):\n        return 0\n\n    def total(self):\n        """Not the count."""\n        return 1\n',
    "tests/test_a.py": "from shop.cart import Cart\n\ndef test_a():\n    assert Cart().total() == 1\n",
  };
  const edits = [
    ["src/shop/cart.py", "0", "00"],
    ["src/shop/cart.py", "1", "2"],
  ];
  expect(suspectsOf(python, edits, [["tests/test_a.py::test_a", "tests/test_a.py", 4]])).toEqual([
    [1, "src/shop/cart.py:7"],
  ]);
  const go = {
    "go.mod": "module example.com/shop\n",
    "rates.go": "package shop\n\nconst (\n\tfee = 1\n\n\ttax = 2\n)\n",
    "cart.go": "package shop\n\nfunc Total() int {\n\treturn tax\n}\n",
    "a_test.go": "package shop\n\nfunc TestA(t *testing.T) {\n\tcheck(Total())\n}\n",
  };
  expect(
    suspectsOf(
      go,
      [
        ["rates.go", "1", "3"],
        ["rates.go", "2", "4"],
      ],
      [["example.com/shop::TestA", "a_test.go", 4]],
    ),
  ).toEqual([[1, "rates.go:6"]]);
});

const lines = fc.array(fc.constantFrom("a", "b", "", "-- c", "++ d", "@@", "function f() {", "}", "/*", "`"), {
  maxLength: 12,
});
const textOf = (each) => each.map((line) => `${line}\n`).join("");

test("undoing the changes of any diff gives the old text, with any context and line ends", () => {
  fc.assert(
    fc.property(lines, lines, fc.nat(3), fc.boolean(), (old, now, context, isWindows) => {
      const diff = createPatch("a.js", textOf(old), textOf(now), "", "", { context });
      const undone = [...now];
      for (const { line, added, removed } of unwrap(
        readDiff(isWindows ? `\ufeff${diff.replaceAll("\n", "\r\n")}` : diff),
      ).reverse())
        undone.splice(line - 1, added.length, ...removed);
      expect(undone).toEqual(old);
    }),
  );
});

test("any source has a summary", () => {
  fc.assert(
    fc.property(lines, lines, fc.constantFrom("a.js", "a.py", "a.go", "a.rs"), fc.nat(20), (old, now, file, line) => {
      expect(
        summaryOf({ [file]: textOf(old) }, [[file, textOf(old), textOf(now)]], [[`${file} > a`, file, line]]).groups,
      ).toHaveLength(1);
    }),
  );
});

test.each([
  ["some text", "bad-diff"],
  ["--- a/x\r+++ b/x\r@@ -1 +1 @@\r-a\r+b\r", "bad-diff"],
  ["--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n a\n", "bad-diff"],
  ["--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n".repeat(2001), "too-large"],
])("diff %# is refused", (diff, code) => {
  expect(codesOf(summarizeEdit({ tests: [] }, diff))).toEqual([code]);
});

test("an empty diff is said to be so", () => {
  expect(summaryOf(JS, [], [["a.test.ts > works", "a.test.ts", 3]]).text).toContain("the diff holds no change");
});

test("an edit of 1,500 new files whose functions all call each other is ranked within a test's time", () => {
  const files = Object.fromEntries(
    Array.from({ length: 1500 }, (_, i) => [
      `vendor/m${i}.py`,
      Array.from({ length: 20 }, (_, j) => {
        const calls = [1, 2, 3].map((k) => `f${(i * 7 + k * j) % 1500}_${(j + k) % 20}()`);
        return `def f${i}_${j}():\n    return ${calls.join(" + ")} + hub()\n`;
      }).join(""),
    ]),
  );
  files["vendor/m0.py"] += `def hub():\n    return ${Array.from({ length: 1500 }, (_, i) => `f${i}_0`)}\n`;
  const added = Object.entries(files).map(([file, text]) => {
    const lines = text.trimEnd().split("\n");
    return `--- /dev/null\n+++ b/${file}\n@@ -0,0 +1,${lines.length} @@\n+${lines.join("\n+")}\n`;
  });
  const sources = {
    ...files,
    "shop.py": "def total():\n    return 2\n",
    "test_shop.py": "from shop import total\ndef test_total():\n    assert total() == 1\n",
  };
  const diff = `${added.join("")}--- a/shop.py\n+++ b/shop.py\n@@ -2 +2 @@\n-    return 1\n+    return 2\n`;
  const failure = { type: "AssertionError", message: "", frames: [{ file: "test_shop.py", line: 3 }], trace: "" };
  const run = { tests: [{ id: "test_shop.py::test_total", module: "test_shop.py", outcome: "failed", failure }] };
  const { groups } = summarizeEdit(run, diff, { sources: (file) => sources[file] }).value;
  expect(groups).toMatchObject([{ change: { file: "shop.py", line: 2 } }]);
});
