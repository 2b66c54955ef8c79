import fc from "fast-check";
import { expect, test } from "vitest";
import { hideIn, SecretValues } from "./secret-values.js";

test.each([
  [["pin", "pine"], "a pine, a pin", "a [hidden], a [hidden]"],
  [["DE89 3704 0044"], "to de89-3704.0044, not DE89; 3704 0044", "to [hidden], not DE89; 3704 0044"],
  [["DE89 3704 0044"], "DE89, 3704\u200b0044", "[hidden]"],
  [["1250", "84250.5"], "1,250.00 and 84.250,50", "[hidden].00 and [hidden]0"],
  [["abcd", "cdef"], "xabcdefx", "x[hidden]x"],
  [[`${"k".repeat(150)}!`], `<${"k".repeat(150)}!>`, "<[hidden]>"],
  [["strasse 12"], "ß Straße-12.", "ß [hidden]."],
  [["İstanbul1"], "İİ İSTANBUL 1.", "İİ [hidden]."],
])("%j is hidden in %j", (values, text, shown) => {
  expect(hideIn(text, new SecretValues(values))).toBe(shown);
});

test("no secret is left in any text, and text with none is left alone", () => {
  const text = (minLength, maxLength) => fc.string({ unit: fc.constantFrom(..."ab1 -"), minLength, maxLength });
  fc.assert(
    fc.property(fc.array(text(1, 5)), text(0, 30), (values, whole) => {
      const shown = hideIn(whole, new SecretValues(values));
      expect(values.filter((value) => shown.includes(value))).toEqual([]);
      expect(shown === whole).toBe(!values.some((value) => whole.includes(value)));
    }),
  );
});
