import { codesOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { extractCallContext, extractFunction, listFunctions } from "./index.js";

const source =
  "// keys\r\nstatic int\r\nload_key(void) {\r\nsize_t n = size();\r\nmove(key,\r\n     at(0), n);\r\nreturn 0;\r\n}\r\n";

test("text is the source byte for byte, by name or by any line", () => {
  const { value } = extractFunction(source, { name: "load_key" });
  expect(value).toMatchObject({
    startLine: 2,
    endLine: 8,
    text: source.slice(9, -2),
    numbered: expect.stringMatching(/^2: static int\n3: load_key/),
  });
  for (const line of [2, 5, 8]) expect(extractFunction(source, { line }).value).toEqual(value);
});

test("a neighbour on the same line is left out, and a second definition is named", () => {
  expect(extractFunction("int a() {} int b() {} int c() {}", { name: "b" }).value.text).toBe("int b() {}");
  expect(extractFunction("int a() {}\nint a() {}", { name: "a" })).toMatchObject({
    value: { startLine: 1 },
    diagnostics: [{ code: "defined-twice", message: expect.stringContaining("line 2") }],
  });
});

test("every line of a call is marked", () => {
  expect(extractCallContext(source, { line: 6, callee: "move", context: 1 }).value).toMatchObject({
    startLine: 4,
    endLine: 7,
    text: "4:     size_t n = size();\n5: >>> move(key,\n6: >>>      at(0), n);\n7:     return 0;",
  });
  expect([5, 6].map((line) => extractCallContext(source, { line }).value.call.callee)).toEqual(["move", "at"]);
});

test.each([
  [extractFunction(source, { name: "loadkey" }), "unknown-function", /"load_key"/],
  [extractFunction(source, { line: 9 }), "line-out-of-range", /8 lines/],
  [extractFunction(source, { line: 1 }), "no-function", /Line 1/],
  [extractFunction(source, { line: 5, maxTokens: 1 }), "budget-too-small", /maxTokens/],
  [extractCallContext(source, { line: 0 }), "line-out-of-range", /line 0/],
  [extractCallContext(source, { line: 4, callee: "move" }), "no-call", /"move"/],
  [listFunctions(source, { maxLength: 9 }), "too-large", /maxLength/],
  [listFunctions(undefined), "not-text", /undefined/],
])("refusal %#", (result, code, message) => {
  expect(result).toMatchObject({ ok: false, diagnostics: [{ code, message: expect.stringMatching(message) }] });
});

test("a budget is kept, the line of interest stays, and each line is shown or marked as left out", () => {
  const long = `int f(void)\n{\n${Array.from({ length: 97 }, (_, i) => `  step(${i});\n`).join("")}}`;
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 100 }), fc.integer({ min: 150, max: 1200 }), (line, maxTokens) => {
      const result = extractFunction(long, { line, maxTokens, countTokens: (text) => text.length });
      const { numbered, omitted } = result.value;
      const shown = [...numbered.matchAll(/^(\d+): /gm)].map((match) => Number(match[1]));
      expect(numbered.length).toBeLessThanOrEqual(maxTokens);
      expect(shown).toEqual(expect.arrayContaining([1, 2, line, 100]));
      expect(shown.length + omitted.reduce((sum, gap) => sum + gap.endLine - gap.startLine + 1, 0)).toBe(100);
      expect(codesOf(result)).toContain("shortened");
    }),
  );
});
