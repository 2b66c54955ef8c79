import { codesOf } from "@tooling/testing";
import { expect, test } from "vitest";
import * as z from "zod";
import { fitValue, numberIn } from "../index.js";

test.each([
  ["RM 3.90", 3.9],
  ["rm3.90", 3.9],
  ["-RM 0.02", -0.02],
  ["Rs. 1,250.50", 1250.5],
  ["Rp 15.000,50", 15000.5],
  ["R$ 5,20", 5.2],
  ["R 49.90", 49.9],
  ["S/ 12.50", 12.5],
  ["120 Kč", 120],
  ["5 kr.", 5],
  ["$.99", 0.99],
  ["-€.5", -0.5],
  ["Rs.50", 50],
  ["RM.3.50", 3.5],
  ["9,99 zł", 9.99],
  ["3.90 MYR", 3.9],
])("%s is an amount", (text, amount) => {
  const result = fitValue(text, z.number());
  expect([result.value, numberIn(text), codesOf(result)[0]]).toEqual([amount, amount, "dropped-currency"]);
});

test.each(["RM.50", "5 M€", "2.5 B$", "Q3", "5 K", "5 L", "10 Ft", "5 KM", "XYZ 5", "v1.20", "5 PCS", "5 pcs", "5 lb"])(
  "%s is none",
  (text) => {
    expect(fitValue(text, z.number()).ok).toBe(false);
  },
);

const dropping = (value, schema = z.number()) => fitValue(value, schema, { units: "drop" });

test.each([
  ["5 PCS", 5],
  ["2 x", 2],
  ["x2", 2],
  ["1.5kg", 1.5],
  ["80 km/h", 80],
  ["4 mm", 4],
  ["250 milliliters", 250],
  ["3個", 3],
])("units: drop reads %s, with a warning", (text, amount) => {
  const { value, diagnostics } = dropping(text);
  expect([value, diagnostics[0]]).toMatchObject([amount, { code: "unchecked-unit", severity: "warning" }]);
});

test.each(
  "1.2 million|3k|5 M|2bn|5 Mio.|3 Millionen|2 millones|5万円|2 dozen|3 lakh|5 kEUR|45%|5 or more|2 x 3|10-20 kg|50 cents".split(
    "|",
  ),
)("units: drop refuses %s", (text) => {
  expect(dropping(text).ok).toBe(false);
});

test("a unit that the key names leaves no doubt", () => {
  expect(codesOf(dropping({ width_cm: "4 cm" }, z.object({ width_cm: z.number() })))).toEqual([
    "dropped-unit",
    "to-number",
  ]);
});

test.each(["5 trn", "2 thirds", "5 squared", "5 quadrillion", "5 BUSD"])(
  "the word in %s is no unit to drop",
  (text) => {
    expect([dropping(text).ok, fitValue(`The answer is ${text}.`, z.number()).ok]).toEqual([false, false]);
  },
);
