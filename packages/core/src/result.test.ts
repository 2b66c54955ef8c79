import { expect, test } from "vitest";
import { capDiagnostics, fail, formatDiagnostics, ok, quote, unwrap } from "./index.js";

const error = { code: "bad", severity: "error", message: "It is bad.", line: 3, column: 7 } as const;
const note = { code: "note", severity: "info", message: "Noted." } as const;

test("unwrap gives the value, or throws the diagnostics", () => {
  expect(unwrap(ok(1, [note]))).toBe(1);
  expect(() => unwrap(fail(error))).toThrow(expect.objectContaining({ message: "3:7 bad It is bad.", cause: [error] }));
});

test("a success cannot carry an error", () => {
  expect(() => ok(1, [error])).toThrow(TypeError);
});

test.each([
  [error, "a.json", "a.json:3:7 bad It is bad."],
  [{ ...error, file: "b.json" }, "a.json", "b.json:3:7 bad It is bad."],
  [note, undefined, "note Noted."],
  [{ ...note, path: ["items", 0, "line", "a b"] }, undefined, 'note Noted. (at items[0].line["a b"])'],
  [{ ...note, message: "a\n\x1b[2J" }, undefined, "note a\\u000a\\u001b[2J"],
])("formats %j", (diagnostic, file, text) => {
  expect(formatDiagnostics([diagnostic], { file })).toBe(text);
});

test("capDiagnostics counts the rest of each code, also when capped twice", () => {
  const once = capDiagnostics([...Array(150).fill(note), error]);
  expect(once).toHaveLength(102);
  expect(once.at(-1)).toMatchObject({ code: "note", severity: "info", omitted: 50 });
  expect(capDiagnostics([...once, ...once], 1).map((d) => d.omitted)).toEqual([undefined, undefined, 299, 1]);
});

test("quote clips between characters", () => {
  expect(quote("a\nb")).toBe('"a\\nb"');
  expect(quote("ab😀c", 3)).toBe('"ab…"');
});
