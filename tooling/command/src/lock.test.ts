import { spawnSync } from "node:child_process";
import { readdirSync, utimesSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { scratch } from "@tooling/testing";
import { expect, test } from "vitest";
import { newOwnedPath } from "./drafts.js";
import { lockFolder } from "./lock.js";

test("holders take turns, and leave nothing", async () => {
  const folder = scratch();
  let holders = 0;
  const seen = await Promise.all(
    Array.from({ length: 8 }, async () => {
      const lock = await lockFolder(folder, "run");
      const together = ++holders;
      await setTimeout(5);
      holders--;
      await lock.release();
      return together;
    }),
  );
  expect([new Set(seen), readdirSync(folder)]).toEqual([new Set([1]), []]);
});

test("a live claim is waited for, and that of a dead process or an old one is not", async () => {
  const folder = scratch();
  const claim = newOwnedPath(folder, "run.lock");
  writeFileSync(claim, "");
  await expect(lockFolder(folder, "run", { signal: AbortSignal.timeout(200) })).rejects.toThrow("aborted");
  await (await lockFolder(folder, "other")).release();
  utimesSync(claim, 0, 0);
  writeFileSync(claim.replace(`-${process.pid}-`, `-${spawnSync("true").pid}-`), "");
  await (await lockFolder(folder, "run")).release();
  expect(readdirSync(folder)).toEqual([]);
});
