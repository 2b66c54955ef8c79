// Files that a release wrote. Every later one must open them whole, so they are only ever added to.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { formatAnswer, parseAnswer } from "@kit/answer-md";
import { unwrap } from "@kit/core";
import { readTurn } from "@kit/json-repair/turn";
import { formatLog, parseLog } from "@kit/log-schema";
import { parseReport, renderReport } from "@kit/report";
import { recordRun } from "@kit/test-delta/node";
import { runBuilt, scratch } from "@tooling/testing";
import { expect, test } from "vitest";

const path = (name) => join(import.meta.dirname, "fixtures", name);
const read = (name) => readFileSync(path(name), "utf8");

test("an extraction log, 2.0", () => {
  const name = "chat_strict_json_en_level2_run1.json";
  const { value, diagnostics } = parseLog(read(name), { fileName: name });
  expect([formatLog(value), diagnostics]).toEqual([read(name), []]);
});

test("an answer.md, v0.1r", () => {
  const answer = unwrap(parseAnswer(read("answer-v0.1r.md")));
  expect([answer.extracted, unwrap(formatAnswer(answer))]).toEqual([
    "A permit costs\n\nThe connection was lost.",
    read("answer-v0.1r.md"),
  ]);
});

test.each(["analysis-1.json", "report-1.json"])("%s", (name) => {
  const markdown = renderReport(unwrap(parseReport(read(name))), "md");
  for (const part of [
    "2 of 3 chains judged vulnerable",
    "keys.c:12",
    "moved here from line 8",
    "Cache hits",
    "retried",
  ])
    expect(markdown).toContain(part);
});

test("a conversation log, 1, replays to the analysis that it gave", () => {
  const { status, stdout } = runBuilt("taint-parser", [
    "replay",
    path("conversation-1.jsonl"),
    path("vault"),
    "--json",
  ]);
  const { chains, findings } = JSON.parse(read("analysis-1.json"));
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    { chains: chains.map(({ conversation, ...chain }) => chain), findings },
  ]);
});

test("a conversation log, 1, leaves no call to be paid again", () => {
  const args = ["--sink", "TEE_MemMove", "--model", "recorded", "--log", path("conversation-1.jsonl"), "--dry-run"];
  const { stdout } = runBuilt("taint-parser", ["analyze", path("vault"), ...args, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ chains: 3, calls: 0 });
});

test("a run history, 1", async () => {
  const file = join(scratch({ history: readFileSync(path("history-1.json.gz")) }), "history");
  const { value, diagnostics } = await recordRun({ tests: [] }, { file });
  expect([value.previous.tests.length, diagnostics]).toEqual([6, []]);
  expect(value.previous.tests).toContainEqual({
    id: "test_cart.py::test_fifty_ships_free",
    outcome: "failed",
    signature: "AssertionError: assert … == … @test_fifty_ships_free",
  });
});

test.each(["case-log-1.json", "case-log-1-judged.json"])("%s", (name) => {
  const { value, diagnostics } = parseLog(read(name));
  expect([formatLog(value), diagnostics]).toEqual([read(name), []]);
});

test("a kept reply, 1, leaves no call to be paid again", () => {
  const name = "9cbc920cd1b63a42cb8857a32cfa1081.json";
  const cwd = scratch({ [`logs/.replies/${name}`]: read(`experiment/${name}`) });
  const { status, stdout } = runBuilt(
    "log-schema",
    ["run", path("experiment/experiment.yaml"), "--folder", "logs", "--out", "r.md", "--json"],
    { cwd },
  );
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { attempts: 1, calls: 0, failed: 0 }]);
});

test.each(["report-2.json", "report-2-images.json"])("%s", (name) => {
  expect(renderReport(unwrap(parseReport(read(name))), "json")).toBe(read(name));
});

test("an answer.md, v0.1r, that was captured as Markdown", () => {
  const answer = unwrap(parseAnswer(read("answer-v0.1r-markdown.md")));
  expect([answer.extracted, unwrap(formatAnswer(answer))]).toEqual([
    "It is 10<sup>3</sup>, by $x^2$:\n\n```sh\n# Metadata\nls\n```",
    read("answer-v0.1r-markdown.md"),
  ]);
});

const scanVault = (...args) => JSON.parse(runBuilt("taint-parser", ["scan", path("vault"), ...args, "--json"]).stdout);

test("an analysis, 1, of a scan is a report with its paths, and a baseline that knows its findings", () => {
  expect(renderReport(unwrap(parseReport(read("analysis-1-scan.json"))), "md")).toContain("it goes into length");
  const { findings } = scanVault("--baseline", path("analysis-1-scan.json"));
  expect(findings.map(({ meta }) => meta.baseline)).toEqual(["known", "known"]);
});

test("a conversation log, 1, of a review leaves no call to be paid again", () => {
  const planned = (model) => scanVault("--model", model, "--log", path("review-1.jsonl"), "--dry-run").calls;
  expect([planned("recorded"), planned("another")]).toEqual([0, 2]);
});

test("a turn's format, 1", () => {
  const format = JSON.parse(read("turn-format-1.json"));
  const reply = "⟦muse⟧Hm.⟦/muse⟧Wait.⟦calls⟧⟦fn:save⟧⟦path⟧a⟦/path⟧⟦/fn⟧⟦/calls⟧<|end|>";
  const calls = [{ name: "save", arguments: { path: "a" } }];
  expect(unwrap(readTurn(reply, { format }))).toEqual({ text: "Wait.", reasoning: "Hm.", calls });
});

test("the kept replies of an image, a structured request and a judge leave no call to be paid again", () => {
  const cwd = scratch({});
  cpSync(path("judged/replies"), join(cwd, "logs/.replies"), { recursive: true });
  const args = ["run", path("judged/experiment.yaml"), "--folder", "logs", "--out", "r.md", "--json"];
  expect(JSON.parse(runBuilt("log-schema", args, { cwd }).stdout)).toMatchObject({
    attempts: 2,
    calls: 0,
    judgeCalls: 0,
    failed: 0,
  });
});

test("an analysis, 1, with a silenced finding is a report that gives its reason, and a baseline", () => {
  expect(renderReport(unwrap(parseReport(read("analysis-1-ci.json"))), "md")).toContain("checked by the caller");
  const { findings } = scanVault("--baseline", path("analysis-1-ci.json"));
  expect(findings.map(({ line, meta }) => `${line} ${meta.baseline}`)).toEqual(["12 new", "20 known"]);
});

test("an answer.md, v0.1r, of a conversation", () => {
  const answer = unwrap(parseAnswer(read("answer-v0.1r-conversation.md")));
  expect([answer.frontmatter.question_text, unwrap(formatAnswer(answer))]).toEqual([
    "How long: a year?",
    read("answer-v0.1r-conversation.md"),
  ]);
});
