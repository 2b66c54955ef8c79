import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { commandOf, runBuilt, scratch } from "@tooling/testing";
import { completion, send, startModelServer } from "@tooling/testing/model-server";
import { expect, test } from "vitest";
import { CALLS, FILES, replyTo } from "../model/harness/app.test-data.js";

const KEY = "sk-test-0123456789";
const project = () =>
  scratch({ "app/main.c": FILES["main.c"], "app/io.c": FILES["io.c"], "secret.c": "int top_secret;\n" });

/** Runs `analyze` against a loopback server. Each of `script` handles one request, and the rest get good replies. */
async function analyze(
  cwd,
  script = [],
  rest = { usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 } },
) {
  const requests = [];
  const baseUrl = await startModelServer((response, { messages, model }, request) => {
    requests.push(`${request.url} ${model} ${request.headers.authorization}`);
    (script.shift() ?? (() => send(response, 200, completion(replyTo(messages), rest))))(response, child);
  });
  const args = [
    "analyze",
    "app",
    "--sink",
    "memcpy",
    "--base-url",
    baseUrl,
    "--model",
    "m",
    "--concurrency",
    "1",
    "--json",
    "--out",
    "r.html",
    "--out",
    "r.sarif",
  ];
  const child = spawn(process.execPath, [commandOf("taint-parser"), ...args], { cwd, env: { OPENAI_API_KEY: KEY } });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { status, stdout, stderr, requests, read: (file) => readFileSync(join(cwd, file), "utf8") };
}

test("analyses a folder; the dry run foretells it, and replay repeats it byte for byte", async () => {
  const cwd = project();
  const dryRun = () =>
    JSON.parse(
      runBuilt("taint-parser", ["analyze", "app", "--sink", "memcpy", "--model", "m", "--dry-run", "--json"], { cwd })
        .stdout,
    ).calls;
  expect(dryRun()).toBe(CALLS);
  const { status, stdout, requests } = await analyze(cwd);
  expect([status, requests]).toEqual([0, Array(CALLS).fill(`/v1/chat/completions m Bearer ${KEY}`)]);
  expect(JSON.parse(stdout).statistics.tokens).toEqual({
    calls: CALLS,
    input: 1200,
    output: 120,
    total: 1320,
    mean: 110,
    estimated: false,
  });
  expect([runBuilt("taint-parser", ["replay", join(cwd, "kit-taint.log.jsonl"), "--json"]).stdout, dryRun()]).toEqual([
    stdout,
    0,
  ]);
});

test("gets past 429, 500, a dropped connection, null content and a reply cut by length", async () => {
  const { status, stdout, requests } = await analyze(
    project(),
    [
      (response) => send(response, 429, { error: { message: "slow down" } }, { "retry-after": "0" }),
      (response) => send(response, 500, { error: { message: "oops" } }),
      (response) => send(response, 200, completion(null)),
      (response) => response.destroy(),
      (response) => send(response, 200, completion('{"function":"main"}', {}, "length")),
    ],
    {},
  );
  expect([status, requests.length, JSON.parse(stdout).statistics.tokens]).toMatchObject([
    0,
    CALLS + 5,
    { calls: CALLS + 2, estimated: true },
  ]);
});

test("a refused key makes chains inconclusive everywhere, and is shown nowhere", async () => {
  const { status, stdout, stderr, read, requests } = await analyze(project(), [
    (response) => send(response, 401, { error: { message: `Bad key ${KEY}` } }),
  ]);
  expect([status, JSON.parse(stdout).chains.map(({ verdict }) => verdict)]).toEqual([1, Array(3).fill("inconclusive")]);
  expect([stderr, read("r.html")]).toEqual([
    expect.stringContaining("401 Bad key [key]"),
    expect.stringContaining("3 chains are inconclusive"),
  ]);
  expect([requests.length, stderr.trim().split("\n").length]).toEqual([1, 1]);
  expect(stdout + stderr + read("r.html") + read("kit-taint.log.jsonl")).not.toContain(KEY);
});

test("a path that a model names is not read outside the folder", async () => {
  const reply = '{"function":"main"}\nFINDINGS=[{"file":"../secret.c","line":1,"why":"x","code_excerpt":"int"}]';
  const { stdout } = await analyze(project(), [(response) => send(response, 200, completion(reply))]);
  expect(JSON.parse(stdout).findings[0]).toMatchObject({ file: "../secret.c", meta: { grounding: "unchecked" } });
  expect(stdout).not.toContain("top_secret");
});

test.each([
  ["SIGINT", 130],
  ["SIGKILL", null],
])("after %s the next run asks only for the rest", async (signal, status) => {
  const cwd = project();
  const stopped = await analyze(cwd, [...Array(5), (_response, child) => child.kill(signal)]);
  const resumed = await analyze(cwd);
  expect([stopped.status, resumed.requests.length, resumed.stdout]).toEqual([
    status,
    CALLS - 5,
    (await analyze(project())).stdout,
  ]);
});

test("Ctrl-C ends the wait that Retry-After asks for", async () => {
  const { status, stderr } = await analyze(project(), [
    (response, child) => {
      child.stderr.once("data", () => child.kill("SIGINT"));
      send(response, 429, {}, { "retry-after": "3600" });
    },
  ]);
  expect([status, stderr]).toEqual([130, expect.stringMatching(/waiting .*3600 s[\s\S]*stopped/)]);
});

test("SARIF names files from the repository's root, and tells of a failed run", async () => {
  const cwd = join(
    scratch({ ".git/HEAD": "", "sub/app/main.cu": FILES["main.c"], "sub/app/io.c": FILES["io.c"] }),
    "sub",
  );
  const runOf = ({ read }) => JSON.parse(read("r.sarif")).runs[0];
  const failed = runOf(await analyze(cwd, [(response) => send(response, 401, { error: { message: "Bad key" } })]));
  const whole = runOf(await analyze(cwd));
  expect([failed, whole].map(({ invocations }) => invocations[0].executionSuccessful)).toEqual([false, true]);
  expect(new Set(JSON.stringify(whole).match(/(?<="uri":")[^"]+/g))).toEqual(
    new Set(["sub/app/io.c", "sub/app/main.cu"]),
  );
});

test("code that no chain shows fails the run, and an included file of any extension is read", () => {
  const cwd = scratch({
    "a.c": '#include "b.inc"\nint main() { gets(a); }',
    "b.inc": "NAMESPACE(n) { void f() { gets(b); } }",
    "c.inc": "/* gets",
  });
  const { status, stderr } = runBuilt("taint-parser", ["analyze", ".", "--sink", "gets", "--dry-run"], { cwd });
  expect([status, stderr.match(/^\S+ not-shown/gm)]).toEqual([1, ["b.inc:1 not-shown"]]);
});
