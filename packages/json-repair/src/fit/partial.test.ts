import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { chunksOf, sizes } from "../replies.test-data.js";
import { amountIn, createFitStream, fitJson, fitValue } from "./index.js";

const receipt = z.object({
  shop: z.string().min(2),
  total: z.number(),
  paid: z.boolean().optional(),
  place: z.tuple([z.number(), z.number()]).optional(),
  codes: z.array(z.int()).optional(),
  items: z.array(z.object({ name: z.string(), qty: z.int() })).optional(),
});
const leftOutOf = ({ diagnostics }) =>
  diagnostics.filter(({ code }) => code === "does-not-fit").map(({ path }) => path.join("."));

test.each([
  [{ shop: "Ab", Total: "3.90" }, { shop: "Ab", total: 3.9 }, []],
  [{ shop: "Ab", total: "much" }, { shop: "Ab" }, ["total"]],
  [{ shop: "A", total: 1 }, { total: 1 }, ["shop"]],
  [{ total: "1" }, { total: 1 }, ["shop"]],
  [{ shop: "Ab", total: 1, codes: [1, "x", "3"] }, { shop: "Ab", total: 1, codes: [1, 3] }, ["codes.1"]],
  [{ shop: "Ab", total: 1, place: ["x", 2] }, { shop: "Ab", total: 1, place: [undefined, 2] }, ["place.0"]],
  [
    { data: { shop: "Ab", total: 1, items: [{ name: "a", qty: "1 x" }, 7] } },
    { shop: "Ab", total: 1, items: [{ name: "a" }] },
    ["items.0.qty", "items.1"],
  ],
])("of %j, what fits is kept and the rest is named", (given, value, paths) => {
  const copy = structuredClone(given);
  for (const schema of [receipt, z.toJSONSchema(receipt)]) {
    const result = fitValue(given, schema, { partial: true });
    expect([result.value, leftOutOf(result), given]).toEqual([value, paths, copy]);
    expect(result.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  }
});

test.each(['{"total": "x"}', '{"error": "busy"}', "[1, 2, 3]", "Sorry."])("%s has no part that fits", (reply) => {
  expect(fitJson(reply, receipt, { partial: true }).ok).toBe(false);
});

test("a value that fits whole wins over one that fits in part, and strict refuses a part", () => {
  const reply = '{"shop": "Ab"}\n{"shop": "Cd", "total": 1}';
  expect(fitJson(reply, receipt, { partial: true }).value).toEqual({ shop: "Cd", total: 1 });
  expect(fitJson('{"shop": "Ab"}', receipt, { partial: true, strict: true }).ok).toBe(false);
});

const item = fc.constantFrom(1, "2", "x", null, [], { a: 1 }, 2.5, -1);

test("every item of a list is kept or counted, also past maxDiagnostics", () => {
  fc.assert(
    fc.property(fc.array(item, { maxLength: 12 }), (items) => {
      const result = fitValue([1, ...items], z.array(z.int().min(0)), { partial: true, maxDiagnostics: 2 });
      const named = result.diagnostics.filter(({ code }) => code === "does-not-fit");
      const count = named.reduce((sum, { omitted = 1 }) => sum + omitted, 0);
      expect(result.value.length + count).toBe(items.length + 1);
      expect(z.array(z.int().min(0)).safeParse(result.value).success).toBe(true);
    }),
  );
});

test.each([
  '{"Shop": "Ab", "why": {"total": 9}, "total": "1,234.50", "paid": "yes", "codes": ["1", 2], "items": [{"Name": 5, "qty": "2"}]}',
  'Sure:\n```json\n{"result": {"shop": "Ab", "total": 1, "items": {"name": "a", "qty": 1}}}\n```',
])("each value of a stream has the schema's keys and types, and the last is the result: %s", (reply) => {
  const arriving = z.strictObject({
    ...receipt.partial().shape,
    shop: z.string().optional(),
    items: z.array(z.strictObject({ name: z.string(), qty: z.int() }).partial()).optional(),
  });
  fc.assert(
    fc.property(sizes, fc.boolean(), (lengths, snapshots) => {
      const stream = createFitStream(receipt, { snapshots });
      for (const chunk of chunksOf(reply, lengths)) {
        stream.push(chunk);
        arriving.optional().parse(stream.value());
      }
      expect(stream.value()).toEqual(stream.end().value);
    }),
  );
});

test("a stream of 50,000 items fits each once", () => {
  const stream = createFitStream(z.array(z.object({ n: z.number() })));
  stream.push("[");
  for (let n = 0; n < 50_000; n++) {
    stream.push(`{"N": "${n}"}, `);
    stream.value();
  }
  expect(stream.value()[49_998]).toEqual({ n: 49_998 });
});

test.each([
  [
    "a long string for an enum",
    z.object({ mood: z.enum(["a"]), n: z.number() }),
    `{"mood": "${"no ".repeat(100_000)}", `,
  ],
  [
    "a record of many keys",
    z.record(z.string(), z.number()),
    `{${Array.from({ length: 30_000 }, (_, i) => `"k${i}": 1, `).join("")}`,
  ],
])("a stream of %s is not fitted again at each chunk", (_, schema, start) => {
  const stream = createFitStream(schema);
  for (const chunk of chunksOf(`${start}"n": "7"}\nDone.`, [5])) {
    stream.push(chunk);
    stream.value();
  }
  expect(stream.value().n).toBe(7);
});

test.each([
  [z.looseObject({ a: z.string() })],
  [z.union([z.object({ a: z.number() }), z.object({ a: z.string(), b: z.string() })])],
])("a stream shows all that its schema keeps", (schema) => {
  const stream = createFitStream(schema);
  stream.push('{"a": "x", "b": "y"}\nDone.');
  expect(stream.value()).toEqual({ a: "x", b: "y" });
});

test("keep leaves the parts that do not fit in their places, and gives what the reply had", () => {
  const reply = { shop: "A", Total: "60.000", codes: ["x", 2] };
  const { value, diagnostics } = fitJson(JSON.stringify(reply), receipt, { partial: "keep" });
  expect(value).toEqual({ shop: "A", total: 60, codes: ["x", 2] });
  expect(diagnostics.flatMap(({ code, path, got }) => (got ? `${code} ${path} ${got}` : [])).sort()).toEqual([
    "does-not-fit codes,0 x",
    "does-not-fit shop A",
    "guessed-separator total 60.000",
  ]);
  expect(
    ['{"total": "x"}', '{"error": "busy"}', "{"].map((text) => fitJson(text, receipt, { partial: "keep" }).ok),
  ).toEqual([true, false, false]);
});

test.each([
  ["3.90", { value: 3.9 }],
  ["RM 3.90", { value: 3.9, currencies: ["MYR"] }],
  ["$5 CAD", { value: 5, currencies: ["CAD"] }],
  ["US$5", { value: 5, currencies: ["USD"] }],
  ["5 euros", { value: 5, currencies: ["EUR"] }],
  ["-1,200", { value: -1200, byDecimalMark: { ".": -1200, ",": -1.2 } }],
  ["60.000", { value: 60, byDecimalMark: { ".": 60, ",": 60_000 } }],
  ["5 kg", undefined],
])("the amount in %s", (text, amount) => expect(amountIn(text)).toEqual(amount));
