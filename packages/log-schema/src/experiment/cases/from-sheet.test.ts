import { join } from "node:path";
import { unwrap } from "@kit/core";
import { scratch } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readRules } from "../../fields/field-rules.js";
import { fromSheet } from "./from-sheet.js";

const [string, number] = [{ type: "string" }, { type: "number" }];
const items = { type: "array", items: { type: "object", properties: { name: string, qty: number } } };
const SCHEMA = {
  type: "object",
  properties: { vendor: string, total: number, date: string, paid: { type: "boolean" }, items },
};

async function sheet(text, rules = {}) {
  const file = join(scratch({ "a.csv": text, "docs/b.txt": "Birch" }), "a.csv");
  const { ok, value = [], diagnostics } = await fromSheet(file, SCHEMA, unwrap(readRules(rules)));
  const told = [
    ...diagnostics,
    ...value.flatMap(({ line, read }) => read.diagnostics.map((each) => ({ ...each, line }))),
  ];
  return {
    ok,
    cases: value.flatMap(({ read }) => read.value ?? []),
    told: told.map(({ line, message }) => `${line} ${message}`).join("\n"),
  };
}

test.each([
  "id,input,vendor,total\nb,Birch,A,12.5\n",
  "\ufeffsep=;\r\nMy answers;;;\r\n\r\nID;Input; Vendor ;TOTAL;\r\nb;Birch;A;12,50;\r\n;;;\r\n",
  'id\tfile\tvendor\ttotal\r"b"\tdocs\\b.txt\t A \t$12.50',
  'id, input, vendor, total\nb, "Birch", "A", 12.5',
])("%j is the same case", async (text) => {
  expect(await sheet(text)).toEqual({
    ok: true,
    cases: [{ id: "b", input: "Birch", expected: { vendor: "A", total: 12.5 } }],
    told: "",
  });
});

test("a path may name an item, a cell may hold JSON, and a rule for numbers gets the text", async () => {
  const expectedOf = async (...args) => (await sheet(...args)).cases[0].expected;
  expect(await expectedOf("input,paid,items[0].name,items[0].qty,items[1].name\nx,TRUE,pen,2,")).toEqual({
    paid: true,
    items: [{ name: "pen", qty: 2 }],
  });
  expect(await expectedOf('input,items\nx,"[{""name"": ""pen""}]"')).toEqual({ items: [{ name: "pen" }] });
  expect(await expectedOf("input;total\nx;60.000", { total: { decimal: "," } })).toEqual({ total: "60.000" });
});

test.each([
  ["text,total\nx,1", {}, false, /no header/],
  ["input,file,total\nx,y,1", {}, false, /1 Keep one column/],
  ["input,total,Total\nx,1,2", {}, false, /1 .*another gives too/],
  ["input,items[].name\nx,a", {}, false, /1 .*not a field path/],
  ['input,total\n"a\nb",1\n"x,1', {}, false, /4 A quote opens/],
  ["input;total\nx;1\ny;1.234", {}, false, /3 .*two numbers/],
  ['input,total\nx,"1,234"', { total: "number" }, false, /2 .*two numbers/],
  ["input,date\nx,03/04/2026", { date: "date" }, false, /2 .*several days/],
  ["input,vendor\nx,4.00123E+12", {}, false, /2 .*rounded/],
  ["input,date\nx,46085", { date: "date" }, false, /2 .*count of days/],
  ["input,total\nx,1.2755E+03", {}, true, /^$/],
  ["input,vendor\nx,#N/A", {}, false, /2 .*error/],
  ["input,vendor\nx,#NV", {}, false, /2 .*error/],
  ["input,vendor\nx,Err:502", {}, false, /2 .*error/],
  ["input,vendor\nx,<NA>", {}, true, /2 .*no value/],
  ["input,date\nx,3/4/2026\ny,12/25/2018", { date: { order: "dmy" } }, true, /^3 .*order dmy/],
  ["input,date\nx,3/14/2026", {}, true, /2 .*may have rewritten/],
  ["input,total\nx,1,5", {}, true, /2 The row has 3 cells/],
  ["input,total\nx,", {}, true, /2 The row has no answers/],
  ["file,total\nnone.png,1", {}, true, /2 "none.png": Cannot read/],
  [",input,total\n0,x,1", {}, true, /2 Column 1 has no name/],
])("%j is told with its cause", async (text, rules, ok, told) => {
  expect(await sheet(text, rules)).toMatchObject({ ok, told: expect.stringMatching(told) });
});

test("any text in a quoted cell comes back, with any delimiter", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab ,;\t"\n') }).map((text) => `x${text}x`);
  return fc.assert(
    fc.asyncProperty(cell, cell, fc.constantFrom(",", ";", "\t"), async (input, vendor, delimiter) => {
      const row = [input, vendor].map((text) => `"${text.replaceAll('"', '""')}"`).join(delimiter);
      expect((await sheet(`input${delimiter}vendor\n${row}`)).cases).toEqual([
        { id: "case-1", input, expected: { vendor } },
      ]);
    }),
  );
});
