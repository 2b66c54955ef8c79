import { unwrap } from "@kit/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findingsReport, parseReport, renderReport } from "../index.js";
import { everySection, sampleFinding } from "../samples.test-data.js";

const FORMATS = ["md", "html", "csv", "json", "sarif"];
const analysis = {
  findings: [
    sampleFinding(2),
    sampleFinding(3, { meta: { severity: "Critical", line_coerced: true, original_line: 0, grounding: "not-found" } }),
  ],
  chains: [
    { verdict: "safe", chain: ["a", "b"], details: "Bounded above." },
    { verdict: "vulnerable", details: { severity: "high", flow: { source: "params[0]", path: ["a", "b"] } } },
    { verdict: "inconclusive", reason: "The reply is empty." },
  ],
  diagnostics: [1, 2].map((line) => ({ code: "no-json", severity: "error", message: "Empty.", file: "r.jsonl", line })),
  statistics: {
    replies: { calls: 9, repaired: 2, refused: 2, repairs: { comment: 3 } },
    tokens: { calls: 9, input: 12_000, output: 800, estimated: true },
    cache: { requests: 8, hits: 3 },
  },
};

test("a full analysis shows every part, the gravest finding first", () => {
  const markdown = renderReport(unwrap(findingsReport(JSON.stringify(analysis))), "md");
  for (const part of [
    "| 2 | 3 | 1 | 1 | 1 |",
    "### 1. weak_input_validation at ta/file3.c:13",
    "- Line: assumed, as the model gave 0",
    "- Chain: invoke → load_2 → TEE_MemMove",
    "> 12 | \tTEE_MemMove(key_2,",
    "Bounded above.",
    "flow:<br>&nbsp;&nbsp;source: params\\[0]",
    "Repairs: comment ×3.",
    "| 9 | 12,000 | 800 | 3 of 8 |",
    "Token counts are estimates.",
    "| error | no-json | 2 | Empty. | r.jsonl:1, r.jsonl:2 |",
  ])
    expect(markdown).toContain(part);
});

test("parts that the input lacks are left out", () => {
  const { sections } = unwrap(findingsReport({ findings: [sampleFinding(0, { meta: {} })] }));
  expect(sections.map(({ title }) => title)).toEqual([undefined, "By rule", "By file", "Findings"]);
});

test.each([
  [{ chains: [] }, "unsure", "Nothing was analysed."],
  [{}, "unsure", "No findings. No chain has a verdict."],
  [{ chains: [{ verdict: "safe" }] }, "good", "No findings. 1 chain judged safe."],
  [
    { chains: [{ verdict: "safe" }, { verdict: "inconclusive" }] },
    "unsure",
    "No findings. 1 chain is inconclusive, which does not mean safe.",
  ],
  [
    { chains: [{ verdict: "safe" }], diagnostics: analysis.diagnostics },
    "unsure",
    "No findings. 1 chain judged safe. 2 errors left input unread: see Diagnostics.",
  ],
])("the verdict of no findings with %j", (rest, tone, text) => {
  expect(unwrap(findingsReport({ findings: [], ...rest })).verdict).toEqual({ tone, text });
});

test("a report read back from its JSON gives the same bytes in every format", () => {
  const report = everySection(String);
  const again = unwrap(parseReport(`\ufeff${renderReport(report, "json")}`));
  for (const format of FORMATS) expect(renderReport(again, format)).toBe(renderReport(report, format));
});

test.each([
  ["{", "not-json", undefined],
  [[], "invalid-input", []],
  [{ name: "x" }, "invalid-input", ["findings"]],
  [{ findings: [sampleFinding(0), { ...sampleFinding(1), line: "7" }] }, "invalid-input", ["findings", 1, "line"]],
  [{ title: "", sections: [{ kind: "pie" }] }, "invalid-input", ["sections", 0, "kind"]],
  [
    { title: "", sections: [{ kind: "table", columns: ["a"], rows: [[1], [1, 2]] }] },
    "invalid-input",
    ["sections", 0, "rows", 1],
  ],
  [{ format: "kit-analysis", version: 2 }, "newer-version", ["version"]],
  [{ format: "kit-report", version: 3 }, "newer-version", ["version"]],
  ["[".repeat(2000) + "]".repeat(2000), "too-deep", undefined],
])("refuses input %# with the path of its first fault", (input, code, path) => {
  const { ok, diagnostics } = parseReport(input);
  expect([ok, diagnostics[0].code, diagnostics[0].path]).toEqual([false, code, path]);
});

test("with any value anywhere, input is refused or renders", () => {
  const pathsOf = (value) =>
    typeof value === "object" && value
      ? Object.keys(value).flatMap((key) => [[key], ...pathsOf(value[key]).map((rest) => [key, ...rest])])
      : [];
  const places = [analysis, everySection(String)].flatMap((whole) => pathsOf(whole).map((path) => ({ whole, path })));
  fc.assert(
    fc.property(fc.constantFrom(...places), fc.jsonValue({ maxDepth: 1 }), ({ whole, path }, value) => {
      const input = structuredClone(whole);
      path.slice(0, -1).reduce((parent, key) => parent[key], input)[path.at(-1)] = value;
      const result = parseReport(input);
      if (result.ok)
        for (const format of FORMATS) expect(renderReport(result.value, format)).not.toContain("[object Object]");
      else
        expect(result.diagnostics).toMatchObject([
          { code: expect.stringMatching(/^(?:invalid-input|newer-version)$/), severity: "error" },
        ]);
    }),
  );
});

test("chains of the same names are told apart by their places", () => {
  const chain = (file, sink) => ({ verdict: "safe", chain: ["main", sink], definitions: [{ file, line: 1 }] });
  const { value } = findingsReport({ findings: [], chains: [chain("a.c", "f"), chain("b.c", "f"), chain("a.c", "g")] });
  expect(value.sections.find(({ title }) => title === "Chains").rows.map((row) => row[2])).toEqual([
    "main (a.c:1) → f",
    "main (b.c:1) → f",
    "main → g",
  ]);
});

test("a stored finding whose model used the keys of a trace still opens, and shows them", () => {
  const meta = { data_path: "a > b", review: 3, confidence: 0.9 };
  const markdown = renderReport(findingsReport({ findings: [sampleFinding(0, { meta })] }).value, "md");
  expect(markdown).toMatch(/data\\?_path: a .*b\n- review: 3\n- confidence: 0.9/);
});

test("a traced finding has its path, review and baseline in CSV and SARIF", () => {
  const step = { file: "a.c", line: 3, function: "f", note: "it goes into n", code: "n = size;" };
  const meta = { data_path: [step], confidence: "low", review: { verdict: "doubted", reason: "No." }, baseline: "new" };
  const report = findingsReport({ findings: [sampleFinding(0, { meta })] }).value;
  expect(renderReport(report, "csv")).toMatch(
    /,confidence,path,review,review_reason,baseline\r\n.*,low,a.c:3,doubted,No.,new\r\n/,
  );
  expect(JSON.parse(renderReport(report, "sarif")).runs[0].results).toMatchObject([
    {
      baselineState: "new",
      message: { text: expect.stringContaining("A model doubts this: No.") },
      codeFlows: [{ threadFlows: [{ locations: [{ location: { message: { text: "it goes into n" } } }] }] }],
    },
  ]);
});
