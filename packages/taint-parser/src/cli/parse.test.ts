import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@tooling/testing";
import { callCommand } from "@tooling/testing/call-command";
import { expect, test } from "vitest";

const sink = { file: "a.c", line: 4, name: "memcpy" };
const yes = '{"vulnerability_found":"yes"}\nEND_FINDINGS=[{"line":7,"rule":"weak","why":"too long"}]';
const no = '{"vulnerability_found":"no"}\nEND_FINDINGS=[]';
const record = (reply, phase = "end") => JSON.stringify({ reply, phase, sink });
const run = (args, options) => callCommand("taint-parser", ["parse", ...args], options);

test("names broken lines, counts the others, and writes each format", async () => {
  const cwd = scratch({ "r.jsonl": `\ufeff{"reply": "cut\r\n\r\n${record(yes, "END")}\r\n{"reply":""}\r\n` });
  const { status, stdout, stderr } = await run(
    ["r.jsonl", "gone.txt", ...["md", "csv", "json"].flatMap((type) => ["--out", `out/r.${type}`])],
    { cwd },
  );
  expect([status, stdout.split("\n")[0]]).toEqual([1, "a.c:7 weak too long"]);
  expect(stderr).toMatch(
    /r.jsonl:1 bad-record .*not JSON[\s\S]*r.jsonl:4 bad-record .*phase[\s\S]*gone.txt unreadable-file/,
  );
  const read = (type) => readFileSync(join(cwd, `out/r.${type}`), "utf8");
  expect(read("md")).toContain("3 errors left input unread");
  expect(read("csv")).toContain("\r\na.c,7,");
  expect(JSON.parse(read("json"))).toMatchObject({
    version: 1,
    chains: [{ verdict: "vulnerable" }],
    findings: [{ line: 7 }],
  });
});

test("an empty file is an error, not a clean result", async () => {
  expect(await run(["r.jsonl"], { cwd: scratch({ "r.jsonl": "\n" }) })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("empty"),
  });
});

test("reads one reply from standard input", async () => {
  const { status, stdout } = await run(["--at", "k.c:3", "--sink", "strcpy", "--json"], { input: yes });
  expect([status, JSON.parse(stdout).findings]).toMatchObject([
    0,
    [{ file: "k.c", line: 7, sink_function: "strcpy", phase: "end" }],
  ]);
});

test("a chain with an unreadable step is not safe, and the next one can be", async () => {
  const { status, stdout } = await run(["--json"], {
    input: [record("", "middle"), record(no), record(no)].join("\n"),
  });
  expect([status, JSON.parse(stdout).chains.map(({ verdict }) => verdict)]).toEqual([1, ["inconclusive", "safe"]]);
});

test.each([
  ["--out", "r.pdf"],
  ["--phase", "late"],
  ["--at", "a.c"],
])("%s %s is a usage error", async (...args) => {
  expect(await run(args, { input: no })).toMatchObject({ status: 2, stderr: expect.stringContaining(args[0]) });
});
