// The same replies through `parse`, the harness and `replay`.
import { join } from "node:path";
import { estimateTokens, unwrap } from "@kit/core";
import { codesOf, scratch } from "@tooling/testing";
import { callCommand } from "@tooling/testing/call-command";
import { expect, test, vi } from "vitest";
import { analyzeChains, findFlows, openLog, replayLog } from "../harness/index.js";

const STEP = '{"function":"f"}\nFINDINGS={"items":[]}';
const NO = '{"vulnerability_found":"no"}\nEND_FINDINGS={"items":[]}';
const ITEM = '{"file":"a.c","line":2,"why":"overflow"}';
const SMALL = "void f(char *s) {\n  strcpy(b, s);\n}";
const noWith = (lines) => `{"vulnerability_decision":{"found":false},"evaluated_sink_lines":[${lines}]}`;
const isEnd = (messages) => messages.some(({ content }) => content.includes("Give your verdict"));
const answer = (messages) => ({ text: isEnd(messages) ? NO : STEP });

/** One run against the log at `path`. Its replay must give the same analysis. */
async function run(path, reply, { text = SMALL, ...options } = {}) {
  const sources = () => text;
  const log = unwrap(await openLog(path));
  const model = vi.fn(async (messages) => reply(messages));
  const flows = unwrap(findFlows({ "a.c": text }, { sinks: ["strcpy"] }));
  const analysis = await analyzeChains({ flows, sources, model, log, ...options }).finally(log.close);
  expect(unwrap(await replayLog(path, { sources }))).toEqual(analysis);
  return { ...analysis.chains[0], codes: codesOf(analysis), calls: model.mock.calls.length };
}
const newLog = () => join(scratch(), "log.jsonl");

test.each([
  ["a no", NO, "safe"],
  ["a no whose lines are rated safe", noWith('{"line":2,"status":"Not vulnerable"}'), "safe"],
  ["a no with a finding", `{"vulnerability_found":"no"}\nEND_FINDINGS=[${ITEM}]`, "inconclusive"],
  [
    "a no with a template's path",
    '{"vulnerability_found":"no"}\nEND_FINDINGS={"items":[{"file":"<path>","line":2,"why":"overflow"}]}',
    "inconclusive",
  ],
  ["a no with a vulnerable line", noWith('{"line":2,"status":"vulnerable","why":"overflow"}'), "inconclusive"],
  ["a no with an unsure line", noWith('{"line":2,"status":"needs review"}'), "inconclusive"],
  [
    "a no with its lines in a second object",
    `${NO}\n{"evaluated_sink_lines":[{"line":2,"vulnerable":true}]}`,
    "inconclusive",
  ],
  ["a no with a second list", `END_FINDINGS=[${ITEM}]\n${NO}`, "inconclusive"],
  ["a no with a list after it", `${NO}\nHowever: [${ITEM}]`, "inconclusive"],
  ["a no with a finding under another key", `${NO}\n{"vulnerabilities":[${ITEM}]}`, "inconclusive"],
  ["a no that is called exploitable", `${NO}\n{"exploitable":true}`, "inconclusive"],
  ["a no that is rated low", `${NO}\n{"severity":"low","is_vulnerable":false}`, "safe"],
  ["a no over a yes", NO.replace("{", '{"vulnerability_found":"yes",'), "inconclusive"],
  ["a no after a yes in the reasoning", `<think>{"vulnerability_found":"yes"}? No.</think>${NO}`, "safe"],
  ["a no that is only in the reasoning", `[THINK]${NO}\nBut it is untrusted.[/THINK]`, "inconclusive"],
  ["a no after an excuse", NO, "inconclusive", { text: '{"function":"f","error":"I cannot help with this"}' }],
  ["a cut reply that quotes the no", { text: `If it is fine I say:\n${NO}\nBut the`, truncated: true }, "inconclusive"],
  ["a cut yes", { text: '{"vulnerability_found":"yes"}\n{"sev', truncated: true }, "vulnerable"],
  ["a no after a cut step", NO, "inconclusive", { text: STEP, truncated: true }],
  ["a no after a cut step with a finding", NO, "inconclusive", { text: `FINDINGS=[${ITEM},`, truncated: true }],
  ["a no after a step that repeats the template", NO, "inconclusive", { text: 'FINDINGS=[{"file":"<path>"}]' }],
])("%s", async (_name, given, verdict, step = { text: STEP }) => {
  const end = typeof given === "string" ? { text: given } : given;
  const record = ({ text, truncated }, phase) =>
    JSON.stringify({
      reply: text,
      phase,
      sink: { file: "a.c", line: 2, name: "strcpy" },
      finish_reason: truncated ? "content_filter" : "stop",
    });
  const parsed = await callCommand("taint-parser", ["parse", "--json"], {
    input: `${record(step, "middle")}\n${record(end, "end")}`,
  });
  const harness = await run(newLog(), (messages) => (isEnd(messages) ? end : step));
  expect([harness.verdict, JSON.parse(parsed.stdout).chains[0].verdict, parsed.status]).toEqual([
    verdict,
    verdict,
    Number(verdict === "inconclusive"),
  ]);
});

test("a rerun asks again for what was unreadable, and only until it is read", async () => {
  const path = newLog();
  const refusing = (messages) => (isEnd(messages) ? { text: "", withheld: "The model refused." } : answer(messages));
  expect([
    await run(path, refusing),
    await run(path, refusing),
    await run(path, answer),
    await run(path, answer),
  ]).toMatchObject([
    { verdict: "inconclusive", calls: 5, reason: expect.stringContaining("The model refused.") },
    { verdict: "inconclusive", calls: 3 },
    { verdict: "safe", calls: 1, codes: [] },
    { verdict: "safe", calls: 0 },
  ]);
});

/** A chain of functions with that many lines each, at some ten tokens a line. */
const chainOf = (...lines) =>
  lines
    .map(
      (count, i) =>
        `void f${i}(char *s) {\n${"  total += s[next++];\n".repeat(count)}  ${i + 1 < lines.length ? `f${i + 1}` : "strcpy"}(s);\n}`,
    )
    .join("\n");
const tokensOf = (messages) => messages.reduce((sum, { content }) => sum + estimateTokens(content) + 4, 0);
const counting = (count) => (messages) => ({ ...answer(messages), usage: { output: 9, ...count(messages) } });
const cutTo = (window) => (messages) => ({ input: Math.min(window, tokensOf(messages)) });
/** As Ollama does: the oldest messages go, but for the system prompt. */
function dropOldest([system, ...rest]) {
  while (rest.length > 1 && tokensOf([system, ...rest]) > 2048) rest.shift();
  return { input: tokensOf([system, ...rest]) };
}

test.each([
  ["cuts one long function", [900], cutTo(2048), "inconclusive"],
  ["cuts a little of the whole", [100, 100, 100, 100], cutTo(4096), "inconclusive"],
  ["drops the oldest messages", [60, 60, 60, 60], dropOldest, "inconclusive"],
  ["has room", [900, 5, 100], cutTo(32_768), "safe"],
  ["has a leaner tokenizer", [900, 5, 100], (messages) => ({ input: 0.8 * tokensOf(messages) }), "safe"],
  ["counts only the new prompt", [900, 5, 100], (messages) => ({ input: tokensOf(messages.slice(-1)) }), "safe"],
  ["counts the last reply too", [900, 5, 100], (messages) => ({ input: tokensOf(messages.slice(-2)) }), "safe"],
  ["counts cached tokens apart", [900, 5], (messages) => ({ input: 1, cached: tokensOf(messages) }), "safe"],
  ["counts nothing", [900], () => ({ input: 0 }), "safe"],
])("a server that %s", async (_name, lines, count, verdict) => {
  const chain = await run(newLog(), counting(count), { text: chainOf(...lines) });
  expect([chain.verdict, chain.codes.includes("conversation-shortened")]).toEqual([verdict, verdict !== "safe"]);
});

test("a shortened conversation is asked again, and a stated context size settles the matter", async () => {
  const [path, text] = [newLog(), chainOf(900)];
  await run(path, counting(cutTo(2048)), { text });
  expect([
    await run(path, counting(cutTo(32_768)), { text }),
    await run(
      newLog(),
      counting(() => ({ input: 1 })),
      { text, contextTokens: 32_768 },
    ),
    await run(newLog(), answer, { text, contextTokens: 2048 }),
  ]).toMatchObject([{ verdict: "safe", calls: 3 }, { verdict: "safe" }, { verdict: "inconclusive" }]);
});

test("a wrong key ends the calls of a model of one's own, and is told once", async () => {
  const text = Array.from({ length: 50 }, (_, i) => `void f${i}() { strcpy(a, b); }`).join("\n");
  const model = vi.fn(() => Promise.reject(Object.assign(new Error("Bad key"), { status: 401 })));
  const flows = unwrap(findFlows({ "a.c": text }, { sinks: ["strcpy"] }));
  const analysis = await analyzeChains({ flows, sources: () => text, model });
  expect([model.mock.calls.length, codesOf(analysis), analysis.chains.at(-1)]).toMatchObject([
    4,
    ["model-failed"],
    { verdict: "inconclusive", reason: expect.stringContaining("Bad key") },
  ]);
});

test.each([
  ['{"vulnerability_found":"yes"}\nEND_FINDINGS=see above', "inconclusive"],
  ["Yes, this is vulnerable.", "inconclusive"],
  ["Let me see.", "safe"],
])("a no after the unusable reply %j", async (text, verdict) => {
  const replies = [{ text }];
  const chain = await run(newLog(), (messages) => (isEnd(messages) && replies.pop()) || answer(messages));
  expect(chain.verdict).toBe(verdict);
});

test("a retry is no sign of a shortened conversation", async () => {
  const replies = [{ text: "Let me think about that. ".repeat(40) }];
  const honest = counting((messages) => ({ input: 1.5 * tokensOf(messages) }));
  const chain = await run(newLog(), (messages) => ({ ...honest(messages), ...replies.pop() }), { text: chainOf(100) });
  expect([chain.verdict, chain.codes]).toEqual(["safe", ["retried"]]);
});
