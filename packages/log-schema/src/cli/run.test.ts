import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@tooling/testing";
import { completion, send, startModelServer } from "@tooling/testing/model-server";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readExperiment } from "../experiment/read-experiment.js";
import { call, read, start } from "./run.test-helpers.js";

const YAML = `cases: cases
schema:
  type: object
  properties: { total: { type: number }, vendor: { type: string }, iban: { type: string } }
secret: [iban]
model: small
settings: { temperature: 0 }
price: { input: 1, output: 2 }
variants:
  old:
    prompt: "old {{input}}"
  new:
    prompt: "new {{input}}"
`;
const answerOf = (i) => ({ total: i, vendor: "Birch", iban: `XX-${i}-secret` });
function project(files = {}) {
  const cases = [1, 2, 3, 4, 5, 6].flatMap((i) => [
    [`cases/${i}.txt`, `invoice ${i}`],
    [`cases/${i}.json`, JSON.stringify(answerOf(i))],
  ]);
  return scratch({ "e.yaml": YAML, ...Object.fromEntries(cases), ...files });
}

/** The old prompt shouts the vendor. `trouble` may answer instead. */
async function serve(trouble = () => false) {
  const asked = [];
  const url = await startModelServer((response, body) => {
    const prompt = body.messages.at(-1).content;
    asked.push(body);
    if (trouble(response, prompt, asked.length)) return;
    const answer = { ...answerOf(Number(/\d/.exec(prompt))), ...(prompt.startsWith("old") && { vendor: "BIRCH" }) };
    send(
      response,
      200,
      completion(`Sure: ${JSON.stringify(answer)}`, { usage: { prompt_tokens: 100, completion_tokens: 50 } }),
    );
  });
  return { flags: ["--base-url", url], asked };
}

test("run asks, grades and reports; then nothing is paid again, also with new rules", async () => {
  const [cwd, { flags, asked }] = [project(), await serve()];
  expect((await call(cwd, "run", "e.yaml", "--dry-run")).stdout).toContain("12 calls to make");
  expect(await call(cwd, "run", "e.yaml", ...flags)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^new is better than old, by 33.3/),
  });
  expect([asked.length, asked[0]]).toMatchObject([12, { model: "small", temperature: 0 }]);
  expect(read(cwd, "e.html")).toMatch(/Cost of 1,000 documents.*?<b>0.2<[\s\S]*<td>Birch<\/td><td>BIRCH</);
  expect(read(cwd, "e.html")).not.toContain("-secret");

  const gate = (a, b) => call(cwd, "compare", "e-logs", "--a", `algo=${a}`, "--b", `algo=${b}`, "--fail-on", "worse");
  expect([(await gate("old", "new")).status, (await gate("new", "old")).status]).toEqual([0, 1]);
  writeFileSync(join(cwd, "rules.yaml"), "vendor: judge\nvendr: text");
  expect(await call(cwd, "regrade", "e-logs", "--rules", "rules.yaml")).toMatchObject({
    stdout: "12 logs graded again, 6 changed.\n",
    stderr: expect.stringContaining("rules.yaml:2 unused-rule"),
  });
  expect((await gate("new", "old")).stderr).toContain("unless a judge accepts");
  writeFileSync(
    join(cwd, "v.jsonl"),
    (await call(cwd, "pending", "e-logs")).stdout.replaceAll("}\n", ',"verdict":"wrong"}\n'),
  );
  expect((await call(cwd, "resolve", "v.jsonl")).stdout).toContain("6 fields resolved");
  expect((await call(cwd, "resolve", "v.jsonl")).stderr).toContain("Verdicts not applied");
  expect((await call(cwd, "regrade", "e-logs", "--rules", "e.yaml")).stderr).toMatch(/are dropped.*: 6/);

  writeFileSync(join(cwd, "e.yaml"), `${YAML.replace("  new:", "  renamed:")}rules: { vendor: text }`);
  expect(await call(cwd, "run", "e.yaml")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("too close to call"),
    stderr: expect.stringContaining("other-logs"),
  });
  expect(asked).toHaveLength(12);
});

test("rate limits are waited out, an unreadable reply is paid for once, and a lost one is asked again", async () => {
  let isDown = true;
  const { flags, asked } = await serve((response, prompt, count) => {
    if (count <= 3) send(response, 429, { error: { message: "slow down" } }, { "retry-after-ms": "5" });
    else if (prompt === "old invoice 1") send(response, 200, completion("I cannot read this."));
    else if (prompt === "old invoice 2" && isDown) send(response, 400, { error: { message: "busy" } });
    return response.writableEnded;
  });
  const cwd = project();
  expect(await call(cwd, "run", "e.yaml", ...flags)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^1 request got no reply.*2 attempts of old failed/),
  });
  const gate = await call(cwd, "compare", "e-logs", "--a", "algo=old", "--b", "algo=new", "--fail-on", "worse");
  expect([gate.status, gate.stderr]).toEqual([1, expect.stringContaining("1 request got no reply")]);
  isDown = false;
  const before = asked.length;
  const again = await call(cwd, "run", "e.yaml", ...flags, "--json");
  expect([again.status, JSON.parse(again.stdout), asked.length - before]).toMatchObject([
    0,
    { calls: 1, failed: 1 },
    1,
  ]);
});

test("a wrong key stops the run, and logs no failure against a variant", async () => {
  const [cwd, { flags, asked }] = [
    project(),
    await serve((response) => !send(response, 401, { error: { message: "bad key" } })),
  ];
  const { status, stderr } = await call(cwd, "run", "e.yaml", ...flags, "--concurrency", "1");
  expect([status, stderr, asked.length, readdirSync(join(cwd, "e-logs"))]).toEqual([
    1,
    expect.stringContaining("bad key"),
    1,
    [],
  ]);
});

test("after a kill only the reply under way is asked again", async () => {
  const cwd = project();
  const { flags, asked } = await serve((_, __, count) => count === 5 && first.child.kill("SIGKILL"));
  const first = start(cwd, "run", "e.yaml", ...flags, "--concurrency", "1");
  await first;
  expect([(await call(cwd, "run", "e.yaml", ...flags)).status, asked.length]).toEqual([0, 13]);
});

test("two shards merge to the result of one run", async () => {
  const [cwd, { flags, asked }] = [project(), await serve()];
  for (const i of [1, 2]) await call(cwd, "run", "e.yaml", ...flags, "--shard", `${i}/2`, "--folder", `part${i}`);
  expect(asked).toHaveLength(12);
  await call(cwd, "run", "e.yaml", ...flags, "--folder", "whole", "--out", "whole.csv");
  const summary = async (...paths) =>
    (await call(cwd, "summarize", ...paths, "--by", "algo,model,case", "--json")).stdout;
  expect(await summary("part1", "part2")).toBe(await summary("whole"));
  cpSync(join(cwd, "part2"), join(cwd, "part1"), { recursive: true });
  await call(cwd, "run", "e.yaml", "--folder", "part1", "--out", "merged.csv");
  expect(read(cwd, "merged.csv")).toBe(read(cwd, "whole.csv"));
});

test("a bad case is named and the rest run; a document's text is no placeholder", async () => {
  const cwd = project({
    "cases/7.txt": "no answer",
    "cases/2.json": "{",
    "cases/1.txt": "\ufeff1 {{schema}} $&\r\nend\r\n",
  });
  const { flags, asked } = await serve();
  const { status, stderr } = await call(cwd, "run", "e.yaml", ...flags);
  expect([status, stderr, asked.length]).toEqual([1, expect.stringMatching(/2.json not-json.*\n.*7.txt bad-case/), 10]);
  expect(asked.map(({ messages }) => messages[0].content)).toContain("old 1 {{schema}} $&\nend");
});

const problemsOf = async (files) => {
  const result = await readExperiment(join(project(files), "e.yaml"));
  return [...result.diagnostics, ...(result.value?.badCases ?? [])].map(({ line, code }) => `${line} ${code}`);
};

test.each([
  ["cases: cases", "cases: nowhere", "1 bad-experiment"],
  ["model: small", "modle: small", "6 bad-experiment"],
  ["model: small", "model: [", "7 bad-experiment"],
  ["secret: [iban]", "secret: [ibn]", "5 bad-experiment"],
  ["secret: [iban]", "rules:\n  total: numbr", "6 bad-rule"],
  ["secret: [iban]", "rules:\n  totl: number", "6 unused-rule"],
  ["temperature: 0", "stream: true", "7 bad-experiment"],
  ["{ type: number }", '{ $ref: "#/nowhere" }', "2 bad-experiment"],
  ["{ type: number }", "{ type: nubmer }", "2 bad-experiment"],
  ["new {{input}}", "new {{inptu}}", "13 bad-experiment"],
  ["new {{input}}", "new", "13 bad-experiment"],
  ['prompt: "new {{input}}"', "prompt_file: none.txt", "13 bad-experiment"],
  ["  new:", "  old:", "12 bad-experiment"],
])("%s as %j is told with its line", async (right, wrong, problem) => {
  expect(await problemsOf({ "e.yaml": YAML.replace(right, wrong) })).toEqual([problem]);
});

test("cases as JSON Lines, with their faults by line", async () => {
  const line = (id, expected = { total: 1 }) => JSON.stringify({ id, input: "a", expected });
  const lines = [
    line("a"),
    "",
    line("a"),
    '{"text": "a", "expected": {}}',
    line("b", { total: "1.50" }),
    line(undefined, { totl: 1, total: 1 }),
  ];
  expect(
    await problemsOf({ "e.yaml": YAML.replace("cases: cases", "cases: c.jsonl"), "c.jsonl": lines.join("\r\n") }),
  ).toEqual(["5 odd-answer", "6 odd-answer", "3 bad-case", "4 bad-case"]);
});

test("no damage to the file throws, and each refusal names a file", async () => {
  const file = join(project(), "e.yaml");
  await fc.assert(
    fc.asyncProperty(
      fc.nat(YAML.length),
      fc.nat(30),
      fc.string({ unit: fc.constantFrom(...'{}[]:-&*a1 \n"') }),
      async (at, cut, put) => {
        writeFileSync(file, YAML.slice(0, at) + put + YAML.slice(at + cut));
        expect((await readExperiment(file)).diagnostics.filter((each) => !each.file && !each.omitted)).toEqual([]);
      },
    ),
  );
});

test("logs of an earlier prompt are never pooled with today's", async () => {
  const [cwd, { flags }] = [project({ "e.yaml": `${YAML}repeats: 2` }), await serve()];
  await call(cwd, "run", "e.yaml", ...flags);
  cpSync(join(cwd, "e-logs"), join(cwd, "earlier"), { recursive: true });
  writeFileSync(join(cwd, "e.yaml"), YAML.replace("new {{", "newer {{"));
  expect((await call(cwd, "run", "e.yaml", ...flags)).stderr).toContain("Moved 6 logs");
  expect((await call(cwd, "validate", "e-logs")).status).toBe(0);
  expect(await call(cwd, "validate", "e-logs", "earlier")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("mixed-logs"),
  });
});

test("Ctrl-C keeps the reply under way", async () => {
  const cwd = project();
  const { flags, asked } = await serve((response, _, count) => {
    if (count !== 3) return false;
    first.child.stderr.once("readable", () => send(response, 200, completion('{"total": 1}')));
    return first.child.kill("SIGINT");
  });
  const first = start(cwd, "run", "e.yaml", ...flags, "--concurrency", "1");
  expect((await first).status).toBe(130);
  expect([(await call(cwd, "run", "e.yaml", ...flags)).status, asked.length]).toEqual([0, 12]);
});

test("cases that time out are failed attempts, and no sign of a dead server", async () => {
  const [cwd, { flags, asked }] = [project(), await serve((_, prompt) => /[1-4]/.test(prompt))];
  const { stdout } = await call(cwd, "run", "e.yaml", ...flags, "--timeout", "1", "--concurrency", "8", "--json");
  expect([JSON.parse(stdout), asked.length]).toMatchObject([{ attempts: 12, calls: 12, failed: 8 }, 12]);
});

test("what failed before is asked last, and every call is counted", async () => {
  const { flags, asked } = await serve((response, prompt) => {
    if (prompt === "old invoice 1") send(response, 500, { error: { message: "no" } }, { "retry-after-ms": "1" });
    return response.writableEnded;
  });
  const cwd = project();
  await call(cwd, "run", "e.yaml", ...flags, "--shard", "1/2");
  asked.length = 0;
  const { stdout } = await call(cwd, "run", "e.yaml", ...flags, "--concurrency", "1", "--json");
  expect([JSON.parse(stdout).calls, asked.length]).toEqual([9, 9]);
  expect(asked.findIndex(({ messages }) => messages[0].content === "old invoice 1")).toBe(6);
});

test("a second run in the same folder waits, and pays nothing", async () => {
  const cwd = project();
  let second;
  const { flags, asked } = await serve((response, _, count) => {
    if (count > 1) return false;
    second = start(cwd, "run", "e.yaml", ...flags);
    return second.child.stderr.once("readable", () => send(response, 200, completion('{"total": 1}')));
  });
  expect((await call(cwd, "run", "e.yaml", ...flags, "--concurrency", "1")).status).toBe(0);
  expect(await second).toMatchObject({ status: 0, stderr: expect.stringMatching(/Another run[\s\S]*Calls: 0/) });
  expect(asked).toHaveLength(12);
});

test.each([
  ["is graded without its raw text", 6e6, 0],
  ["fails, and is still kept", 18e6, 1],
])("a reply too long for its log %s, in run and in summarize alike", async (_, length, failed) => {
  const reply = completion(JSON.stringify({ ...answerOf(1), vendor: "a".repeat(length) }));
  const { flags, asked } = await serve((response, prompt) => prompt === "old invoice 1" && !send(response, 200, reply));
  const cwd = project();
  const ran = JSON.parse((await call(cwd, "run", "e.yaml", ...flags, "--json")).stdout);
  expect(ran.failed).toBe(failed);
  expect(await call(cwd, "summarize", "e-logs", "--out", "s.md")).toMatchObject({
    status: 0,
    stdout: `${ran.verdict.text}\n`,
  });
  expect([(await call(cwd, "run", "e.yaml")).status, asked.length]).toEqual([0, 12]);
});

test("one case's secret is hidden in another's reply, by every command and format", async () => {
  const leak = completion(JSON.stringify({ ...answerOf(1), vendor: "pay xx 6 SECRET", "XX-6-secret": 1 }));
  const { flags } = await serve((response, prompt) => prompt === "old invoice 1" && !send(response, 200, leak));
  const cwd = project({ "e.yaml": `${YAML}rules: { vendor: judge }` });
  await call(cwd, "run", "e.yaml", ...flags, "--shard", "1/2", "--out", "shard.html");
  await call(cwd, "run", "e.yaml", ...flags, "--out", "whole.json");
  const printed = await Promise.all(
    [
      ["export"],
      ["export", "--json"],
      ["pending"],
      ["summarize", "--values"],
      ["summarize", "--by", "field", "--json"],
    ].map(async (args) => (await call(cwd, ...args, "e-logs")).stdout),
  );
  for (const shown of [read(cwd, "shard.html"), read(cwd, "whole.json"), ...printed]) {
    expect(shown).toMatch(/\[hidden\\?\]/);
    expect(shown).not.toMatch(/6.secret/i);
  }
  expect((await call(cwd, "export", "e-logs", "--show-secrets")).stdout).toContain("pay xx 6 SECRET");
});
