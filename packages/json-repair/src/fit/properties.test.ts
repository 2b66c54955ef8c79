import { runsOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { anyReply } from "../replies.test-data.js";
import { fitJson, fitValue, numberIn } from "./index.js";

const KEYS = ["id", "due_date", "name", "items", "result"];
const oneOf = (...values) => fc.constantFrom(...values);

/** A schema of zod, with the arbitrary of its values. */
const { typed } = fc.letrec((tie) => ({
  typed: fc.oneof(
    { maxDepth: 3 },
    oneOf(
      { schema: z.string(), values: oneOf("a", "", "5", "null", "[1]", "a, b") },
      { schema: z.number(), values: oneOf(0, 1, -2.5, 1200) },
      { schema: z.int(), values: oneOf(0, 1, 7) },
      { schema: z.boolean(), values: fc.boolean() },
      { schema: z.null(), values: fc.constant(null) },
      { schema: z.enum(["paid", "in_progress", "none", "1"]), values: oneOf("paid", "in_progress", "none", "1") },
    ),
    tie("typed").map(({ schema, values }) => ({ schema: z.array(schema), values: fc.array(values, { maxLength: 3 }) })),
    tie("typed").map(({ schema, values }) => ({
      schema: z.record(z.string(), schema),
      values: fc.dictionary(oneOf("Id", "0", "x"), values, { noNullPrototype: true }),
    })),
    fc
      .tuple(tie("typed"), tie("typed"))
      .map(([a, b]) => ({ schema: z.tuple([a.schema, b.schema]), values: fc.tuple(a.values, b.values) })),
    fc
      .tuple(tie("typed"), tie("typed"))
      .map(([a, b]) => ({ schema: z.union([a.schema, b.schema]), values: fc.oneof(a.values, b.values) })),
    fc.dictionary(oneOf(...KEYS), fc.tuple(tie("typed"), fc.boolean()), { minKeys: 1, maxKeys: 3 }).map((parts) => {
      const entries = Object.entries(parts);
      const map = (make) => Object.fromEntries(entries.map(([key, part]) => [key, make(...part)]));
      const requiredKeys = entries.filter(([, [, isOptional]]) => !isOptional).map(([key]) => key);
      return {
        schema: z.looseObject(map(({ schema }, isOptional) => (isOptional ? schema.optional() : schema))),
        values: fc.record(
          map(({ values }) => values),
          { requiredKeys, noNullPrototype: true },
        ),
      };
    }),
  ),
}));

/** The value with some of its parts as a model might bend them, or beyond repair. `dice` decides. */
function bend(value, dice) {
  const roll = () => dice.pop() ?? 99;
  let bent = value;
  if (Array.isArray(value)) bent = value.map((item) => bend(item, dice));
  else if (value && typeof value === "object") {
    const rename = (key) => [key.toUpperCase(), key.replace("_", " "), "other"][roll()] ?? key;
    bent = Object.fromEntries(Object.entries(value).map(([key, item]) => [rename(key), bend(item, dice)]));
  }
  const ways = [
    JSON.stringify(bent),
    [bent],
    { result: bent },
    null,
    "N/A",
    "many",
    { ...[bent].flat() },
    typeof bent === "string" ? bent.toUpperCase() : `${bent}`,
  ];
  const way = roll();
  return way < ways.length ? ways[way] : bent;
}

const dice = fc.array(fc.nat(24), { maxLength: 30, size: "max" });
/** Each schema is tried as zod's own and as plain JSON Schema. */
const cases = typed.chain(({ schema, values }) =>
  fc.record({
    validator: fc.constant(schema),
    schema: oneOf(schema, JSON.parse(JSON.stringify(z.toJSONSchema(schema)))),
    value: values,
  }),
);
const often = { numRuns: runsOf(500) };

test("a value that fits comes back equal, with no diagnostic", () => {
  fc.assert(
    fc.property(cases, ({ schema, value }) => {
      for (const result of [fitValue(value, schema), fitJson(JSON.stringify(value), schema)])
        expect([result.value, result.diagnostics]).toEqual([value, []]);
    }),
    often,
  );
});

test("a success passes the validator and names its changes, and fitting it again changes nothing", () => {
  let changed = 0;
  fc.assert(
    fc.property(cases, dice, ({ validator, schema, value }, rolls) => {
      const bent = bend(value, [...rolls]);
      const result = fitValue(bent, schema);
      expect(result.diagnostics.some(({ severity }) => severity === "error")).toBe(!result.ok);
      if (!result.ok) return;
      expect(validator.safeParse(result.value).success).toBe(true);
      if (result.diagnostics.length === 0) expect(result.value).toEqual(bent);
      else changed++;
      expect(fitValue(result.value, schema)).toEqual({ ok: true, value: result.value, diagnostics: [] });
    }),
    often,
  );
  expect(changed).toBeGreaterThan(often.numRuns / 20);
});

test("no item of a list is lost without a warning, however it is bent, laid out or cut", () => {
  const schema = z.array(z.object({ id: z.int(), name: z.string().optional() }));
  const LAYOUTS = [
    (texts) => `[${texts.join(", ")}]`,
    (texts) => texts.join("\n"),
    (texts) => `Here: ${texts.join(" and ")}`,
    (texts) => `{"items": [${texts}]}`,
    (texts) => `{${texts.map((text, i) => `"${i}": ${text}`)}}`,
    (texts) => JSON.stringify(`[${texts}]`),
  ];
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 4 }),
      dice,
      oneOf(...LAYOUTS),
      fc.option(fc.nat()),
      (count, rolls, layout, cut) => {
        const left = [...rolls];
        const items = Array.from({ length: count }, (_, id) => ({ id: bend(id, left), name: bend("x", left) }));
        const whole = layout(items.map((item) => JSON.stringify(item)));
        const reply = cut === null ? whole : whole.slice(0, cut % whole.length);
        const result = fitJson(reply, schema);
        if (!result.ok || result.diagnostics.some(({ severity }) => severity === "warning")) return;
        expect(result.value).toHaveLength(reply.match(/"id\\?"/g)?.length ?? 0);
      },
    ),
    often,
  );
});

test("no reply makes it throw, for any schema", () => {
  fc.assert(
    fc.property(cases, anyReply, ({ validator, schema }, reply) => {
      const result = fitJson(reply, schema);
      expect(
        result.ok
          ? validator.safeParse(result.value).success
          : result.diagnostics.some(({ severity }) => severity === "error"),
      ).toBe(true);
    }),
    often,
  );
});

test("numberIn reads a text as a number field does", () => {
  const schema = z.object({ field: z.number() });
  const piece = oneOf(
    "1",
    "20",
    "000",
    "５",
    ",",
    ".",
    " ",
    "-",
    "$",
    "€",
    "USD",
    "mg",
    "%",
    "e3",
    "[",
    "]",
    "**",
    "null",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 5 }), (pieces) => {
      const field = pieces.join("");
      expect(numberIn(field)).toBe(fitValue({ field }, schema).value?.field);
    }),
    often,
  );
  expect(["1.234,50 €", "5 mg"].map(numberIn)).toEqual([1234.5, undefined]);
});
