// The output of each runner on a small shop of our own. The two .NET reports were written to match their tools.
import { readdirSync, readFileSync } from "node:fs";
import { unwrap } from "@kit/core";
import { runsOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readTestRun, summarizeRun } from "../index.js";

const FOLDER = new URL("../fixtures/runners/", import.meta.url);
const fixture = (name) => readFileSync(new URL(name, FOLDER), "utf8");
const read = (text) => unwrap(readTestRun(text, { root: "/home/ci/shop" }));
const outcomes = ({ tests }) =>
  tests
    .map(({ outcome }) => outcome[0])
    .sort()
    .join("");
const CRASH = "`src/cart.js:2` in `total`";
const DIFFERENCE = "expected: `text: 'TEA'`\n   - got: `text: 'tea'`\n";

test.each([
  ["node.tap", "fffpss", [2, 1], CRASH, DIFFERENCE, "`total > is 0 # when empty`"],
  ["node.xml", "fffpss", [2, 1], CRASH, DIFFERENCE, "`label > works`"],
  ["node-parent.tap", "ep", [1], "the till is open"],
  ["mocha.json", "fffps", [2, 1], CRASH, 'got: `"text": "tea"`'],
  ["mocha.xml", "fffp", [2, 1], CRASH, DIFFERENCE, "`test/m.js::label > works`"],
  ["mocha-xunit.xml", "fffps", [2, 1], CRASH, DIFFERENCE, "`test/m.js::label > works`"],
  ["mocha.tap", "fffps", [2, 1], CRASH, DIFFERENCE],
  ["cargo.txt", "fpppps", [1], "`shop::tests::doubles`", "`src/lib.rs:9`"],
  ["tape.tap", "fp", [1], "got: `'tea'`", "`label > shouts`"],
  ["vitest.xml", "fffps", [2, 1], CRASH, 'got: `"text": "tea",`\n'],
  ["vitest.tap", "fffps", [2, 1], "`src/cart.js:2`", 'got: `"text": "tea",`\n'],
  ["playwright.xml", "ffpp", [2], "[desktop] label › works", "[phone] label › works", 'got: `"tea"`'],
  ["go.jsonl", "fffffpps", [3, 2], "got 1, want 2", "index out of range", "`cart.go:5` in `First`"],
  ["gotestsum.xml", "fffffpps", [3, 2], "got 1, want 2", "index out of range", "`cart.go:5` in `First`"],
  ["gotestsum-rerun.xml", "fffpp", [3], "Passed on a retry: `example.com/shop::TestShaky`"],
  ["go-build.jsonl", "e", [1], 'cannot use "x"', "`cart.go:6`"],
  ["nextest.xml", "ffp", [1, 1], "the len is 0", "`src/lib.rs:1` in `first`", 'left: `"tea"`'],
  ["rspec.json", "fffps", [2, 1], "`lib/cart.rb:2` in `total`", 'got: `"tea"`'],
  ["pytest-retry.xml", "fp", [1], "Passed on a retry: `test_more.py::test_retry_passes`"],
  ["pytest-retry.json", "fp", [1], "Passed on a retry: `test_more.py::test_retry_passes`"],
  ["pytest-sub.xml", "f", [1], "2 != 1"],
  ["pytest-sub.json", "f", [1], "A subtest failed"],
  ["dotnet.trx", "fps", [1], "`My Shop/Cart.cs:9` in `Total`"],
  ["nunit.xml", "fps", [1], 'got: `"tea"`'],
])("%s is counted, grouped and shown", (name, counted, sizes, ...parts) => {
  const run = read(fixture(name));
  const { status, groups, text } = summarizeRun(run);
  expect([status, outcomes(run), groups.map(({ count }) => count)]).toEqual(["failed", counted, sizes]);
  for (const part of parts) expect(text).toContain(part);
});

test.each([
  ["vitest-crash.json", "never finished"],
  ["vitest-crash.xml", "never finished"],
  ["pytest-stop.xml", "never finished"],
  ["pytest-stop.json", "interrupted"],
  ["node-parent.xml", "a test with subtests failed"],
])("%s lists no failure, and is not green", (name, reason) => {
  expect(summarizeRun(read(fixture(name)))).toMatchObject({
    status: "incomplete",
    text: expect.stringContaining(reason),
  });
});

const NAMES = readdirSync(FOLDER);

test.each(NAMES)("%s reads the same with a BOM and CRLF", (name) => {
  expect(read(`\ufeff${fixture(name).replaceAll("\n", "\r\n")}`)).toEqual(read(fixture(name)));
});

test("a red report that is cut off anywhere is never green", () => {
  fc.assert(
    fc.property(fc.constantFrom(...NAMES.map(fixture)), fc.nat(), (report, pick) => {
      const result = readTestRun(report.slice(0, pick % report.length));
      expect(result.ok && summarizeRun(result.value).status).not.toBe("passed");
    }),
    { numRuns: runsOf(300) },
  );
});

test("a damaged report is refused or summed up", () => {
  fc.assert(
    fc.property(
      fc.constantFrom(...NAMES.map(fixture)),
      fc.nat(),
      fc.nat(60),
      fc.string(),
      (report, pick, cut, piece) => {
        const at = pick % report.length;
        const result = readTestRun(report.slice(0, at) + piece + report.slice(at + cut));
        expect(result.ok ? summarizeRun(result.value).text : result.diagnostics[0].message).toMatch(/\w/);
      },
    ),
    { numRuns: runsOf(300) },
  );
});

test.each([
  ['<assemblies><assembly name="a"/></assemblies>', "xUnit"],
  ['{"config":{},"suites":[],"stats":{}}', "Playwright"],
])("%s is named as a format that is not read", (report, name) => {
  expect(readTestRun(report).diagnostics).toMatchObject([
    { code: "unknown-format", message: expect.stringContaining(name) },
  ]);
});

test("Mocha's tests with one title keep their ids, whichever of them fails", () => {
  const twin = (err) => ({ title: "works", fullTitle: "cart works", file: "a.js", duration: 0, err });
  const [good, bad] = [twin({}), twin({ message: "no" })];
  const outcomesOf = (tests) =>
    readTestRun(
      JSON.stringify({ stats: { tests: 2, failures: 1 }, tests, passes: [good], failures: [bad] }),
    ).value.tests.map(({ id, outcome }) => `${id} ${outcome}`);
  expect(outcomesOf([bad, good])).toEqual(["a.js > cart > works failed", "a.js > cart > works #2 passed"]);
  expect(outcomesOf([good, bad])).toEqual(["a.js > cart > works passed", "a.js > cart > works #2 failed"]);
});

test.each([
  ["1..3\nok 1\nok 1\nok 4\n", "incomplete"],
  ["1..3\nok 2\nok 3\nok 1\n", "passed"],
  ["1..1\nok 1 a\n1..2\nok 1 b\nok 2 c\n", "passed"],
])("each point of a TAP plan must come: %j", (report, status) => {
  expect(summarizeRun(read(report)).status).toBe(status);
});

test("the parent of data-driven rows is no test of its own", () => {
  const row = (name, outcome, inner = "") =>
    `<UnitTestResult testName="${name}" outcome="${outcome}">${inner}</UnitTestResult>`;
  const rows = `<InnerResults>${row("Adds (1)", "Passed")}${row("Adds (2)", "Failed")}</InnerResults>`;
  const summary = '<ResultSummary outcome="Failed"><Counters total="3" failed="2"/></ResultSummary>';
  const run = read(`<TestRun><Results>${row("Adds", "Failed", rows)}</Results>${summary}</TestRun>`);
  expect([outcomes(run), run.gaps]).toEqual(["fp", []]);
});

test("NUnit's root may be a suite", () => {
  const run = read('<test-suite total="1" result="Passed"><test-case fullname="a.b" result="Passed"/></test-suite>');
  expect(run.tests).toEqual([{ id: "a.b", outcome: "passed" }]);
});
