import { scratch } from "@tooling/testing";
import { expect, test } from "vitest";
import { call, casesOf, logsIn, serveAnswers } from "./run.test-helpers.js";

const yaml = (rules) => `cases: c.jsonl
model: m
rules: ${rules}
schema:
  type: object
  required: [total]
  properties:
    total: { type: number }
    items: { type: array, items: { type: object, properties: { name: { type: string }, qty: { type: integer } } } }
variants: { a: { prompt: "a {{input}}" } }`;
const pen = (qty) => [{ name: "pen", qty }];

test.each([
  [
    "a misfit in an ignored field",
    "{ items: ignore }",
    { total: 5, items: pen("1 x") },
    { total: 5, items: [] },
    "total correct",
    false,
  ],
  [
    "a misfit",
    "{}",
    { total: 5, items: pen("1 x") },
    { total: 5, items: pen(1) },
    "total correct, items[0].name correct, items[0].qty wrong",
    false,
  ],
  ["nothing that fits", "{}", { total: "none" }, { total: 5 }, "total wrong", false],
  ["an object for a number", "{}", { total: { net: 4, tax: 1 } }, { total: 5 }, "total wrong", false],
  [
    "a key that is missing",
    "{}",
    { items: pen(1) },
    { total: 5, items: pen(1) },
    "total missing, items[0].name correct, items[0].qty correct",
    false,
  ],
  ["no JSON", "{}", "Sorry.", { total: 5 }, "total missing", false],
  ["another currency", "{ total: number }", { total: "€5" }, { total: "$5" }, "total wrong", true],
  ["a currency, with no rule", "{}", { total: "€5" }, { total: 5 }, "total correct", true],
  ["a text of two readings", "{ total: number }", { total: "60.000" }, { total: 60_000 }, "total pending", true],
  ["the same, settled", '{ total: { decimal: "," } }', { Total: "60.000" }, { total: "60.000" }, "total correct", true],
])("a reply with %s is graded field by field, also again", async (_, rules, reply, expected, statuses, fits) => {
  const cwd = scratch({ "e.yaml": yaml(rules), "c.jsonl": casesOf(1, () => expected) });
  await call(cwd, "run", "e.yaml", ...(await serveAnswers(() => reply)).flags);
  const [log] = logsIn(cwd);
  const fields = [...log.expected_fields, ...log.unexpected_fields];
  expect([fields.map(({ name, status }) => `${name} ${status}`).join(", "), !log.error && !log.misfits]).toEqual([
    statuses,
    fits,
  ]);
  expect((await call(cwd, "regrade", "e-logs", "--rules", "e.yaml")).stdout).toContain("0 changed");
});
