import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { unwrap } from "@kit/core";
import { codesOf, runsOf, scratch } from "@tooling/testing";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { analyzeChains, findFlows, openLog, replayLog, viewLog } from "../../harness/index.js";
import { CALLS, FILES, replyTo } from "./app.test-data.js";

const flows = unwrap(findFlows(FILES, { sinks: ["memcpy"] }));
const sources = (file) => FILES[file];
const verdicts = (analysis) => analysis.chains.map(({ verdict }) => verdict);

async function run(options = {}, reply = replyTo) {
  const model = vi.fn(async (messages) => {
    await setTimeout(messages.at(-1).content.length % 3);
    return { text: reply(messages) };
  });
  return {
    analysis: await analyzeChains({ flows, model, sources, files: Object.keys(FILES), ...options }),
    sent: model.mock.calls.map(([messages]) => messages),
  };
}
async function runLogged(path, options, reply) {
  const log = unwrap(await openLog(path));
  return run({ log, ...options }, reply).finally(log.close);
}

test("findFlows follows calls across files and through recursion, and says what it leaves out", () => {
  expect(flows.map(({ vd, chains }) => [vd.line, ...chains.map((chain) => chain.join(" "))])).toEqual([
    [2, "main route left memcpy", "main direct left memcpy"],
    [5, "main route right memcpy"],
  ]);
  expect(findFlows(FILES, { sinks: ["memcpy"], maxChains: 2 })).toMatchObject({
    value: [{ chains: [{}] }, { chains: [{}] }],
    diagnostics: [{ code: "chains-capped" }, { code: "not-shown", file: "io.c", line: 7 }],
  });
  expect(codesOf(findFlows(FILES, { sinks: ["memcpy", "gets"], entries: ["direct"] }))).toEqual([
    "sink-not-called",
    "sink-unreached",
  ]);
  expect(codesOf(findFlows(FILES, { sinks: [], entries: ["nope"] }))).toEqual(["unknown-entry"]);
  expect(
    unwrap(findFlows({ "a.c": "void a() { b(); p->c(); } void b() { a(); gets(s); }" }, { sinks: ["gets"] }))[0].chains,
  ).toEqual([
    ["b", "gets"],
    ["b", "a", "b", "gets"],
  ]);
});

test("calls are the distinct prefixes and one verdict per chain, at any concurrency and cache size", async () => {
  const [one, eight, small, uncached] = [
    await run({ concurrency: 1 }),
    await run({ concurrency: 8 }),
    await run({ concurrency: 1, cache: { maxBytes: 900 } }),
    await run({ cache: false }),
  ];
  expect([one, eight, uncached].map(({ sent }) => sent.length)).toEqual([CALLS, CALLS, 15]);
  expect(JSON.stringify(eight.analysis)).toBe(JSON.stringify(one.analysis));
  for (const other of [small, uncached]) expect(other.analysis.findings).toEqual(one.analysis.findings);
  expect(small.analysis.statistics.cache.bytes).toBeLessThanOrEqual(900);
  expect(one.analysis).toMatchObject({
    chains: [{ verdict: "vulnerable", conversation: { messages: 11 } }, { verdict: "vulnerable" }, { verdict: "safe" }],
    findings: [
      {
        file: "io.c",
        line: 2,
        phase: "end",
        meta: { grounding: "moved", severity: "high", fallback: "earlier step", merged_count: 2 },
      },
    ],
    statistics: { tokens: { calls: CALLS, estimated: true }, cache: { requests: 12, hits: 3 } },
  });
});

test("rules and source stay text, and shared steps do not name the sink", async () => {
  const rules = '{"a": "$& $1 {{code}} `x`"}';
  const [system, start, , route, , , , sink] = (await run({ rules })).sent.find(
    (messages) => messages.length === 8 && messages[3].content.includes("route"),
  );
  expect(system.content).toContain(rules);
  expect(start.content).toContain("````c\n1: int main(void) {\n2:   route(); direct(); // $& {{file}} ```\n3: }\n````");
  expect(system.content + start.content + route.content).not.toContain("memcpy");
  expect(sink.content).toMatch(/\d: >>> {3}memcpy/);
});

test.each([
  ["an empty reply", () => "", "reply-unreadable", 3],
  ["a reply with no verdict", () => "END_FINDINGS=[]", "reply-unreadable", 3],
  ["a cut-off no", () => '{"vulnerability_found":"no"}\n{"sev', "reply-unreadable", 3],
  [
    "a failure",
    () => {
      throw new Error("down");
    },
    "model-failed",
    1,
  ],
])("%s makes its chain inconclusive, and the others go on", async (_name, bad, code, calls) => {
  const isLast = (messages) => messages.some(({ content }) => content.includes("right -> memcpy"));
  const { analysis, sent } = await run({}, (messages) => (isLast(messages) ? bad() : replyTo(messages)));
  expect([verdicts(analysis), sent.filter(isLast).length, codesOf(analysis).includes(code)]).toEqual([
    ["vulnerable", "vulnerable", "inconclusive"],
    calls,
    true,
  ]);
});

test("a retry has the diagnostics, and leaves no trace in the conversation", async () => {
  const replies = ["Sorry."];
  const { analysis, sent } = await run({ concurrency: 1 }, (messages) => replies.pop() ?? replyTo(messages));
  expect([sent.length, sent[1].at(-1).content, sent[2].length]).toEqual([
    CALLS + 1,
    expect.stringContaining("There is no JSON"),
    4,
  ]);
  expect(verdicts(analysis)).not.toContain("inconclusive");
});

test("other tools' flows are read, and a bad one spoils only itself", async () => {
  const vd = { file: "io.c", line: [5], sink: "memcpy", param_index: 2 };
  const given = [
    { vd, chains: { function_chain: ["route", "right"], function_call_line: [4, [5]] } },
    { vd },
    { vd, chains: [["ghost", "right"]] },
  ];
  const { analysis } = await run(
    { flows: given, files: [], functions: [{ name: "route", file: "main.c", line: 4 }] },
    () => '{"vulnerability_found":"yes"}\nFINDINGS=[]',
  );
  expect([verdicts(analysis), codesOf(analysis)]).toEqual([
    ["vulnerable", "inconclusive"],
    ["bad-flow", "function-not-found"],
  ]);
  expect(analysis.findings).toMatchObject([
    {
      line: 5,
      meta: {
        fallback: "sink",
        chain_calls: [
          { file: "main.c", line: 4 },
          { file: "io.c", line: 5 },
        ],
      },
    },
  ]);
});

test("a stopped run leaves chains inconclusive", async () => {
  const stop = new AbortController();
  const { analysis, sent } = await run({ signal: stop.signal, onEvent: () => stop.abort() });
  expect([sent.length, new Set(verdicts(analysis))]).toEqual([1, new Set(["inconclusive"])]);
});

test("from a log cut at any byte, a run asks only for what it lacks and ends the same", async () => {
  const path = join(scratch(), "log.jsonl");
  const whole = await runLogged(path);
  const bytes = readFileSync(path);
  await fc.assert(
    fc.asyncProperty(fc.nat(bytes.length), async (length) => {
      writeFileSync(path, bytes.subarray(0, length));
      const kept =
        bytes
          .subarray(0, length + 1)
          .toString()
          .match(/^{"type":"call".*\n/gm)?.length ?? 0;
      const resumed = await runLogged(path);
      expect([resumed.sent.length, JSON.stringify(resumed.analysis)]).toEqual([
        CALLS - kept,
        JSON.stringify(whole.analysis),
      ]);
      expect(JSON.stringify(unwrap(await replayLog(path, { sources })))).toBe(JSON.stringify(whole.analysis));
    }),
    { numRuns: runsOf(40) },
  );
});

test("a failed call is replayed as failed and asked again on resuming; another model shares nothing", async () => {
  const path = join(scratch(), "log.jsonl");
  const failed = await runLogged(path, {}, (messages) =>
    messages.length > 8 ? JSON.parse("down") : replyTo(messages),
  );
  expect(unwrap(await replayLog(path, { sources }))).toEqual(failed.analysis);
  expect([(await runLogged(path)).sent.length, (await runLogged(path, { modelName: "other" })).sent.length]).toEqual([
    3,
    CALLS,
  ]);
  expect(unwrap(await viewLog(path))).toMatch(/=== start: main \(main.c:1\)\n--- prompt\n\| The chain starts/);
});

test("replay notices changed source", async () => {
  const path = join(scratch(), "log.jsonl");
  await runLogged(path);
  const analysis = unwrap(await replayLog(path, { sources: (file) => FILES[file]?.replace("d, 4", "d, n") }));
  expect([analysis.diagnostics[0], verdicts(analysis).at(-1)]).toMatchObject([
    { code: "source-changed", file: "io.c" },
    "inconclusive",
  ]);
});

test.each([
  ["notes\n", "not-a-log"],
  ['{"format":"kit-taint-log","version":2}\n', "newer-version"],
])("%j is refused and left alone", async (content, code) => {
  const path = join(scratch({ log: content }), "log");
  expect([codesOf(await openLog(path)), readFileSync(path, "utf8")]).toEqual([[code], content]);
});
