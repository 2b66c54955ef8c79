// The fixtures are the output of the real runners on small suites of our own.
import { readFileSync } from "node:fs";
import { unwrap } from "@kit/core";
import { codesOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { groupFailures, readTestRun, summarizeRun } from "../index.js";

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");
const read = (name) => unwrap(readTestRun(fixture(name), { root: "/home/ci/shop" }));
const outcomes = ({ tests }) =>
  tests
    .map(({ outcome }) => outcome[0])
    .sort()
    .join("");

test.each([
  ["pytest.json", "ffffpp", [4], "cart.py:5"],
  ["pytest.xml", "ffffpp", [4], "cart.py:5"],
  ["pytest-edge.json", "eeeepps", [2, 1, 1], "no database"],
  ["jest.json", "efffffps", [2, 2, 1, 1], "`cart.js:1` in `total`"],
  ["vitest.json", "efffffps", [2, 2, 1, 1], "`cart.js:1` in `total`"],
  ["jest.xml", "fffffps", [2, 2, 1], "`cart.js:1` in `total`"],
  ["ctrf.json", "fffffps", [2, 2, 1], "`cart.js:1` in `total`"],
])("%s is counted and grouped", (name, counted, sizes, part) => {
  const run = read(name);
  expect([outcomes(run), groupFailures(run).map(({ count }) => count)]).toEqual([counted, sizes]);
  expect(summarizeRun(run).text).toContain(part);
  expect(summarizeRun(run, { detail: 3 }).text).not.toContain("[2m");
  expect(unwrap(readTestRun(`\ufeff\r\n${fixture(name).replaceAll("\n", "\r\n")}`, { root: "/home/ci/shop" }))).toEqual(
    run,
  );
});

test("pytest's XML has the ids of its JSON, and a retry marks a test flaky", () => {
  expect(read("pytest.xml").tests.map(({ id }) => id)).toEqual(read("pytest.json").tests.map(({ id }) => id));
  expect(summarizeRun(read("pytest-edge.json")).flaky).toEqual(["test_edge.py::test_flaky"]);
});

test("Go's message is in the text, as its attribute says only Failed", () => {
  const { value } = readTestRun(
    '<testsuite><testcase name="T"><failure message="Failed">  cart_test.go:12: got 3, want 4</failure></testcase></testsuite>',
  );
  expect(value.tests[0].failure).toMatchObject({
    message: "cart_test.go:12: got 3, want 4",
    frames: [{ file: "cart_test.go", line: 12 }],
  });
});

test("JUnit suites nest, twins are kept, a DTD's entity stays as written, and Java stacks are read", () => {
  const { value } = readTestRun(`<!DOCTYPE a [<!ENTITY e "boom">]><testsuites><testsuite name="s"><testsuite name="t">
    <testcase classname="shop.CartTest" name="a"><flakyFailure/></testcase>
    <testcase classname="shop.CartTest" name="a"><error type="java.lang.IllegalStateException" message="&e;">x
      at shop.Cart.total(Cart.java:12)
      at shop.CartTest.a(CartTest.java:5)</error></testcase></testsuite></testsuite></testsuites>`);
  expect(value.tests).toMatchObject([
    { id: "shop.CartTest::a", flaky: true },
    { id: "shop.CartTest::a #2", outcome: "error", failure: { message: "&e;" } },
  ]);
  expect(summarizeRun(value).text).toContain("`shop/Cart.java:12` in `total`");
});

test.each([
  [{ exitcode: 1, summary: { failed: 2, total: 2 } }, "--json-report-summary"],
  [{ exitcode: 2, tests: [{ nodeid: "a", outcome: "passed" }] }, "interrupted"],
  [{ exitcode: 0, summary: { collected: 5, total: 1 }, tests: [{ nodeid: "a", outcome: "passed" }] }, "Only 1 of 5"],
  [{ tests: [] }, "No test ran"],
  ['<testsuite failures="1"><testcase name="a"/></testsuite>', "counts failures"],
])("%j is not green", (report, reason) => {
  expect(summarizeRun(unwrap(readTestRun(report)))).toMatchObject({
    status: "incomplete",
    text: expect.stringContaining(reason),
  });
});

test.each([
  ["", "unknown-format"],
  ['{"name":"x"}', "unknown-format"],
  ['{"tests":[', "not-json"],
  ["<html/>", "unknown-format"],
  ["<testsuite><testcase", "bad-report"],
  ['{"tests":[1]}', "bad-report"],
  [null, "unknown-format"],
])("%j is refused", (report, code) => {
  expect(codesOf(readTestRun(report))).toEqual([code]);
});

test("a damaged report is refused or summed up, and a cut-off one is refused", () => {
  const reports = ["pytest.json", "pytest.xml", "vitest.json", "ctrf.json"].map((name) => fixture(name).trim());
  fc.assert(
    fc.property(fc.constantFrom(...reports), fc.nat(), fc.nat(30), fc.string(), (report, pick, cut, piece) => {
      const at = pick % report.length;
      expect(readTestRun(report.slice(0, at)).ok).toBe(false);
      const result = readTestRun(report.slice(0, at) + piece + report.slice(at + cut));
      expect(result.ok ? summarizeRun(result.value).text : result.diagnostics[0].message).toMatch(/\w/);
    }),
  );
});
