import fc from "fast-check";
import { expect, test } from "vitest";
import { traceTaint } from "../trace/index.js";

const traced = async (code) => {
  const { value, diagnostics } = await traceTaint({ "a.c": `int main(int n, char **v) { char b[8];\n${code}\n}` });
  return [value.findings.map(({ meta }) => meta.suppression?.reason ?? "shown"), diagnostics.map(({ code }) => code)];
};

test.each([
  ["on the line", "system(v[1]); // kit-ignore injection: ours\nsystem(v[2]);", ["ours", "shown"], []],
  ["above it", "/* kit-ignore injection: ours */\nsystem(v[1]);\nsystem(v[2]);", ["ours", "shown"], []],
  ["with CRLF and other spelling", "//KIT-IGNORE Format-String : ours\r\nprintf(v[1]);\r", ["ours"], []],
  ["in a block", "/*\n * Why:\n * kit-ignore injection: ours\n */\nsystem(v[1]);", ["ours"], []],
  ["after a wrapped call", "strcpy(b,\n  v[1]); // kit-ignore buffer_overflow: ours", ["ours"], []],
  [
    "for one of two rules",
    "sprintf(b, v[1]); // kit-ignore format_string: ours\nstrcpy(b, v[1]);",
    ["shown", "ours", "shown"],
    [],
  ],
  [
    "stacked",
    "// kit-ignore injection: a\n// kit-ignore format_string: b\nsystem(v[1]); printf(v[2]);",
    ["b", "a"],
    [],
  ],
  ["after the line before", "n++; // kit-ignore injection: ours\nsystem(v[1]);", ["shown"], ["unused-ignore"]],
  ["of another rule", "system(v[1]); // kit-ignore format_string: ours", ["shown"], ["unused-ignore"]],
  ["with no reason", "system(v[1]); /* kit-ignore injection: */", ["shown"], ["invalid-ignore"]],
  ["with no rule", "system(v[1]); // kit-ignore", ["shown"], ["invalid-ignore"]],
  ["in a string", 'system(v[1]); puts("// kit-ignore injection: no");', ["shown"], []],
  ["after other words", "system(v[1]); // NOTE: kit-ignore injection: ours", ["shown"], ["invalid-ignore"]],
  ["that only speaks of it", "system(v[1]); // never write kit-ignore here", ["shown"], []],
])("a comment %s", async (_, code, findings, codes) => {
  expect(await traced(code)).toEqual([findings, codes]);
});

test("any reason comes back as it was written", () =>
  fc.assert(
    fc.asyncProperty(fc.stringMatching(/^\w[\w :"'/(){};#]*\w$/), async (reason) => {
      expect(await traced(`system(v[1]); /* kit-ignore injection: ${reason} */`)).toEqual([[reason], []]);
    }),
    { numRuns: 20 },
  ));
