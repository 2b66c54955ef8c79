import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runBuilt, scratch } from "@tooling/testing";
import { expect, test } from "vitest";
import { sampleFinding } from "../samples.test-data.js";

const input = JSON.stringify({ findings: [sampleFinding(0)] });

test.each([
  [[], /^# Findings report/],
  [["--format", "SARIF", "--root", "ta"], /"uri":"file0.c"/],
  [["--format", "csv", "--summary", "--bom"], /^\ufeffsection,label,value/],
  [["--json"], /"format": "kit-report"/],
])("prints with %j", (args, output) => {
  expect(runBuilt("report", args, { input })).toEqual({ status: 0, stdout: expect.stringMatching(output), stderr: "" });
});

test("the extension of --out picks the format, and bad input leaves the old file", () => {
  const cwd = scratch({ "a.json": input, "bad.json": '{"findings":[{"file":1}]}' });
  expect(runBuilt("report", ["a.json", "--out", "r.html"], { cwd }).status).toBe(0);
  expect(runBuilt("report", ["bad.json", "--out", "r.html"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^bad.json invalid-input .*findings\[0\]\.file/),
  });
  expect(readFileSync(join(cwd, "r.html"), "utf8")).toMatch(/^<!doctype html>/);
  expect(runBuilt("report", ["a.json", "--out", "a.json/r.md"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("unwritable-file"),
  });
});
