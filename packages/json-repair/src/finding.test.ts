import { codesOf } from "@tooling/testing";
import * as v from "valibot";
import { expect, test } from "vitest";
import * as z from "zod";
import { REASONING_DELIMITERS } from "./find/reasoning.js";
import { extractAllJson, extractJson, mergeTallies, repairJson, tallyResults } from "./index.js";

const fence = (language, body) => `\`\`\`${language}\n${body}\n\`\`\``;

test.each([
  ['"FINDINGS={} ```json"', "FINDINGS={} ```json", "whole"],
  ["[1]", [1], "whole"],
  ["42", 42, "whole"],
  ["True", true, "whole"],
  ['\ufeff{"a":1}\r\n', { a: 1 }, "whole"],
  [`{"a":1}\nor\n${fence("json", '{"a":2}')}`, { a: 1 }, "first-line"],
  [`{"a":1} is what you sent.\n${fence("json", '{"a":2}')}`, { a: 2 }, "fence"],
  [`${fence("python", '{"a":1}')}\n${fence("JSON", "{a:2,}")}`, { a: 2 }, "fence"],
  [`Not {"a":1} but\r\n~~~\r\n{"a":2}\r\n~~~`, { a: 2 }, "fence"],
  ['```json{"a":1}```', { a: 1 }, "fence"],
  ["```json [1] ```", [1], "fence"],
  [fence("json", "[7]"), [7], "fence"],
  [fence("", "[7]"), [7], "fence"],
  [fence("json", "[]"), [], "fence"],
  [fence("json", '"yes"'), "yes", "fence"],
  [fence("json", '// note\n{"a":1}'), { a: 1 }, "fence"],
  [fence("js", "const a = {b: 1};"), { b: 1 }, "fence"],
  [fence("json", `{"md": "Run\n${fence("sh", "ls")}\nnow"}`), { md: `Run\n${fence("sh", "ls")}\nnow` }, "fence"],
  [`${fence("sh", `curl -d '{"q":1}'`)}\nIt gives {"a":2}.`, { a: 2 }, "prose"],
  ['See [the docs](http://x.test) and [1, 2]: {"a":1}', { a: 1 }, "prose"],
  ['[INFO] [2026-01-02 10:00] {"a":1}', { a: 1 }, "prose"],
  ['[see {"a":1} here]', { a: 1 }, "prose"],
  ['[Answer: {"a":1}]', { a: 1 }, "prose"],
  ['An open { brace, then {"a":1}', { a: 1 }, "prose"],
  ['An open [ bracket, it\'s "odd", then {"a":1}', { a: 1 }, "prose"],
  ['The shape is {name: string}. So: {"name":"A"}', { name: "A" }, "prose"],
  ['row["a"] and {{x}} give {"sep": ", "} here', { sep: ", " }, "prose"],
  ['First {"a":1,} then, corrected, {"a":2}', { a: 2 }, "prose"],
  ['Use `{"a":1}` in the `<think>` tag', { a: 1 }, "prose"],
  ['<answer>{"a":"<think>"}</answer>', { a: "<think>" }, "prose"],
  ["<answer>[3]</answer>", [3], "prose"],
  ["The primes are [2, 3].", [2, 3], "prose"],
  ["The ids:\n[7]\nThat is all.", [7], "prose"],
  ["No match, so the result is [].", [], "prose"],
  ['結果は["a","b"]です。', ["a", "b"], "prose"],
  ['Here: [1, "a", {"b": 2}]', [1, "a", { b: 2 }], "prose"],
  [
    "Here: [[1, 2], [3, 4]] done",
    [
      [1, 2],
      [3, 4],
    ],
    "prose",
  ],
  ["Here: [1, 2, 3", [1, 2, 3], "prose"],
  ['Here: [{"a":1}, {"a":2}, {"a', [{ a: 1 }, { a: 2 }, {}], "prose"],
  ['Sure: {"a":"x"}.', { a: "x" }, "prose"],
  ['<thinking>{"a":1}</thinking><reasoning>[2, 3]</reasoning> {"a":3}', { a: 3 }, "whole"],
  ['Try {"a": [1, no.\n</think>\n{"a":2}', { a: 2 }, "whole"],
  ['Try {"a": "1... no.\n</think>\n{"a":2}', { a: 2 }, "whole"],
  ["<think>hm</think>\n42", 42, "whole"],
])("finds the value in %j", (reply, value, place) => {
  const result = extractJson(reply);
  expect([result.value, result.found?.place]).toEqual([value, place]);
});

test.each([
  ["[NO RESPONSE]", "no-json"],
  ["[Error: timed out]", "no-json"],
  ["[Sorry, I cannot help with that]", "no-json"],
  ["[text](http://x.test)", "no-json"],
  ["[1] Smith, 2020.\n[2] Lee, 2021.", "no-json"],
  ["As shown in [1, 2], or in the range [0, 1].", "no-json"],
  ["See [[Main Page]] and {a, b} and {...} and {x}.", "no-json"],
  ["if (a) { x = 1; }", "no-json"],
  ["{ x = 1; }", "no-json"],
  ["void f() {}", "no-json"],
  ['puts(argv[1]); { printf("a: %d", b); }', "no-json"],
  ['char *a[] = {"x", "y"};', "no-json"],
  [fence("c", "switch (a) { default: break; }"), "no-json"],
  ["<html><style>body{margin:0}h1 { color: red; }</style><h1>502 Bad Gateway</h1></html>", "no-json"],
  ["“I cannot help.”", "no-json"],
  ['"I cannot help', "no-json"],
  ["404 Not Found", "no-json"],
  ["None of these apply.", "no-json"],
  ["- [ ] open\n- [x] done", "no-json"],
  ['{"a":1}\n<think>or', "unfinished-reasoning"],
  ['<think>{"a":1}</think>', "no-json"],
  ['So: {"a": {"b": 1}, "c": }', "missing-value"],
  [42, "not-text"],
  [null, "not-text"],
  [undefined, "not-text"],
  [new Uint8Array(2), "not-text"],
])("refuses %j", (reply, code) => {
  expect(extractJson(reply)).toEqual({ ok: false, diagnostics: [expect.objectContaining({ code })] });
});

test.each([
  ["**FINDINGS**=[1]", [1]],
  ["**FINDINGS:** [1]", [1]],
  ["`FINDINGS=[1]`", [1]],
  [`FINDINGS:\r\n${fence("json", "{\n a: 1\n}")}`, { a: 1 }],
  ["FINDINGS=[1]\nFINDINGS=[2]", [2]],
  ["FINDINGS=[1] END_FINDINGS=[2] FINDINGS_2=[3]", [1]],
  ["FINDINGS=[1]\nA word on the FINDINGS: all are mild.", [1]],
  ['FINDINGS={"why":"FINDINGS=[2]"}', { why: "FINDINGS=[2]" }],
  ["FINDINGS=[1]\n{'why':'FINDINGS=[2]'}", [1]],
  ["FINDINGS=[1]<think>FINDINGS=[2]</think>", [1]],
  ['{"a":[1]\nFINDINGS=[2]', [2]],
  ['{"a":"open\nFINDINGS={"b":"x"}', { b: "x" }],
  ['FINDINGS={"a":[1]\nEND_FINDINGS={"a":[2]}', { a: [1] }],
  ["FINDINGS: 3", 3],
  ["FINDINGS=see above", undefined],
  ["FINDINGS=[see above]", undefined],
  ["FINDINGS: 3 were made", undefined],
  ["FINDINGS=[1]\nFINDINGS=", undefined],
  ['{"why":"FINDINGS=[2]"}', undefined],
])("takes the marked value of %j", (reply, value) => {
  const result = extractJson(reply, { marker: "FINDINGS" });
  expect([result.ok, result.value]).toEqual([value !== undefined, value]);
});

test("an object is taken as it is", () => {
  const reply = { a: 1 };
  expect(extractJson(reply).value).toBe(reply);
});

test("the first of equals wins with a warning, unless prefer or the schema chooses", () => {
  const reply = 'Either {"a":1} or {"items":[]}';
  expect(extractJson(reply)).toMatchObject({ value: { a: 1 }, diagnostics: [{ code: "several-values", column: 19 }] });
  expect(extractJson(reply, { prefer: (value) => "items" in value }).value).toEqual({ items: [] });
  expect(extractJson(reply, { schema: z.object({ items: z.array(z.string()) }) }).value).toEqual({ items: [] });
});

test.each([
  ["zod", z.object({ items: z.array(z.object({ line: z.number() })) })],
  ["valibot", v.object({ items: v.array(v.object({ line: v.number() })) })],
])("the issues of a %s schema have paths", (_name, schema) => {
  expect(extractJson('{"items":[{"line":"7"}]}', { schema }).diagnostics).toMatchObject([
    { code: "schema", path: ["items", 0, "line"], message: expect.stringMatching(/items\.0\.line.*number/) },
  ]);
});

test("the value is the schema's output, and an async schema is the caller's mistake", () => {
  expect(extractJson('["7"]', { schema: z.array(z.coerce.number()) }).value).toEqual([7]);
  expect(() => extractJson("1", { schema: z.number().refine(async () => true) })).toThrow(TypeError);
});

test("extractAllJson gives each value with its span, and names the one it cannot read", () => {
  const reply = '{"a":1}\n{"b":}\nsee [1], {c:2} and {"d":[';
  const result = extractAllJson(reply);
  expect(result.value.map((span) => [reply.slice(span.start, span.end), span.value, span.truncated])).toEqual([
    ['{"a":1}', { a: 1 }, false],
    ["{c:2}", { c: 2 }, false],
    ['{"d":[', { d: [] }, true],
  ]);
  expect(result.diagnostics[0]).toMatchObject({ code: "missing-value", severity: "warning", line: 2 });
});

test("limits are refused by name, for valid and broken text alike", () => {
  const nested = (depth) => `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;
  expect(repairJson(nested(1000)).ok).toBe(true);
  for (const text of [nested(1001), `So: ${nested(1001)}`, "[".repeat(1e6)]) {
    expect(extractJson(text).diagnostics).toMatchObject([
      { code: "too-deep", message: expect.stringMatching(/1000.*maxDepth/) },
    ]);
  }
  expect(repairJson(`${nested(20_000)},`, { maxDepth: 20_000 }).ok).toBe(true);
  expect(extractJson(" ".repeat(64 * 2 ** 20 + 1)).diagnostics[0].message).toMatch(/67108864.*maxLength/);
  expect(codesOf(repairJson("[1]", { maxLength: 2 }))).toEqual(["too-large"]);
});

test("tallies count, and merge into the tally of the whole", () => {
  const results = ["{}", "So: {a:1,b:2}", "no", fence("json", "[1,]")].map((reply) => extractJson(reply));
  expect(tallyResults(results)).toEqual({
    calls: 4,
    clean: 1,
    repaired: 2,
    refused: 1,
    repairs: { "unquoted-key": 2, "trailing-comma": 1 },
    places: { whole: 1, prose: 1, fence: 1 },
  });
  expect(mergeTallies(tallyResults(results.slice(0, 2)), tallyResults(results.slice(2)))).toEqual(
    tallyResults(results),
  );
});

test.each(REASONING_DELIMITERS.filter(({ opens }) => opens))(
  "$opens starts reasoning",
  ({ opens, closes: [closes] }) => {
    const draft = 'Try {"a": "1';
    const replies = [`${opens}{"a":1}${closes}{"a":2}`, `${draft}\n${closes}\n{"a":2}`];
    expect(replies.map((reply) => extractJson(reply))).toMatchObject(
      Array(2).fill({ value: { a: 2 }, diagnostics: [] }),
    );
    expect(codesOf(extractJson(`${opens}{"a":1}`))).toEqual(["unfinished-reasoning"]);
  },
);

test.each([
  ['{"a":1}\nI left out the <think> part.', { a: 1 }, []],
  ['{"a":1}\nEnd your notes with </think>.', { a: 1 }, []],
  ['I use no <think> tags.\n{"a":1}', { a: 1 }, []],
  ['analysisMaybe {"a":1}.assistantfinal{"a":2}', { a: 2 }, []],
  ['analysisWe need {"a":1} but wait', undefined, ["unfinished-reasoning"]],
  ['<think>x</think>\n{"a":1}\n</think>', { a: 1 }, []],
  ["They were [1, 2, 3]. The answer is [2].", [1, 2, 3], ["several-values"]],
  ['I found none. Give data, e.g. {"a":1}.', { a: 1 }, ["only-example"]],
  ['In a format like {"a":0}, the answer is {"a":1}.', { a: 1 }, ["several-values"]],
  ['Here it is in JSON format: {"a":1}. Not {"a":0}.', { a: 1 }, ["several-values"]],
  ['{"a":1}\n{', { a: 1 }, ["surrounding-text"]],
  ['```json\n{"a": "hello```', { a: "hello" }, ["truncated"]],
  ['Here: `{"a":"x"}` as asked.', { a: "x" }, []],
  ['{"a":1}<|end|>', { a: 1 }, []],
  ['{"a": [1, 2\nOops, once more:\n{"a": [1, 2, 3]}\nDone.', { a: [1, 2, 3] }, ["several-values"]],
  ['[{"a": "x"}, {"a": "y\n\nLet me redo it: [{"a": "x"}, {"a": "yz"}]', [{ a: "x" }, { a: "yz" }], ["several-values"]],
  ['{"a": 1,\n{"a": 1, "b": 2}', { a: 1, b: 2 }, ["several-values"]],
  [`${fence("json", '{"b": 1, "a')}\n${fence("", '{"a": 2, "b": 1}')}`, { a: 2, b: 1 }, ["several-values"]],
  ["{'a': 1, 'kids': [\n{'a': 2}", { a: 1, kids: [{ a: 2 }] }, ["wrong-quotes", "truncated"]],
  [`${fence("json", '{"a": ["x]}')}\nThe "a" is a list.`, { a: ["x"] }, ["missing-quote"]],
  ['```json {"a": "x}```', { a: "x" }, ["missing-quote"]],
  ['{"a":1}: 2', { a: 1 }, ["surrounding-text"]],
  ['1, 2, {"a":1}]', { a: 1 }, ["extra-bracket", "surrounding-text"]],
  ['[true[{"a":1}]', [{ a: 1 }], ["surrounding-text"]],
  ['Sure, {"a":1}, as in [1]. "Done" :)', { a: 1 }, []],
  ["So [[1, 2], 3, 4] it is :)", [[1, 2], 3, 4], []],
])("reads %j", (reply, value, codes) => {
  const result = extractJson(reply);
  expect([result.value, [...new Set(codesOf(result))]]).toEqual([value, codes]);
});

test("thousands of values with commas between them are each found", () => {
  for (const item of ['{"a":1}', '["a"]'])
    expect(extractAllJson(Array(5000).fill(item).join(",\n")).value).toHaveLength(5000);
});

test.each([
  [`Like {"n":0}:\n${fence("json", '{"n":"36"}')}`, undefined],
  [`You gave {"n":0}.\n${fence("json", '{"error":"no data"}')}`, undefined],
  ['Like {"n":0}: it is {"n":"36"}', undefined],
  ['{"n":"36"}\nIn all, {"n":0} was wrong.', undefined],
  [`For example:\n${fence("json", '{"n":0}')}\nYours:\n${fence("json", '{"n":"36"}')}`, undefined],
  [`The format is {"n":0}.\n${fence("json", '{"n": }')}`, undefined],
  ['Like {"n":0}. Answer: {"n', undefined],
  ['Example output:\n{"n":0}\n\nActual output:\n{"n":null}', undefined],
  ['Like {"n":0}: it is {"n":36}', { n: 36 }],
  ['{"plan":"add"}\nSo the answer is {"n":36}.', { n: 36 }],
  ['It looks like this: {"n":36}, of ["a", "b"]', { n: 36 }],
])("with a schema, no example wins in %j", (reply, value) => {
  expect(extractJson(reply, { schema: z.object({ n: z.number() }) }).value).toEqual(value);
});

test("the schema sees each value once", () => {
  const seen = [];
  extractJson('{"n":1}\n{"n":2}\n{"n":3}', { schema: z.object({ n: z.number().refine((n) => seen.push(n) > 1) }) });
  expect(seen).toEqual([1, 2, 3]);
});

test.each([
  ["zod", z.string().transform((text) => new URL(text))],
  [
    "valibot",
    v.pipe(
      v.string(),
      v.transform((text) => new URL(text)),
    ),
  ],
])("a %s transform that throws is a schema error", async (_name, schema) => {
  expect(extractJson('"x"', { schema }).diagnostics).toMatchObject([
    { code: "schema", message: expect.stringContaining("Invalid URL") },
  ]);
  // An unhandled rejection would fail the run by now.
  await new Promise(setImmediate);
});

test.each([{ type: "object" }, null, "object"])(
  "the schema %j is the caller's mistake, whatever the reply",
  (schema) => {
    expect(() => extractJson("", { schema })).toThrow(/must be a Standard Schema/);
  },
);
