import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { commandOf, repository, runBuilt, scratch } from "@tooling/testing";
import { expect, test } from "vitest";

const stored = (name) => readFileSync(join(repository, "compatibility/fixtures", name), "utf8");
const LOG = "logs/chat_strict_json_en_level2_run1.json";
const FILES = {
  "x.json": stored("conversation-1.jsonl"),
  [LOG]: stored(LOG.slice("logs/".length)),
  "answers/a.md": stored("answer-v0.1r.md"),
  "src/a.c": "void f(void) { gets(s); }",
};
const ANALYZE = "analyze src --dry-run";

test.each([
  ["taint-parser", "replay x.json --out x.json"],
  ["taint-parser", "replay x.json --out link.json"],
  ["taint-parser", "replay x.json --view >>x.json"],
  ["taint-parser", "parse x.json --out ./src/../x.json"],
  ["taint-parser", `${ANALYZE} --sink gets --log x.json --out x.json`],
  ["taint-parser", `${ANALYZE} --sink gets --log new/log.json --out ./new/log.json`],
  ["taint-parser", `${ANALYZE} --flows x.json --out x.json`],
  ["taint-parser", `${ANALYZE} --flows x.json --log x.json`],
  ["report", "x.json --out x.json"],
  ["report", "--out x.json <x.json"],
  ["log-schema", `summarize logs --out ${LOG}`],
  ["log-schema", "summarize logs --suite x.json --out x.json"],
  ["log-schema", `export logs >>${LOG}`],
  ["answer-md", "capture x.json --scope p --case c --question q --force --out x.json"],
  ["answer-md", "export answers >>answers/a.md"],
  ["json-repair", "--lines x.json >>x.json"],
  ["code-extractor", "list src/a.c >>src/a.c"],
  ["test-delta", "x.json >>x.json"],
])("%s %s is refused, and changes nothing", (name, args) => {
  const cwd = scratch(FILES);
  const script = `ln -s x.json link.json; "${process.execPath}" "${commandOf(name)}" ${args}`;
  expect(spawnSync("sh", ["-c", script], { cwd, encoding: "utf8" })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("is the same file as"),
  });
  for (const [file, text] of Object.entries(FILES)) expect(readFileSync(join(cwd, file), "utf8")).toBe(text);
});

test("a report may be written beside the logs, twice", () => {
  const cwd = scratch(FILES);
  const summarize = () => runBuilt("log-schema", ["summarize", "logs", "--out", "logs/r.html"], { cwd }).status;
  expect([summarize(), summarize()]).toEqual([0, 0]);
});

test("a folder or a file that is named twice counts once", () => {
  const cwd = scratch(FILES);
  symlinkSync(join(cwd, LOG), join(cwd, "logs/a-link.json"));
  const logs = runBuilt("log-schema", ["validate", "--json", LOG, "logs", "./logs/", join(cwd, "logs")], { cwd });
  const answers = runBuilt("answer-md", ["export", "answers", ".", "answers/a.md"], { cwd });
  expect([JSON.parse(logs.stdout).read, answers.stderr]).toEqual([1, expect.stringContaining("Left out: 1 INVALID")]);
});
