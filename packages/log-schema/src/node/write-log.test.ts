import { link, readdir, rm } from "node:fs/promises";
import { unwrap } from "@kit/core";
import { scratch } from "@tooling/testing";
import { expect, test, vi } from "vitest";
import { errorLog } from "../index.js";
import { writeLog } from "./index.js";

vi.mock("node:fs/promises", { spy: true });

const log = unwrap(errorLog("x", { pattern: "Chat", level: 1, algo: "abs", method: "json", language: "en" }));
const runOf = (result) => Number(/run(\d+)/.exec(unwrap(result))[1]);

test("400 calls at once list the folder once, write each log once, and are numbered in order", async () => {
  const folder = scratch({ "chat_abs_json_en_level1_run7.json": "", "chat_abs_json_en_level2_run9.json": "" });
  const runs = (await Promise.all(Array.from({ length: 400 }, () => writeLog(folder, log)))).map(runOf);
  expect(runs).toEqual(Array.from({ length: 400 }, (_, i) => i + 8));
  // The other listing is the look for stale drafts.
  expect([readdir.mock.calls.length, link.mock.calls.length]).toEqual([2, 400]);
});

test("a later call sees the folder as it is then", async () => {
  const folder = scratch();
  await writeLog(folder, log);
  await rm(folder, { recursive: true });
  expect(runOf(await writeLog(folder, log))).toBe(1);
});
