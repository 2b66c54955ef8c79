import { expect, test } from "vitest";
import { findingsReport, parseReport, renderReport, toSarif } from "./index.js";
import { sampleFinding } from "./samples.test-data.js";

const resultsOf = (findings, options) => toSarif(findings, options).runs[0].results;
const fingerprints = (findings) => resultsOf(findings).map((result) => result.partialFingerprints["kit/v1"]);

test("a result has its rule, level, region and code flow", () => {
  const calls = [
    { function: "invoke", file: "main.c", line: 3 },
    { function: "load_0", file: "ta/file0.c", line: 10 },
  ];
  const [run] = toSarif([
    sampleFinding(2),
    sampleFinding(0, { meta: { ...sampleFinding(0).meta, chain_calls: calls } }),
  ]).runs;
  expect(run.results).toMatchObject([
    { level: "note", ruleIndex: 0 },
    {
      level: "error",
      ruleIndex: 1,
      locations: [{ physicalLocation: { region: { startLine: 10, startColumn: 1, endLine: 10, endColumn: 49 } } }],
    },
  ]);
  expect(
    run.results[1].codeFlows[0].threadFlows[0].locations.map(
      ({ location }) => location.physicalLocation.region.startLine,
    ),
  ).toEqual([3, 10]);
  const text = { text: expect.stringMatching(/\w/) };
  expect(run.tool.driver.rules[1]).toMatchObject({
    id: "weak_input_validation",
    shortDescription: text,
    fullDescription: text,
    help: text,
    properties: { "security-severity": "8.0" },
  });
});

test("a finding with no data flow is not said to be a model's, since any tool may have written it", () => {
  const [rule] = toSarif([sampleFinding(0)]).runs[0].tool.driver.rules;
  expect(rule.fullDescription.text).toMatch(/^A model or a tool reported/);
  expect(rule.help.text).not.toContain("model");
});

test.each([
  ["./src/鍵 #1.c", undefined, "src/%E9%8D%B5%20%231.c"],
  ["/home/me/app/src/a.c", "/home/me/app/", "src/a.c"],
  ["/home/me/apple/a.c", "/home/me/app", "home/me/apple/a.c"],
  ["C:\\src\\a.c", undefined, "src/a.c"],
  ["javascript:x\ud800", undefined, "javascript%3Ax%EF%BF%BD"],
])("the URI of %j", (file, root, uri) => {
  expect(resultsOf([sampleFinding(0, { file })], { root })[0].locations[0].physicalLocation.artifactLocation.uri).toBe(
    uri,
  );
});

test("fingerprints survive moved lines, other words and another order, and tell twins apart", () => {
  const at = (line, message) => sampleFinding(0, { line, message, meta: {} });
  const before = fingerprints([at(10, "a"), at(20, "b")]);
  expect(fingerprints([at(45, "c"), at(35, "d")]).reverse()).toEqual(before);
  expect(new Set([...before, ...fingerprints([sampleFinding(1)])]).size).toBe(3);
});

test("a message is never empty, a link or a placeholder", () => {
  const messages = resultsOf([" ", "[a](0) {0}", "buf[0]"].map((message) => sampleFinding(0, { message }))).map(
    ({ message }) => message.text,
  );
  expect(messages).toEqual(["weak_input_validation", "\\[a\\](0) {{0}}", "buf[0]"]);
});

test("no findings are one empty run, and too many for one run are several", () => {
  expect(toSarif([]).runs).toMatchObject([{ results: [], tool: { driver: { rules: [] } } }]);
  const { runs } = toSarif(Array.from({ length: 25_001 }, (_, i) => sampleFinding(i)));
  expect(runs.map((run) => [run.results.length, run.automationDetails?.id])).toEqual([
    [25_000, undefined],
    [1, "kit/part-2/"],
  ]);
});

const runOf = (analysis) => {
  const stored = renderReport(findingsReport({ findings: [], source_folder: "src", ...analysis }).value, "json");
  return JSON.parse(renderReport(parseReport(stored).value, "sarif", { root: "/repo" })).runs[0];
};

test("relative paths start from the analysed folder", () => {
  const { results } = runOf({ findings: ["a.c", "/repo/lib/b.c"].map((file) => sampleFinding(0, { file })) });
  expect(results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri)).toEqual([
    "src/a.c",
    "lib/b.c",
  ]);
});

const unsure = { verdict: "inconclusive", chain: ["f"], sink: { file: "a.c", line: 2 }, reason: "No reply." };
test.each([
  ["safe chains", { chains: [{ verdict: "safe" }] }, []],
  ["findings", { findings: [sampleFinding(0)] }, []],
  ["no chain", { chains: [] }, ["No chain has a verdict."]],
  [
    "a finding and an open chain",
    { findings: [sampleFinding(0)], chains: [unsure] },
    ["The chain f is inconclusive. No reply."],
  ],
  [
    "an error",
    { chains: [{ verdict: "safe" }], diagnostics: [{ code: "x", severity: "error", message: "Unread." }] },
    ["x: Unread."],
  ],
])("the invocation of a run with %s", (_name, analysis, texts) => {
  expect(runOf(analysis).invocations).toMatchObject([
    {
      executionSuccessful: texts.length === 0,
      toolExecutionNotifications: texts.map((text) => ({ message: { text } })),
    },
  ]);
});
