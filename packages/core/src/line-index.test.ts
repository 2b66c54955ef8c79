import fc from "fast-check";
import { expect, test } from "vitest";
import { createLineIndex } from "./index.js";

test.each([
  ["", 0],
  ["a", 1],
  ["a\n", 1],
  ["a\r\n\r\nb", 3],
])("%j has %i lines", (text, lines) => {
  expect(createLineIndex(text).lineCount()).toBe(lines);
});

test("agrees with splitting the text, whatever was asked before", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "\n", "\r\n", "鍵") });
  fc.assert(
    fc.property(text, fc.array(fc.nat()), (source, picks) => {
      const index = createLineIndex(source);
      const lines = source.split(/\r?\n/);
      for (const pick of picks) {
        const before = source.slice(0, pick % (source.length + 1));
        const line = (pick % lines.length) + 1;
        expect(index.positionAt(before.length)).toEqual({
          line: before.split("\n").length,
          column: before.length - before.lastIndexOf("\n"),
        });
        expect(source.slice(index.lineStart(line), index.lineEnd(line))).toBe(lines[line - 1]);
      }
    }),
  );
});
