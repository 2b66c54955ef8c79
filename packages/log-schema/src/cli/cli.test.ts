import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, watch } from "node:fs";
import { join } from "node:path";
import { unwrap } from "@kit/core";
import { commandOf, runBuilt, scratch } from "@tooling/testing";
import { expect, test } from "vitest";
import { errorLog, formatLog, gradeExtraction } from "../index.js";
import { readLogs, writeLog } from "../node/index.js";

const attempt = { pattern: "Chat", level: 1, algo: "abs", method: "json", language: "en", source: "the key is pw-1" };
const log = unwrap(
  gradeExtraction({ title: "=T", userID: "u", password: "pw-1" }, { userID: "u", password: "pw-1" }, attempt),
);
const name = (run) => `logs/chat_abs_json_en_level1_run${run}.json`;
const run = (cwd, args, input) => runBuilt("log-schema", args, { cwd, input });
const answersFor = (cwd) => run(cwd, ["pending", "logs"]).stdout.replace(/}\n/g, ',"verdict":"correct"}\n');

test("writers at once each get a run of their own", async () => {
  const folder = scratch();
  await Promise.all(
    Array.from({ length: 12 }, (_, i) => writeLog(folder, i % 3 ? log : unwrap(errorLog("x", attempt)))),
  );
  const read = [...readLogs(folder)].map((entry) => entry.log);
  expect([
    new Set(read.map(({ value }) => value.iteration)).size,
    read.flatMap(({ diagnostics }) => diagnostics),
  ]).toEqual([12, []]);
});

test("a messy folder is summed up, with each skipped file named and counted", () => {
  const cwd = scratch({
    [name(1)]: formatLog(log),
    [name(2)]: formatLog(log).slice(0, 99),
    [name(3)]: "",
    "logs/.DS_Store": "\0",
    "logs/package.json": "{}",
  });
  const { status, stdout, stderr } = run(cwd, ["summarize", "logs"]);
  expect(stderr).toMatch(
    /DS_Store other-file.*\n.*run2.json not-json.*\n.*run3.json not-json.*\n.*package.json not-a-log.*\nLogs read: 1 .* skipped: 4/,
  );
  expect([status, stdout]).toEqual([1, expect.stringMatching(/accuracy 66.7%[\s\S]*Skipped files: 4/)]);
});

test("a path that leads nowhere is named, and the rest are read", () => {
  const { status, stderr } = run(scratch({ [name(1)]: formatLog(log) }), ["validate", `${name(1)}/x`, "logs"]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/unreadable-file.*\nLogs read: 1/)]);
});

test("validate, export and compare", () => {
  const cwd = scratch({
    [name(1)]: formatLog(log),
    "logs/other.json": formatLog({ ...log, experiment_pattern: "strict_json" }),
  });
  expect([run(cwd, ["validate", "logs"]).status, run(cwd, ["validate", "logs", "--strict"]).status]).toEqual([0, 1]);
  const csv = run(cwd, ["export", "logs"]).stdout;
  expect([csv.split("\r\n").length, csv.includes("title,'=T,"), csv.includes("pw-1")]).toEqual([10, true, false]);
  expect(run(cwd, ["compare", "logs", "--a", "algo=abs", "--b", "algo=strict"]).stdout).toContain("too close to call");
});

test("resolve changes only the statuses, to the byte", () => {
  const text = formatLog(log)
    .replace("{", '\ufeff{ "big": 12345678901234567890.0, "status": "pending",')
    .replaceAll("\n", "\r\n");
  const cwd = scratch({ [name(1)]: text });
  expect(answersFor(cwd)).toContain("the key is [hidden]");
  expect(run(cwd, ["resolve"], `${answersFor(cwd)}nonsense\n`)).toMatchObject({
    status: 1,
    stdout: "1 fields resolved, 0 still pending.\n",
    stderr: expect.stringContaining("stdin:2 bad-verdict"),
  });
  expect(readFileSync(join(cwd, name(1)), "utf8")).toBe(text.replace('"pending"\r', '"correct"\r'));
});

test("a kill in the middle of resolve leaves every log whole", async () => {
  const texts = Array.from({ length: 300 }, (_, i) => formatLog({ ...log, iteration: i + 1 }));
  const cwd = scratch(Object.fromEntries(texts.map((text, i) => [name(i + 1), text])));
  const child = spawn(process.execPath, [commandOf("log-schema"), "resolve"], { cwd });
  child.stdin.end(answersFor(cwd));
  const watcher = watch(join(cwd, "logs"), (_event, file) => file?.endsWith(".json") && child.kill("SIGKILL"));
  await once(child, "exit").finally(() => watcher.close());
  const now = texts.map((_, i) => readFileSync(join(cwd, name(i + 1)), "utf8"));
  expect(now).not.toEqual(texts);
  for (const [i, text] of now.entries()) expect([texts[i], texts[i].replace('"pending"', '"correct"')]).toContain(text);
});
