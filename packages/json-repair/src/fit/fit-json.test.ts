import { codesOf, readJsonLines, runBuilt, scratch } from "@tooling/testing";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { jsonSchema } from "ai";
import { type } from "arktype";
import * as v from "valibot";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { fitJson, fitValue } from "./index.js";

const WARNINGS = {
  f5: ["guessed-separator"],
  f6: ["dropped-currency"],
  f9: ["guessed-separator"],
  f10: ["dropped-currency", "guessed-separator"],
  f62: ["answer-in-prose"],
  f64: ["answer-in-prose"],
  f96: ["keys-left-behind"],
  f112: ["truncated", "moved-key"],
  f113: ["unquoted-string", "dropped-currency"],
  f121: ["truncated", "unfinished-item"],
};

test.each(readJsonLines(new URL("../fixtures/fit.jsonl", import.meta.url)))("$id ($kind)", (row) => {
  const result = fitJson(row.input, row.schema);
  expect([result.ok, result.value]).toEqual([!row.refuse, row.expected]);
  const warnings = result.diagnostics.filter(({ severity }) => severity === "warning").map(({ code }) => code);
  if (row.warn) expect(warnings).toEqual(WARNINGS[row.id]);
});

const REFUSED = undefined;
const item = z.object({ sku: z.string(), qty: z.int() });
const A = '{"sku": "A", "qty": 1}';
const a = { sku: "A", qty: 1 };

/** Rows of a reply, its value, and the codes that it comes with. */
function fits(name, schema, rows) {
  describe(name, () => {
    test.each(rows)("%s", (reply, value, codes) => {
      const result = fitJson(reply, schema);
      expect([result.value, [...new Set(codesOf(result))].join(" ")]).toEqual([value, codes ?? expect.any(String)]);
    });
  });
}
const inKey = (rows) =>
  rows.map(([given, value, codes]) => [`{"v": ${given}}`, value === REFUSED ? value : { v: value }, codes]);

fits(
  "a number",
  z.object({ v: z.number() }),
  inKey([
    ['"1.234,50"', 1234.5, "to-number"],
    ['"1,23,456"', 123456, "to-number"],
    ['"−5"', -5, "to-number"],
    ['"1e3"', 1000, "to-number"],
    ['".5"', 0.5, "to-number"],
    ['"0,125"', 0.125, "guessed-separator"],
    ['"-$1,200.50"', -1200.5, "dropped-currency to-number"],
    ['"€1.200"', 1200, "dropped-currency guessed-separator"],
    ...["10-20", "3k", "5 KGS", "50¢", "(5)", "1 2", "1,2,3", "½", "0x10", "12345678901234567890", "N/A"].map(
      (text) => [`"${text}"`, REFUSED, "schema"],
    ),
  ]),
);
fits(
  "an integer",
  z.object({ v: z.int() }),
  inKey([
    ['"1.000"', REFUSED],
    ["[3]", 3, "unwrapped"],
  ]),
);
fits(
  "a string",
  z.object({ v: z.string() }),
  inKey([
    ["1.10", "1.10", "to-string"],
    ["1e3", "1e3", "to-string"],
    ["[1.50]", "1.50", "unwrapped to-string"],
    ["12 Main St, Oslo", "12 Main St, Oslo", "unquoted-string"],
    ["null", REFUSED],
    ["true", REFUSED],
  ]),
);
fits(
  "an enum",
  z.object({ v: z.enum(["A", "A-", "in_progress", "1-2", "none"]).nullable() }),
  inKey([
    ['"a-"', "A-", "to-member"],
    ['"InProgress"', "in_progress", "to-member"],
    ['"None"', "none", "to-member"],
    ['"N/A"', null, "not-applicable"],
    ...["12", "progress", "not in progress", "A+", "A*"].map((text) => [`"${text}"`, REFUSED]),
  ]),
);
fits(
  "a list of numbers",
  z.object({ v: z.array(z.number()) }),
  inKey([
    ['"1,2,3"', [1, 2, 3], "to-list to-number"],
    ['"1,200"', REFUSED, "ambiguous"],
    ['"100 200"', REFUSED, "ambiguous"],
    ['"1 2 3"', [1, 2, 3]],
    ['"1,200, 3,400"', [1200, 3400], "to-list guessed-separator"],
    ['"1,5; 2,5"', [1.5, 2.5]],
    ['"(1, 2)"', [1, 2]],
    ['{"example": [1]}', REFUSED],
    ['"[1, 2"', REFUSED, "unreadable"],
    ['"none"', REFUSED],
    ['{"items": [1, "two"], "errors": []}', REFUSED],
    ['{"error": "none found", "data": []}', REFUSED, "not-an-answer"],
  ]),
);
fits(
  "a list of strings",
  z.object({ v: z.array(z.string()) }),
  inKey([
    ['"a, b"', ["a, b"], "one-item"],
    ['"[urgent] fix"', ["[urgent] fix"], "to-list"],
    ['{"type": "array", "items": {"type": "string"}}', REFUSED],
  ]),
);
fits("a tuple and a record", z.object({ t: z.tuple([z.string(), z.number()]), r: z.record(z.string(), z.boolean()) }), [
  ['{"t": [1, "2"], "r": {"Dark Mode": "yes"}}', { t: ["1", 2], r: { "Dark Mode": true } }],
  ['{"t": ["a", 2, 3], "r": {}}', REFUSED],
]);
fits(
  "keys",
  z.object({ due_date: z.string().optional(), name: z.string().optional(), age: z.int().nullable().optional() }),
  [
    ['{"name": "A", "Due Date": "x"}', { name: "A", due_date: "x" }, "renamed-key"],
    ['{"due_date": null, "dueDate": "x"}', REFUSED, "ambiguous"],
    ['{"DueDate": "x", "dueDate": "y"}', REFUSED, "ambiguous"],
    ['{"DueDate": "x", "dueDate": "x"}', { due_date: "x" }, "renamed-key"],
    ['{"age": "old"}', REFUSED],
    ['{"other": 1}', REFUSED, "not-an-answer"],
    ["{}", {}, ""],
    ["Name: Ana Lind\nAge: 36", { name: "Ana Lind", age: 36 }],
  ],
);
fits("a wrapper", z.object({ name: z.string(), age: z.int().nullable() }), [
  ['{"name": "add", "arguments": {"name": "Ana", "age": 3}}', { name: "Ana", age: 3 }, "keys-left-behind"],
  ['{"name": "Ana"}', { name: "Ana", age: null }, "absent-key"],
  ['{"name": "Ana", "age": "old", "mother": {"name": "Eva", "age": 60}}', REFUSED],
  ['{"before": {"name": 1, "age": "x"}, "after": {"name": "Eva", "age": 60}}', REFUSED, "ambiguous"],
  ['{"name": "Timeout", "error": "too slow"}', REFUSED],
]);
fits("values in a row", z.array(item), [
  [`${A}\n${A}\n{"sku": "B", "qty": 2`, [a, a], "truncated unfinished-item to-list"],
  [`First ${A}, and then ${A}.`, [a, a], "joined-values"],
  [`${A}\n{"sku": }\n${A}`, REFUSED, "missing-value"],
  [`${A}\n{"sku": "B", "qty": "many"}`, REFUSED],
  [`Each is like ${A}:\n[${A}, ${A}]`, [a, a], "several-values"],
  [
    '{"sku": 1.50, "qty": 1}\n{"sku": 2, "qty": 1}',
    [
      { sku: "1.50", qty: 1 },
      { sku: "2", qty: 1 },
    ],
  ],
  ['[{"sku": "A', REFUSED],
]);
fits("lists in a row", z.array(item), [
  [`[${A}]\n[{"sku": "B", "qty": 2}]`, [a, { sku: "B", qty: 2 }], "joined-values"],
  [`[${A}]\n[${A}, ${A}]`, [a], "several-values"],
  [`Use this:\n\`\`\`python\nsample = [${A}]\n\`\`\``, [a], "only-example"],
]);
fits("a value that may not be the answer", z.array(item), [
  ["I cannot see it, so I cannot return [] or any items.", [], "only-example"],
  [`Before: [${A}]\nAfter: {"sk`, [a], "several-values truncated"],
]);
fits("a unit", z.object({ width_cm: z.number() }), [
  ['{"width_cm": "45.5 cm"}', { width_cm: 45.5 }, "dropped-unit to-number"],
  ['{"width_cm": "45 m"}', REFUSED],
]);
fits("half of a unit", z.object({ speed_km_h: z.number() }), [['{"speed_km_h": "5 h"}', REFUSED]]);
fits("cut-off text", z.object({ ids: z.array(z.int()), note: z.string().optional() }), [
  ['{"ids": [1, 22', { ids: [1] }, "truncated unfinished-item"],
  ['{"ids": [1], "note": "do no', { ids: [1] }, "truncated unfinished-item"],
]);
fits("a lone boolean", z.boolean(), [
  ["No, it is not spam.", false, "answer-in-prose to-boolean"],
  ['{"answer": "yes"}', true],
  ...[
    "There is no way to tell.",
    "Yes and no.",
    "That is not true.",
    '{"is_ham": true}',
    "Yes, but only at times.",
  ].map((reply) => [reply, REFUSED]),
]);
fits("a lone number", z.number(), [
  ["The total is $1,200.50.", 1200.5],
  ...["It is less than 5.", "It is 3k.", "It is 5 million.", "Error 429", "It is 45%."].map((reply) => [
    reply,
    REFUSED,
  ]),
]);
fits("a lone grade", z.enum(["A", "B", "not_graded"]), [
  ["A good essay. Grade: B", "B"],
  ["It is not graded.", "not_graded"],
  ["I give it a B+.", REFUSED],
  ['{"A": false, "B": true}', "B"],
  ['{"A": true, "B": true}', REFUSED],
]);
fits(
  "a union",
  z.object({ v: z.union([z.string(), z.boolean()]) }),
  inKey([
    ["1", REFUSED, "ambiguous"],
    ["7", "7"],
  ]),
);

const shapeOf = { total: "1,200.50", Status: "PAID", tags: "[1]" };
test.each([
  ["zod", z.object({ total: z.number(), status: z.enum(["paid"]), tags: z.array(z.string()) })],
  ["arktype", type({ total: "number", status: "'paid'", tags: "string[]" })],
  [
    "valibot",
    toStandardJsonSchema(v.object({ total: v.number(), status: v.literal("paid"), tags: v.array(v.string()) })),
  ],
  ...[
    ["JSON Schema", Object.freeze],
    ["the AI SDK", jsonSchema],
  ].map(([name, wrap]) => [
    name,
    wrap({
      allOf: [
        { $ref: "#/$defs/bill" },
        { properties: { status: { const: "paid" }, tags: { items: { type: "string" } } } },
      ],
      $defs: { bill: { type: "object", properties: { total: { type: "number" } }, required: ["total"] } },
    }),
  ]),
])("fits to a schema of %s, and leaves the given value alone", (_name, schema) => {
  const given = structuredClone(shapeOf);
  expect([fitValue(given, schema).value, given]).toEqual([{ total: 1200.5, status: "paid", tags: ["1"] }, shapeOf]);
});

test.each([
  v.string(),
  { name: "string" },
  { name: z.string() },
  "string",
  null,
  { type: "OBJECT" },
  { $ref: "other.json" },
  jsonSchema(Promise.resolve({})),
])("schema %# is the caller's mistake", (schema) => {
  expect(() => fitJson("", schema)).toThrow(/Give a schema|JSON Schema has|\$defs/);
});

test("the validator has the last word", () => {
  const schema = z.object({ n: z.number().min(5).transform(String), when: z.coerce.date(), on: z.coerce.string() });
  expect(fitJson('{"n": "7", "when": "2026-01-02", "on": true}', schema).value).toEqual({
    n: "7",
    when: new Date("2026-01-02"),
    on: "true",
  });
  expect(fitJson('{"n": "3", "when": 0, "on": ""}', schema).ok).toBe(false);
});

const order = z.strictObject({ id: z.int().min(1), items: z.array(item) });
test.each([order, JSON.parse(JSON.stringify(z.toJSONSchema(order)))])(
  "a refusal lists every path that is wrong (%#)",
  (schema) => {
    const { diagnostics } = fitJson('{"id": "0", "items": [{"sku": "A", "qty": "two"}, {"qty": 1}], "x": 1}', schema);
    expect(diagnostics.map(({ path }) => path.join(".")).sort()).toEqual(["id", "items.0.qty", "items.1.sku", "x"]);
    expect(diagnostics[0].message).toBe('"items.0.qty": Expected an integer, got "two".');
  },
);

test("a change has its path, and strict can refuse it", () => {
  expect(fitJson('[{"SKU": "A", "qty": 1}]', z.array(item)).diagnostics).toMatchObject([
    { code: "renamed-key", severity: "info", path: [0, "sku"] },
  ]);
  expect([
    fitJson('"$5"', z.number(), { strict: true }).ok,
    fitValue("5", z.number(), { strict: ["to-number"] }).ok,
  ]).toEqual([false, false]);
});

test("a __proto__ key stays data", () => {
  const { value } = fitJson('{"__proto__": {"admin": "1"}, "constructor": {}}', {
    additionalProperties: { additionalProperties: { type: "number" } },
  });
  expect([JSON.stringify(value), value.admin, {}.admin]).toEqual([
    '{"__proto__":{"admin":1},"constructor":{}}',
    undefined,
    undefined,
  ]);
});

test("a schema is prepared once", () => {
  const input = vi.fn(() => ({ type: "number" }));
  const schema = { "~standard": { ...z.number()["~standard"], jsonSchema: { input } } };
  expect([fitJson('"1"', schema).value, fitValue("2", schema).value, input.mock.calls.length]).toEqual([1, 2, 1]);
});

describe.each(["anyOf", "oneOf"])("a recursive %s, 50 levels deep", (keyword) => {
  const nested = (leaf, more) => Array.from({ length: 50 }).reduce((next) => ({ next, ...more }), leaf);
  const branch = (properties) => ({
    type: "object",
    properties: { next: { $ref: "#" }, ...properties },
    required: ["next", ...Object.keys(properties)],
  });
  const union = (...branches) => ({ [keyword]: [...branches, { type: "integer", minimum: 0 }] });

  test.each([
    ["a discriminator", union(branch({ kind: { const: "a" } }), branch({ kind: { const: "b" } })), { kind: "b" }],
    ["other keys", union(branch({ a: { type: "null" } }), branch({ b: { type: "null" } })), { b: null }],
  ])("with %s", (_name, schema, more) => {
    expect(fitValue(nested("7", more), schema).value).toEqual(nested(7, more));
    for (const leaf of ["seven", -1]) expect(fitValue(nested(leaf, more), schema).ok).toBe(false);
  });

  test("with branches that nothing tells apart", () => {
    expect(fitValue(nested(-1), union(branch({}), branch({}))).ok).toBe(false);
  });
});

test("a list of itself ends, and so does a value past maxDepth", () => {
  const lists = { type: "array", items: { $ref: "#" } };
  const deep = (depth) => "[".repeat(depth) + "]".repeat(depth);
  expect([
    fitJson("1", lists).ok,
    fitJson("1", { anyOf: [{ $ref: "#" }, lists] }).ok,
    fitJson(deep(100), lists).ok,
  ]).toEqual([false, false, true]);
  expect(
    [
      fitJson(deep(100_000), lists),
      fitValue(JSON.parse(deep(100_000)), lists),
      fitJson(JSON.parse(deep(1001)), lists),
      fitJson(deep(1000), lists),
    ].map(codesOf),
  ).toEqual(Array(4).fill(["too-deep"]));
});

test("kit-json --schema prints what fits, and refuses a file that is no schema", () => {
  const cwd = scratch({
    "s.json": '\ufeff{"type": "array", "items": {"type": "number"}}\r\n',
    "bad.json": '{"name": "string"}',
  });
  const run = (schema, input) => runBuilt("json-repair", ["--schema", schema], { cwd, input });
  expect([
    run("s.json", 'So: ["1", 2]'),
    run("s.json", '["x"]'),
    run("bad.json", "[]"),
    run("none.json", "[]"),
  ]).toMatchObject([
    { status: 0, stdout: "[1,2]\n", stderr: expect.stringContaining("to-number") },
    { status: 1, stdout: "" },
    { status: 2 },
    { status: 2 },
  ]);
});
