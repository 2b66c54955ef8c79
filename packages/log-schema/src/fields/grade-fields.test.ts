import { unwrap } from "@kit/core";
import { codesOf, readJsonLines, runsOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { gradeFields } from "../index.js";
import { assign } from "./assign.js";
import { pathTo, stepsOf } from "./path.js";

const fieldsOf = (extracted, expected, rules) => unwrap(gradeFields(extracted, expected, { rules })).fields;
const listed = (...args) => fieldsOf(...args).map(({ path, status }) => `${path} ${status}`);
function countsOf(...args) {
  const counts = { correct: 0, wrong: 0, missing: 0, unexpected: 0, pending: 0 };
  for (const { status } of fieldsOf(...args)) counts[status]++;
  return counts;
}

test.each(readJsonLines(new URL("../fixtures/grade.jsonl", import.meta.url)))(
  "$kind $id",
  ({ extracted, expected, rules, counts }) => expect(countsOf(extracted, expected, rules)).toEqual(counts),
);

test.each([
  [undefined, "22", 22, "correct"],
  [undefined, "true", true, "wrong"],
  [undefined, "22.0", 22, "wrong"],
  [undefined, 10n, 10, "correct"],
  [undefined, Number.NaN, 1, "wrong"],
  ["text", "ＡＣＭＥ\u3000ｶﾞｽ", "acme ガス", "correct"],
  ["text", "10²", "102", "wrong"],
  ["Number", "1.234,50 €", 1234.5, "correct"],
  ["number", 3.9, "RM 3.90", "correct"],
  ["number", "3.90 MYR", "RM3.90", "correct"],
  ["number", "USD 5", "$5", "correct"],
  ["number", "€5", "$5", "wrong"],
  ["number", "CA$5", "US$5", "wrong"],
  ["number", "Rs. 500", "₹500", "correct"],
  ["number", "NT$5", "TWD 5", "correct"],
  ["number", "Rs 5", "$5", "wrong"],
  ["number", 60, "60.000", "correct"],
  ["number", 60_000, "60.000", "pending"],
  ["number", "60,000", "60.000", "pending"],
  ["number", "1,200", 1.2, "pending"],
  ["number", 6000, "60.000", "wrong"],
  [{ decimal: "," }, 60_000, "60.000", "correct"],
  [{ decimal: "," }, 60, "60.000", "wrong"],
  [{ decimal: ",", tolerance: 0.1 }, 3.85, "3.90", "correct"],
  [{ decimal: "." }, 60_000, "60.000", "wrong"],
  [{ similar: 0.8 }, "12 HARBOUR Road, Leith", "12 Harbor Road Leith", "correct"],
  [{ similar: 0.8 }, "abcdefghXY", "abcdefghij", "correct"],
  [{ similar: 0.8 }, "abcdefgXYZ", "abcdefghij", "wrong"],
  ["number", "45%", 45, "wrong"],
  ["number", "5 mg", "5 g", "wrong"],
  ["number", "5 MIO", 5, "wrong"],
  ["number", "($5.00)", 5, "wrong"],
  ["number", true, 1, "wrong"],
  ["number", 9007199254740990, 9007199254740991, "wrong"],
  ["number", 1e-20, 0, "wrong"],
  [{ tolerance: 0.01 }, 100.51, 100.5, "correct"],
  [{ tolerance: 0.01 }, 100.52, 100.5, "wrong"],
  [{ order: "dmy" }, "04/03/2026", "2026-03-04", "correct"],
  [{ order: "mdy" }, "04/03/2026", "2026-03-04", "wrong"],
  ["date", "3/4/2026", "03.04.2026", "correct"],
  ["date", "4/3/2026", "03/04/2026", "pending"],
  ["date", "05/06/2026", "2026-03-04", "wrong"],
  ["date", "25/03/2026", "2026-03-25", "correct"],
  ["date", "30 February 2026", "2026-03-02", "wrong"],
  ["date", "March 2026", "2026-03", "correct"],
  ["date", new Date("2026-03-04"), "2026-03-04", "correct"],
  ["judge", "a", "a", "correct"],
  [(value, expected) => value.startsWith(expected), "ab", "a", "correct"],
  [() => "pending", "ab", "a", "pending"],
])("by the rule %j, %s against %s is %s", (rule, value, expected, status) => {
  expect(listed({ v: value }, { v: expected }, rule && { v: rule })).toEqual([`v ${status}`]);
});

test.each([
  ...["March 4, 2026", "Wed, 04 Mar 2026 23:30:00 GMT", "the 4th of March, 2026", "4-Mar-26", "2026/3/4", "20260304"],
  ...[
    "4. März 2026",
    "4 de marzo de 2026",
    "mercredi 4 mars 2026",
    "4 марта 2026 г.",
    "令和8年3月4日(水)",
    "2026년 3월 4일",
  ],
  ...[
    "２０２６／０３／０４",
    "2026-03-04 11:30 PM",
    "2026-03-04T00:00:00.000Z",
    "Mar. 4, 2026 at 5pm EST",
    "2026. 3. 4.",
  ],
  "Wed Mar 04 2026 23:30:00 GMT+0100 (Central European Standard Time)",
])("%s is that day", (written) => {
  expect(listed({ v: written }, { v: "2026-03-04" }, { v: "date" })).toEqual(["v correct"]);
});

test.each([
  "before 4 March 2026",
  "4-5 March 2026",
  "4 March",
  "> 2026-03-04",
  "2026-03-04 to 2026-03-09",
  "4 April/March 2026",
])("%s is not", (written) => expect(listed({ v: written }, { v: "2026-03-04" }, { v: "date" })).toEqual(["v wrong"]));

test("a date as Intl writes it is that day and no other", () => {
  const dates = fc.date({ min: new Date("1950-01-01"), max: new Date("2060-01-01"), noInvalidDate: true });
  const locales = fc.constantFrom(
    "en-US",
    "en-GB",
    "de",
    "fr",
    "es",
    "it",
    "pt",
    "nl",
    "sv",
    "pl",
    "ru",
    "ja",
    "zh",
    "ko",
  );
  fc.assert(
    fc.property(dates, locales, fc.constantFrom("long", "full"), (date, locale, dateStyle) => {
      const v = date.toLocaleDateString(locale, { dateStyle, timeZone: "UTC" });
      const against = (days) => listed({ v }, { v: new Date(+date + days * 864e5) }, { v: "date" });
      expect([against(0), against(1)], v).toEqual([["v correct"], ["v wrong"]]);
    }),
    { numRuns: runsOf(100) },
  );
});

test("paths name the expected item, and tell a key with a dot from a path", () => {
  const got = { items: [{ sku: "z" }, { sku: "b", qty: 3 }], "a.b": "X", a: { b: "X" } };
  const expected = { items: [{ sku: "a" }, { sku: "b", qty: 2 }], "a.b": "x", a: { b: "x" } };
  expect(listed(got, expected, { '["a.b"]': "text" })).toEqual([
    ...["items[0].sku missing", "items[1].sku correct", "items[1].qty wrong", "items[2].sku unexpected"],
    ...['["a.b"] correct', "a.b wrong"],
  ]);
});

test("a rule holds for all inside its part, and an ordered list goes by place", () => {
  const rules = { a: "text", "a.id": "exact", b: "ignore", c: "ordered" };
  expect(
    listed(
      { a: { t: ["X"], id: "X" }, b: { x: 1 }, c: [null, 2, 1] },
      { a: { t: ["x"], id: "x" }, c: [1, 2, 3] },
      rules,
    ),
  ).toEqual(["a.t[0] correct", "a.id wrong", "c[0] missing", "c[1] correct", "c[2] wrong"]);
});

test("a part of another kind is missing and unexpected", () => {
  expect(listed({ v: { a: 1 }, w: 1 }, { v: 1, w: [1] })).toEqual([
    "v missing",
    "v.a unexpected",
    "w[0] missing",
    "w unexpected",
  ]);
});

test.each([
  [{ totl: "number" }, "unused-rule"],
  [{ "items.n": "number" }, "unused-rule"],
  [{ total: "ordered" }, "unused-rule"],
  [{ "items[].n": "number", "none[].n": "text", nothing: "date" }],
  [{ total: "date" }, "odd-answer"],
  [{ total: "numeric" }, "bad-rule"],
  [{ total: { tolerance: -1 } }, "bad-rule"],
  [{ "items[0].n": "number" }, "bad-rule"],
  [{ total: { similar: 80 } }, "bad-rule"],
  [{ total: { decimal: "comma" } }, "bad-rule"],
])("the rules %j", (rules, ...codes) => {
  const document = { total: 1, items: [{ n: 1 }], none: [], nothing: null };
  expect(codesOf(gradeFields(document, document, { rules }))).toEqual(codes);
});

test("a rule that gives a promise is a mistake, and not a yes", () => {
  expect(() => gradeFields({ v: 1 }, { v: 2 }, { rules: { v: async () => false } })).toThrow("no promise");
});

test("any path is read as it was written", () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.string()), { minLength: 1 }), (steps) => {
      expect(stepsOf(steps.reduce(pathTo, ""))).toEqual(steps);
    }),
  );
});

const bestOf = (rows, columns, gain) =>
  rows.length === 0
    ? 0
    : Math.max(
        bestOf(rows.slice(1), columns, gain),
        ...columns.map((column, i) => gain(rows[0], column) + bestOf(rows.slice(1), columns.toSpliced(i, 1), gain)),
      );

test("the assignment equals brute force", () => {
  const sizes = fc.integer({ min: 1, max: 6 });
  fc.assert(
    fc.property(sizes, sizes, fc.array(fc.nat(9), { minLength: 36, maxLength: 36 }), (rows, columns, gains) => {
      const gain = (row, column) => gains[row * columns + column];
      const pairs = assign(Float64Array.from(gains), rows, columns);
      for (const side of [0, 1]) expect(new Set(pairs.map((pair) => pair[side])).size).toBe(pairs.length);
      const upTo = (count) => [...Array(count).keys()];
      expect(pairs.reduce((sum, pair) => sum + gain(...pair), 0)).toBe(bestOf(upTo(rows), upTo(columns), gain));
    }),
    { numRuns: runsOf(100) },
  );
});

const small = fc.integer({ min: 1, max: 3 });
const items = fc.array(
  fc.record({ a: small, b: small, j: small, t: fc.array(small, { maxLength: 3 }) }, { requiredKeys: [] }),
  {
    maxLength: 5,
  },
);

test("pairing finds as many correct fields as brute force", () => {
  const inCommon = (x, y) =>
    [..."abj"].filter((key) => x[key] && x[key] === y[key]).length +
    bestOf(x.t ?? [], y.t ?? [], (p, q) => Number(p === q));
  fc.assert(
    fc.property(items, items, (got, expected) => {
      expect(countsOf(got, expected).correct).toBe(bestOf(got, expected, inCommon));
    }),
  );
});

test("shuffling a list changes no count", () => {
  const withShuffled = items.chain((list) =>
    fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })),
  );
  fc.assert(
    fc.property(withShuffled, withShuffled, ([got, otherGot], [expected, otherExpected]) => {
      expect(countsOf(otherGot, otherExpected, { "[].j": "judge" })).toEqual(
        countsOf(got, expected, { "[].j": "judge" }),
      );
    }),
    { numRuns: runsOf(150) },
  );
});

test("any document is all correct against itself, and no two fields of any pair have one path", () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (v, w) => {
      expect(fieldsOf({ v }, { v }).filter(({ status }) => status !== "correct")).toEqual([]);
      const paths = fieldsOf({ v }, { v: w }).map(({ path }) => path);
      expect(new Set(paths).size).toBe(paths.length);
    }),
  );
});

test("lists past the limit are refused before any comparing, unless they are ordered", () => {
  const long = { v: Array.from({ length: 3000 }, (_, i) => ({ i })) };
  const never = () => expect.unreachable();
  expect(codesOf(gradeFields(long, long, { rules: { "v[].i": never } }))).toEqual(["too-large"]);
  expect(countsOf(long, long, { v: "ordered" }).correct).toBe(3000);
});

test("a right answer that can be two days is told", () => {
  const codes = (v) => codesOf(gradeFields({}, { v: "03/04/2026" }, { rules: { v } }));
  expect([codes("date"), codes({ order: "dmy" })]).toEqual([["odd-answer"], []]);
});

test("texts too long to compare by similarity are refused at once", () => {
  const [got, expected] = ["a", "b"].map((letter) => ({ text: letter.repeat(1e6) }));
  expect(gradeFields(got, expected, { rules: { text: { similar: 0.5 } } }).diagnostics[0].code).toBe("too-large");
});
