import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@tooling/testing";
import { send } from "@tooling/testing/model-server";
import { afterEach, expect, test, vi } from "vitest";
import { call, casesOf, logsIn, read, serveAnswers, start } from "./run.test-helpers.js";

const SCHEMA = "{ type: object, properties: { v: { type: string } }, required: [v], additionalProperties: false }";
const yaml = (more, variants = "{ old: { prompt: 'old {{input}}' }, new: { prompt: 'new {{input}}' } }") =>
  `cases: c.jsonl\nschema: ${SCHEMA}\nmodel: m\nvariants: ${variants}\n${more}`;
const project = (text, count = 6, expectedOf = () => ({ v: "right" })) =>
  scratch({ "e.yaml": text, "c.jsonl": casesOf(count, expectedOf) });
const run = async (cwd, ...flags) => JSON.parse((await call(cwd, "run", "e.yaml", ...flags, "--json")).stdout);

afterEach(() => vi.unstubAllEnvs());

test("each variant asks its own server with its own key, and the same request is two replies", async () => {
  const [main, second, local] = await Promise.all(["right", "wrong", "right"].map((v) => serveAnswers(() => ({ v }))));
  const variants = `{ a: {}, b: { base_url: "${second.url}", api_key_env: SECOND_KEY }, c: { base_url: "${local.url}/", structured: true } }`;
  const cwd = project(yaml("prompt: '{{input}}'", variants));
  vi.stubEnv("OPENAI_API_KEY", "first-key");
  expect(await call(cwd, "run", "e.yaml", ...main.flags)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Set SECOND_KEY"),
  });
  vi.stubEnv("SECOND_KEY", "second-key");
  expect(await run(cwd, ...main.flags)).toMatchObject({ calls: 18, failed: 0 });
  expect(
    [main, second, local].map(({ asked }) => [
      asked.length,
      asked[0].authorization,
      asked[0].response_format?.json_schema.strict,
    ]),
  ).toEqual([
    [6, "Bearer first-key", undefined],
    [6, "Bearer second-key", undefined],
    [6, "Bearer none", true],
  ]);
});

const JUDGED = "rules: { v: judge }\njudge: { model: big, price: { input: 1000, output: 0 } }";
const withJudge = (prompt) =>
  prompt.startsWith("{")
    ? { verdict: prompt.includes('"value":"alike"') ? "correct" : "wrong" }
    : { v: prompt.startsWith("new") ? "alike" : "other" };

test("a judge settles the pending fields, is not told the variant, and its cost stands apart", async () => {
  const [cwd, { flags, asked }] = [project(yaml(JUDGED)), await serveAnswers(withJudge)];
  expect(await run(cwd, ...flags)).toMatchObject({
    calls: 12,
    judgeCalls: 12,
    verdict: { text: expect.stringMatching(/^new is better than old, by 100/) },
  });
  expect(JSON.stringify(asked.filter(({ model }) => model === "big").map(({ messages }) => messages[1]))).not.toMatch(
    /old|new/,
  );
  expect((await call(cwd, "summarize", "e-logs")).stdout).toMatch(
    /## The judge[^#]*\| 6 \| 6 \| 12 \| 1,200 \| 600 \| 1.2 \|/,
  );
  expect(await run(cwd)).toMatchObject({ calls: 0, judgeCalls: 0 });
  writeFileSync(join(cwd, "e.yaml"), yaml(JUDGED.replace("big", "bigger")));
  expect(await run(cwd, ...flags)).toMatchObject({ calls: 0, judgeCalls: 12 });
});

test.each([3, 4])("a run with a judge that is killed at call %i asks only that one again", async (last) => {
  const cwd = project(yaml(JUDGED));
  const { flags, asked } = await serveAnswers((prompt, _, count) =>
    count === last ? void first.child.kill("SIGKILL") : withJudge(prompt),
  );
  const first = start(cwd, "run", "e.yaml", ...flags, "--concurrency", "1");
  await first;
  expect([(await call(cwd, "run", "e.yaml", ...flags)).status, asked.length]).toEqual([0, 25]);
});

test("a judge that is unclear or down leaves its fields pending, and says so", async () => {
  const { flags } = await serveAnswers((prompt, response) => {
    if (!prompt.startsWith("{")) return withJudge(prompt);
    return prompt.includes("alike")
      ? "It may be correct, or wrong."
      : send(response, 400, { error: { message: "busy" } });
  });
  const cwd = project(yaml(JUDGED));
  expect(await call(cwd, "run", "e.yaml", ...flags)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^6 questions got no reply from the judge/),
    stderr: expect.stringContaining("no clear verdict on 6 fields"),
  });
  expect(new Set(logsIn(cwd).map((log) => log.expected_fields[0].status))).toEqual(new Set(["pending"]));
});

test("--stop-early drops what is beaten, says what it saved, and is read alike from the logs", async () => {
  const variants =
    "{ none: { prompt: 'none {{input}}' }, old: { prompt: 'old {{input}}' }, new: { prompt: 'new {{input}}' } }";
  const { flags, asked } = await serveAnswers((prompt) => {
    const [name, number] = prompt.split(" ");
    return name === "none" ? "No." : { v: name === "new" || number % 3 > 0 ? "right" : "wrong" };
  });
  const cwd = project(yaml("", variants), 200);
  const { attempts, verdict } = await run(cwd, ...flags, "--stop-early");
  expect([attempts < 150, asked.length, verdict.tone]).toEqual([true, attempts, "good"]);
  expect(verdict.text).toMatch(
    new RegExp(
      `^new is better than old.*anytime-valid.*none failed every case.*saved ${600 - attempts} of 600 attempts. none was dropped after`,
    ),
  );
  expect(await run(cwd, "--stop-early", "--concurrency", "9")).toMatchObject({ calls: 0, verdict });
  expect((await call(cwd, "summarize", "e-logs", "--out", "s.md")).stdout).toBe(`${verdict.text}\n`);
  expect((await call(cwd, "run", "e.yaml", "--stop-early", "--shard", "1/2")).status).toBe(2);
  expect((await call(cwd, "summarize", "e-log", "--out", "s.md")).status).toBe(1);
  expect(read(cwd, "s.md")).toContain("is better than");
});

const gate = (cwd, a, b) =>
  call(cwd, "compare", "e-logs", "--a", `algo=${a}`, "--b", `algo=${b}`, "--fail-on", "worse");

test("the gate does not pass a pair that --stop-early left unsettled", async () => {
  const variants = `{ ${["top", "a", "b"].map((name) => `${name}: { prompt: '${name} {{input}}' }`)} }`;
  const { flags } = await serveAnswers((prompt) => ({
    v: /^top|^a .*[0-3]$|^b .*[0-4]$/.test(prompt) ? "right" : "no",
  }));
  const cwd = project(yaml("", variants), 200);
  await run(cwd, ...flags, "--stop-early");
  expect(await gate(cwd, "b", "a")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("without --stop-early"),
  });
});

test("--stop-early leaves the logs of a full run as they are", async () => {
  const { flags } = await serveAnswers((prompt) => ({ v: /^old .*0$/.test(prompt) ? "wrong" : "right" }));
  const cwd = project(yaml(""), 60);
  await run(cwd, ...flags);
  await run(cwd, "--stop-early");
  expect((await gate(cwd, "new", "old")).stderr).toContain("b is worse than a");
});

test("--stop-early goes on while a lead rests on leaving out the requests with no reply", async () => {
  const { flags } = await serveAnswers((prompt, response) => {
    const [name, number] = prompt.split(" ");
    if (name === "new" && number % 4 === 0) return send(response, 400, { error: { message: "busy" } });
    return { v: name === "old" && number % 4 === 1 ? "wrong" : "right" };
  });
  expect((await run(project(yaml(""), 80), ...flags, "--stop-early")).attempts).toBe(160);
});

test("a person's verdict on what a judge left unclear stays under another judge, which may answer in one word", async () => {
  const { flags } = await serveAnswers((prompt, _, count) =>
    prompt.startsWith("{") ? (count > 4 ? "Wrong." : "Hm.") : { v: prompt },
  );
  const cwd = project(yaml(JUDGED), 1);
  await run(cwd, ...flags);
  const [question] = (await call(cwd, "pending", "e-logs")).stdout.split("\n");
  writeFileSync(join(cwd, "v.jsonl"), JSON.stringify({ ...JSON.parse(question), verdict: "correct" }));
  await call(cwd, "resolve", "v.jsonl", "e-logs");
  writeFileSync(join(cwd, "e.yaml"), yaml(JUDGED.replace("big", "bigger")));
  await run(cwd, ...flags);
  expect(
    logsIn(cwd)
      .map((log) => log.expected_fields[0].status)
      .sort(),
  ).toEqual(["correct", "wrong"]);
});

test("--stop-early drops no variant for a server that is down, or for fields that are still pending", async () => {
  const down = await serveAnswers((prompt, response) =>
    prompt.startsWith("old") ? send(response, 400, { error: { message: "busy" } }) : { v: "right" },
  );
  expect((await run(project(yaml(""), 30), ...down.flags, "--stop-early")).attempts).toBe(60);
  const { flags } = await serveAnswers((prompt) => ({ v: prompt.startsWith("old") ? "alike" : "right" }));
  expect((await run(project(yaml("rules: { v: judge }"), 30), ...flags, "--stop-early")).attempts).toBe(60);
});

test("a verdict that turns on labels which their rule cannot read says so", async () => {
  const cwd = project(yaml("rules: { v: number }"), 12, (i) => ({ v: i < 9 ? "3.90 nett" : "3.90" }));
  const { flags } = await serveAnswers((prompt) => ({ v: /^old [0-8]$/.test(prompt) ? "3.90 nett" : "3.9" }));
  expect((await call(cwd, "run", "e.yaml", "--dry-run")).stderr).toMatch(/^c.jsonl:1 odd-answer .* is not a number/);
  expect((await run(cwd, ...flags)).verdict).toEqual({
    tone: "unsure",
    text: expect.stringMatching(/^old is better.*without them, it is too close to call/),
  });
});

test("labels that all variants contradict alike are listed", async () => {
  const cwd = project(yaml(""), 3, () => ({ v: "9.00" }));
  const replies = { "old 0": "RM 8.00", "new 0": "8", "old 1": "$7", "new 1": "€7" };
  await call(
    cwd,
    "run",
    "e.yaml",
    ...(await serveAnswers((prompt) => ({ v: replies[prompt] ?? "9.00" }))).flags,
    "--out",
    "r.json",
  );
  expect(JSON.parse(read(cwd, "r.json")).sections.find(({ title }) => title === "Doubtful labels").rows).toEqual([
    ["c0", "v", "9.00", "RM 8.00"],
  ]);
});
