import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { codesOf, scratch } from "@tooling/testing";
import { expect, test } from "vitest";
import { compareRuns } from "../index.js";
import { recordRun } from "./index.js";

const runOf = (outcomes) => ({ tests: Object.entries(outcomes).map(([id, outcome]) => ({ id, outcome })) });

test("a subset run erases nothing, and a test that flips is named", async () => {
  const file = join(scratch(), "h");
  expect((await recordRun(runOf({ a: "failed", b: "passed" }), { file })).value.previous).toBeUndefined();
  for (const outcome of ["passed", "failed"]) await recordRun(runOf({ a: outcome }), { file });
  const last = runOf({ a: "passed", b: "failed" });
  const { previous, flipping } = (await recordRun(last, { file })).value;
  expect([compareRuns(last, previous), flipping]).toMatchObject([{ regressions: ["b"], newlyPassed: ["a"] }, ["a"]]);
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
