import { codesOf, readJsonLines } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkContract, parseReply, tallyReplies } from "../index.js";

const sink = { file: "keys.c", line: 40, name: "TEE_MemMove" };
const rules = { rule_id: ["weak"], others: [] };
const step = JSON.stringify({
  function: "f",
  propagation: [],
  sanitizers: [],
  sinks: [],
  evidence: [],
  rule_matches: rules,
});
const item = { file: "io.c", line: 65, function: "f", sink_function: "memcpy", rule_matches: rules, why: "unchecked" };
const list = (...items) => JSON.stringify({ items });
const read = (reply, options) => parseReply(reply, { phase: "middle", sink, ...options });
const findingOf = (given, options) => read(`${step}\nFINDINGS=${list(given)}`, options).value.findings[0];

test.each(readJsonLines(new URL("../fixtures/cases.jsonl", import.meta.url)))("$id ($kind)", (row) => {
  const sources = row.fileLines && ((file) => (file in row.fileLines ? "x;\n".repeat(row.fileLines[file]) : undefined));
  const { value } = parseReply(row.reply, { ...row, sources });
  const findings = value?.findings.map((f) => ({
    file: f.file,
    line: f.line,
    rules: f.rule_matches.rule_id,
    lineCoerced: !!f.meta.line_coerced,
  }));
  expect(value && { verdict: value.verdict, findings }).toEqual(row.expected);
});

test("a finding takes the caller's defaults, and keeps unknown keys", () => {
  expect(
    findingOf(
      { line: "line 65", message: "m", rule: "a | b", cwe: 787 },
      { function: "load", chain: ["main", "load"] },
    ),
  ).toEqual({
    id: "keys.c:load:a:32",
    chain: ["main", "load"],
    function: "load",
    sink_function: "TEE_MemMove",
    category: "a",
    file: "keys.c",
    line: 65,
    message: "m",
    phase: "middle",
    rule_matches: { rule_id: ["a", "b"], others: [] },
    meta: { cwe: 787, file_coerced: true },
  });
});

test.each([
  [{ line: "aes256.c:65" }, { line: 65 }],
  [{ line: "６５行目" }, { line: 65 }],
  [{ line: "-5" }, { line: 40, meta: { line_coerced: true, original_line: "-5" } }],
  [{ line: 6.5 }, { line: 40 }],
  [{ file: "<Unknown>" }, { file: "keys.c", meta: { original_file: "<Unknown>" } }],
  [{ file: "<file>" }, { file: "keys.c" }],
  [
    { rule_matches: "a", category: "memory" },
    { category: "memory", rule_matches: { rule_id: ["a"] } },
  ],
  [{ rule_matches: [] }, { category: "other", id: "io.c:f:other:32" }],
  [{ rule: "another" }, { rule_matches: rules, meta: { rule: "another" } }],
  [{ why: { text: "x" } }, { message: "", meta: { why: { text: "x" } } }],
])("reads an item with %j", (change, finding) => {
  expect(findingOf({ ...item, ...change })).toMatchObject(finding);
});

test("a model cannot write Kit's own notes", () => {
  expect(findingOf({ ...item, grounding: "confirmed", code: "x", severity: 3 }).meta).toEqual({
    model_grounding: "confirmed",
    model_code: "x",
    model_severity: 3,
  });
});

test.each([
  ["an object", { function: "f", structural_risks: [item] }, []],
  ["a list with no marker", `${step}\n${list(item)}`, ["marker-missing"]],
  ["a marker in lower case", `${step}\nfindings = ${list(item)}`, ["marker-missing"]],
  ["a marker as a key", `{"function":"f","FINDINGS":${list(item)}}`, ["marker-missing"]],
  ["one item after the marker", `FINDINGS=${JSON.stringify(item)}`, []],
  ["the marker of the other phase", `${step}\nEND_FINDINGS=${list(item)}`, []],
  ["an unclosed first object", `${step.slice(0, -1)}\nFINDINGS=${list(item)}`, ["truncated"]],
  ["one repair", `${step}\nFINDINGS=[${JSON.stringify(item)},]`, ["trailing-comma"]],
])("finds the finding in %s", (_name, reply, codes) => {
  const result = read(reply);
  expect([result.value.findings.map((finding) => finding.line), codesOf(result)]).toEqual([[65], codes]);
});

test.each([
  ['{"error": "rate limit"}', "not-an-analysis"],
  [`${step}\nFINDINGS={"items":[`, "cut-off"],
  [`${step}\nFINDINGS={"items":[{"fi`, "cut-off"],
  [`${step}\nFINDINGS={"items":[...]}`, "findings-unreadable"],
  [`${step}\nFINDINGS={"items":"see above"}`, "findings-unreadable"],
  [`${step}\nFINDINGS=[null]`, "findings-unreadable"],
  [step.slice(0, 30), "cut-off"],
  ['{"vulnerability_found":"no', "cut-off"],
  ['{"vulnerability_decision":{"found":false},"structural_risks":[', "cut-off"],
])("%s is no clean bill of health", (reply, code) => {
  for (const phase of ["middle", "end"])
    expect(read(reply, { phase })).toMatchObject({
      ok: false,
      diagnostics: expect.arrayContaining([expect.objectContaining({ code, severity: "error" })]),
    });
});

test.each([
  ['{"vulnerability_found":true}\nEND_FINDINGS=[]', "yes", []],
  ['{"vulnerability_found":"YES"}\n{"severity":"hi', "yes", ["truncated", "marker-missing"]],
  ['{"vulnerability_found":"maybe"}\nEND_FINDINGS=[]', undefined, ["verdict-missing"]],
  ['{"vulnerability_found":"no"}\n{"vulnerability_found":"yes"}\nEND_FINDINGS=[]', undefined, ["verdict-missing"]],
  [`{"vulnerability_found":"no"}\nFINDINGS=${list(item)}\nEND_FINDINGS={"items":[]}`, "no", ["verdict-conflict"]],
  [`{"vulnerability_found":"no"}\nEND_FINDINGS=${list(item)}`, "no", ["verdict-conflict"]],
])("the verdict of %j", (reply, verdict, codes) => {
  const result = read(reply, { phase: "end" });
  expect([result.value.verdict, codesOf(result)]).toEqual([verdict, codes]);
});

test("a verdict has its details, and lends its severity", () => {
  const { value } = read(`{"vulnerability_found":"yes"}\n{"severity":"high"}\nEND_FINDINGS=${list(item)}`, {
    phase: "end",
  });
  expect([value.details, value.findings[0].meta]).toEqual([{ severity: "high" }, { severity: "high" }]);
});

test("the tally tells how often extraction and repair were needed", () => {
  const results = [`${step}\nFINDINGS=[]`, `So: ${step}\nFINDINGS={items:[]}`, ""].map((reply) => read(reply));
  expect(tallyReplies(results)).toEqual({
    calls: 3,
    clean: 1,
    repaired: 1,
    refused: 1,
    repairs: { "unquoted-key": 1 },
    places: { "first-line": 1, prose: 1 },
  });
});

test.each([
  [`${step}\r\n\r\nFINDINGS=${list(item)}\r\n`, "start", []],
  ['{"vulnerability_found":"no"}\n{}\nEND_FINDINGS={"items":[]}', "end", []],
  [step, "middle", [{ code: "contract-lines" }]],
  [`${step}\nFINDINGS: ${list()}`, "middle", [{ code: "contract-marker", line: 2 }]],
  [`${step}\nFINDINGS={items:[]}`, "middle", [{ code: "contract-json", line: 2 }]],
  [
    `${step}\nFINDINGS=${list({ ...item, line: "65" })}`,
    "middle",
    [{ code: "contract-key", path: ["items", 0, "line"] }],
  ],
])("checkContract of %j", (reply, phase, diagnostics) => {
  expect(checkContract(reply, phase)).toMatchObject(diagnostics);
});

test("any items give findings with a usable place, or a refusal", () => {
  const keys = fc.constantFrom(
    ...Object.keys(item),
    "rule",
    "rule_id",
    "severity",
    "category",
    "code_excerpt",
    "__proto__",
    "toString",
  );
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.dictionary(keys, fc.jsonValue({ maxDepth: 2 })), fc.jsonValue({ maxDepth: 1 }))),
      (items) => {
        const result = read(`${step}\nFINDINGS=${list(...items)}`);
        const dropped = codesOf(result).filter((code) => code === "item-unreadable" || code === "template-item").length;
        expect((result.value?.findings.length ?? 0) + dropped).toBe(items.length);
        for (const { file, line, message } of result.value?.findings ?? [])
          expect([file !== "", line >= 1, typeof message]).toEqual([true, true, "string"]);
      },
    ),
  );
});

test("no cut of a reply with a finding passes for one without, unsaid", () => {
  const reply = `${step}\nFINDINGS=${list(item)}`;
  for (let length = 0; length < reply.length; length++) {
    const result = read(reply.slice(0, length));
    if (result.ok && result.value.findings.length === 0)
      expect([length <= step.length + 9, codesOf(result)]).toEqual([true, ["marker-missing"]]);
  }
});
