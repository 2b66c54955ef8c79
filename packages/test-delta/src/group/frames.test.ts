import { unwrap } from "@kit/core";
import { expect, test } from "vitest";
import { groupFailures, readTestRun } from "../index.js";

const placeIn = (trace) => {
  const report = `<testsuite name="s"><testcase name="t"><failure><![CDATA[${trace}]]></failure></testcase></testsuite>`;
  const { file, line, function: name = "" } = groupFailures(unwrap(readTestRun(report, { root: "/my shop" })))[0].place;
  return `${file}:${line} ${name}`.trim();
};
const v8 = (header, ...frames) => [header, ...frames.map((frame) => `    at ${frame}`)].join("\n");
const python = (...frames) =>
  `Traceback (most recent call last):\n${frames.map(([file, name]) => `  File "${file}", line 3, in ${name}\n`).join("")}KeyError: 1`;

test.each([
  ["a path with a space", v8("Error: x", "total (/my shop/src/my cart.js:4:9)"), "src/my cart.js:4 total"],
  ["a URL", v8("Error: x", "total (file:///my%20shop/src/my%20cart.js:4:9)"), "src/my cart.js:4 total"],
  ["Babel's alias", v8("Error: x", "Doc.path [as getIn] (/my shop/doc.js:4:9)"), "doc.js:4 getIn"],
  ["Node itself", v8("Error: x", "new URL (node:internal/url:8:1)", "open (/my shop/a.js:2:1)"), "a.js:2 open"],
  [
    "a shared assertion helper",
    v8("AssertionError: 1 !== 2", "eq (test/shared/eq.js:8:1)", "Context.<anonymous> (test/zip.js:10:1)"),
    "test/zip.js:10",
  ],
  [
    "an assertion in a callback",
    v8("AssertionError: x", "test/a.js:5:1", "each (src/each.js:2:1)", "test/a.js:4:1"),
    "test/a.js:5",
  ],
  [
    "Python's library",
    python(["cart.py", "load"], ["/usr/lib/python3.11/json/decoder.py", "decode"]),
    "cart.py:3 load",
  ],
  ["and on Windows", python(["cart.py", "load"], ["C:\\Python311\\Lib\\json\\decoder.py", "decode"]), "cart.py:3 load"],
  [
    "Go's runtime",
    "panic: x\n\ngoroutine 7 [running]:\npanic({0x1})\n\t/usr/go/src/runtime/panic.go:860 +0x1\nstrings.Repeat({0x1})\n\t/usr/go/src/strings/strings.go:6 +0x1\nshop.Pad(...)\n\t/my shop/pad.go:3\n",
    "pad.go:3 Pad",
  ],
])("the place of %s", (_name, trace, place) => {
  expect(placeIn(trace)).toBe(place);
});

test.each([
  ["fail", true],
  ["throwIfEmpty", true],
  ["_raise_key_error", true],
  ["raise_for_status", true],
  ["assertNumber", true],
  ["failover", false],
  ["raiseSalary", false],
  ["raise_salary", false],
  ["throwaway", false],
  ["assertiveness", false],
])("%s raises for its caller: %s", (name, isHelper) => {
  expect(placeIn(v8("Error: x", `${name} (a.js:1:1)`, "pay (b.js:2:1)"))).toBe(
    isHelper ? "b.js:2 pay" : `a.js:1 ${name}`,
  );
});
