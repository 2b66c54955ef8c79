import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { codesOf, scratch } from "@tooling/testing";
import { expect, test } from "vitest";
import { compareRuns, readTestRun, summarizeRun } from "../index.js";
import { recordRun } from "./index.js";

const runOf = (outcomes) => ({ tests: Object.entries(outcomes).map(([id, outcome]) => ({ id, outcome })) });

async function record(file, ...runs) {
  let known;
  for (const [run, revision] of runs) known = (await recordRun(run, { file, revision })).value;
  return { ...known, ...compareRuns(runs.at(-1)[0], known.previous) };
}
const fresh = () => join(scratch(), "h");
const stored = (tests) => join(scratch({ h: gzipSync(JSON.stringify({ version: 1, runs: 1, tests })) }), "h");

test("a subset run erases nothing", async () => {
  const runs = [{ a: "failed", b: "passed" }, { a: "failed" }, { a: "passed", b: "failed" }].map((each) => [
    runOf(each),
  ]);
  expect(await record(fresh(), ...runs)).toMatchObject({ regressions: ["b"], newlyPassed: ["a"] });
});

test.each([
  ["broken, fixed and broken again", "pfpf", "", []],
  ["and fixed again", "pfpfp", "", []],
  ["back and forth more often than that", "pfpsfpf", "", ["a"]],
  ["each time after an edit", "pfpfpfpf", "12345678", []],
  ["once with no edit", "ppf", "122", ["a"]],
])("flipping: %s", async (_name, letters, revisions, flipping) => {
  const outcomes = { p: "passed", f: "failed", s: "skipped" };
  const runs = [...letters].map((letter, i) => [runOf({ a: outcomes[letter] }), revisions[i]]);
  expect((await record(fresh(), ...runs)).flipping).toEqual(flipping);
});

test("a file that loads again is fixed, once, and one that was only left out is not", async () => {
  const file = fresh();
  const loads = [runOf({ "a.js > adds": "passed" })];
  expect(await record(file, [runOf({ "a.js": "error", "b.js": "error" })], loads)).toMatchObject({
    newlyPassed: ["a.js"],
    vanished: ["b.js"],
  });
  expect((await record(file, loads)).newlyPassed).toEqual([]);
});

test("a history with ids that lack the suite still matches its tests", async () => {
  const suite = (name, inside) =>
    `<testsuite name="${name}"><testcase classname="test" name="works">${inside}</testcase></testsuite>`;
  const run = readTestRun(`<testsuites>${suite("cart", "")}${suite("user", "<failure/>")}</testsuites>`).value;
  const file = stored([
    ["test::works", "f", 1, "x @"],
    ["test::works #2", "p", 1, ""],
  ]);
  expect(await record(file, [run])).toMatchObject({
    newlyPassed: ["cart > works"],
    regressions: ["user > works"],
    vanished: [],
  });
});

test("a retry that a history holds as a second test is the same test", async () => {
  const run = readTestRun('<testsuite name="pytest"><testcase classname="t" name="a"/></testsuite>').value;
  const file = stored([
    ["t.py::a", "p", 1, ""],
    ["t.py::a #2", "f", 1, "x @"],
  ]);
  expect(await record(file, [run])).toMatchObject({ newlyPassed: ["t.py::a"], vanished: [] });
});

test("a signature with its function after an @ is compared by its message", async () => {
  const failing = (id) => ({ id, outcome: "failed", failure: { type: "E", message: "x", frames: [], trace: "" } });
  const run = { tests: [failing("a"), failing("b")] };
  const { previous } = await record(
    stored([
      ["a", "f", 1, "E: x @path"],
      ["b", "f", 1, "E: y @path"],
    ]),
    [run],
  );
  expect(summarizeRun(run, { previous }).changedReason).toEqual(["b"]);
});

test("writers at once lose nothing", async () => {
  const file = join(scratch(), "h");
  await Promise.all([..."abcdef"].map((id) => recordRun(runOf({ [id]: "failed" }), { file })));
  expect((await recordRun(runOf({}), { file })).value.previous.tests).toHaveLength(6);
});

test("past the limit the oldest go first", async () => {
  const file = join(scratch(), "h");
  await recordRun(
    { tests: Array.from({ length: 500 }, (_, i) => ({ id: `old${i ** 3}`, outcome: "passed" })) },
    { file },
  );
  expect(codesOf(await recordRun(runOf({ fresh: "failed" }), { file, maxBytes: 500 }))).toEqual(["history-trimmed"]);
  expect(statSync(file).size).toBeLessThanOrEqual(500);
  expect((await recordRun(runOf({}), { file })).value.previous.tests[0].id).toBe("fresh");
});

test("a damaged file is set aside, and a newer one refused", async () => {
  const folder = scratch({ h: "junk" });
  const file = join(folder, "h");
  expect([codesOf(await recordRun(runOf({}), { file })), readdirSync(folder).length]).toEqual([["history-damaged"], 2]);
  writeFileSync(file, gzipSync('{"version":2}'));
  expect(codesOf(await recordRun(runOf({}), { file }))).toEqual(["newer-version"]);
});
