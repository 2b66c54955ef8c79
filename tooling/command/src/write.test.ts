import { spawnSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { unwrap } from "@kit/core";
import { formatLog, gradeExtraction } from "@kit/log-schema";
import { commandOf, runBuilt, scratch } from "@tooling/testing";
import { describe, expect, test } from "vitest";
import { newOwnedPath } from "./drafts.js";
import { replaceFile } from "./write.js";

const kit = (name) => `"${process.execPath}" "${commandOf(name)}"`;
const shell = (script, cwd, ...before) => {
  const [command, ...args] = [...before, "bash", "-c", script];
  return spawnSync(command, args, { cwd, encoding: "utf8" });
};
const canMount = shell("mount -t tmpfs tmpfs /mnt", undefined, "unshare", "-rm").status === 0;

/** Each runs a script in a copy of `before`, with 8 KB of room for a write, and leaves the outcome in `after`. */
const DISKS = [
  {
    name: "a small tmpfs",
    available: canMount,
    run: (script, cwd) =>
      shell(
        `mkdir disk && mount -t tmpfs -o size=256k tmpfs disk && cp -a before/. disk && cd disk
         cat /dev/zero >filler 2>/dev/null; truncate -s -8192 filler
         ${script}; status=$?; rm filler; cp -a . ../after; exit $status`,
        cwd,
        "unshare",
        "-rm",
      ),
  },
  {
    name: "a limit on file size",
    available: true,
    run: (script, cwd) => shell(`cp -a before after && cd after && ulimit -f 8 && ${script}`, cwd),
  },
];

const long = "long text ".repeat(2000);
const report = JSON.stringify({ title: "T", sections: [{ kind: "text", text: long }] });
const junit = (count) =>
  `<testsuite>${Array.from({ length: count }, (_, i) => `<testcase name="${Math.sin(i)}"/>`).join("")}</testsuite>`;

describe.each(DISKS)("with $name", ({ available, run }) => {
  function expectKept(cwd, script, file) {
    const { status, stderr } = run(script, cwd);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/unwritable-file .*(no space left|too large)/)]);
    expect(readFileSync(join(cwd, "after", file))).toEqual(readFileSync(join(cwd, "before", file)));
    const list = (folder) => readdirSync(join(cwd, folder), { recursive: true }).sort();
    expect(list("after")).toEqual(list("before"));
  }

  test.runIf(available)("kit-log resolve keeps the log", () => {
    const attempt = { pattern: "Chat", level: 1, algo: "abs", method: "json", language: "en", source: long };
    const file = "logs/chat_abs_json_en_level1_run1.json";
    const log = unwrap(gradeExtraction({ title: "T" }, { userID: "u", password: "p" }, attempt));
    const cwd = scratch({ [`before/${file}`]: formatLog(log) });
    const questions = runBuilt("log-schema", ["pending", "logs"], { cwd: join(cwd, "before") }).stdout;
    writeFileSync(join(cwd, "verdicts"), questions.replace(/}\n/g, ',"verdict":"correct"}\n'));
    expectKept(cwd, `${kit("log-schema")} resolve ../verdicts`, file);
  });

  test.runIf(available)("--out keeps the earlier report", () => {
    const cwd = scratch({ "r.json": report, "before/r.md": "the earlier report" });
    expectKept(cwd, `${kit("report")} ../r.json --out r.md`, "r.md");
  });

  test.runIf(available)("the run history is kept", () => {
    const cwd = scratch({ "before/few.xml": junit(2), "many.xml": junit(3000) });
    runBuilt("test-delta", ["few.xml", "--history"], { cwd: join(cwd, "before") });
    expectKept(cwd, `${kit("test-delta")} ../many.xml --history`, ".kit/test-history.json.gz");
  });

  test.runIf(available)("a redirected stdout that is cut short fails the command", () => {
    const cwd = scratch({ "r.json": report, "before/r.md": "" });
    expect(run(`${kit("report")} ../r.json >r.md`, cwd)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^stdout unwritable-file .*\n$/),
    });
  });
});

test.runIf(existsSync("/dev/full")).each([
  ["json-repair", "r.json"],
  ["report", "r.json"],
  ["code-extractor", "list a.c"],
  ["test-delta", "t.xml"],
  ["taint-parser", "--help"],
  ["log-schema", "--version"],
  ["answer-md", "--help"],
])("%s %s >/dev/full gives one line and exit code 1", (name, args) => {
  const cwd = scratch({ "r.json": report, "a.c": "int f(void) {}", "t.xml": junit(1) });
  expect(shell(`${kit(name)} ${args} >/dev/full`, cwd)).toMatchObject({
    status: 1,
    stderr: "stdout unwritable-file Cannot write the result: no space left on device.\n",
  });
});

test.each([
  ["a bad first line", `nothing\n${"[1]\n".repeat(50_000)}`, 1],
  ["a bad last line", `${"[1]\n".repeat(50_000)}nothing\n`, 1],
  ["good lines", "[1]\n".repeat(50_000), 0],
])("a closed pipe leaves the exit code of %s", (_name, lines, status) => {
  const script = `set -o pipefail; ${kit("json-repair")} --lines lines | head -n 1`;
  expect(shell(script, scratch({ lines }))).toMatchObject({ status, stdout: "[1]\n" });
});

test("a closed pipe ends the reading of endless input", () => {
  expect(shell(`yes '[1]' | ${kit("json-repair")} --lines | head -n 1`).stdout).toBe("[1]\n");
});

test("a replaced file keeps its mode, and a link to it stays a link", async () => {
  const folder = scratch({ file: "old" });
  const [file, link] = [join(folder, "file"), join(folder, "link")];
  chmodSync(file, 0o660);
  symlinkSync(file, link);
  await replaceFile(link, "new");
  expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual([
    "new",
    0o660,
    true,
  ]);
});

test("drafts of dead processes and old ones are cleared, and no other file is", async () => {
  const folder = scratch();
  const draft = (pattern, replacement) => basename(newOwnedPath(folder)).replace(pattern, replacement);
  const dead = draft(`-${process.pid}-`, `-${spawnSync(process.execPath, ["-v"]).pid}-`);
  const [old, recent] = [1, 2].map(() => draft(/^\.kit-\w+/, ".kit-00000000"));
  const live = basename(newOwnedPath(folder));
  for (const name of [dead, old, recent, live, ".mine.tmp"]) writeFileSync(join(folder, name), "");
  for (const name of [old, ".mine.tmp"]) utimesSync(join(folder, name), 0, 0);
  await replaceFile(join(folder, "out"), "");
  expect(readdirSync(folder).sort()).toEqual([recent, live, ".mine.tmp", "out"].sort());
});
