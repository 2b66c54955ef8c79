import { runsOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { traceTaint } from "../trace/index.js";
import { combine, entriesOf, set } from "./int-map.js";
import { PROGRAMS } from "./programs.test-data.js";

const program = fc.constantFrom(...PROGRAMS);
const linesOf = async (text, rules) =>
  (await traceTaint({ "a.c": text }, { rules })).value.findings.map(({ line }) => line);

test("a damaged program never ends the run", () => {
  const pieces = [
    "{",
    "}",
    "(",
    ")",
    ";",
    "*",
    "&",
    "[",
    ",",
    '"',
    "/*",
    "\n#if A\n",
    "\n#else\n",
    "\n#endif\n",
    "\n#define i i(",
    "goto x;",
    "case 1:",
    "...",
    "struct",
    "",
  ];
  const edit = fc.tuple(fc.nat(), fc.nat(30), fc.constantFrom(...pieces));
  return fc.assert(
    fc.asyncProperty(program, fc.array(edit, { maxLength: 6 }), async ({ text, rules }, edits) => {
      const damaged = edits.reduce(
        (all, [at, cut, put]) => all.slice(0, at % all.length) + put + all.slice((at % all.length) + cut),
        text,
      );
      const { value, diagnostics } = await traceTaint({ "a.c": damaged }, { rules });
      const { functions, followed } = value.counts;
      expect(diagnostics.filter(({ code }) => code === "not-followed")).toHaveLength(functions - followed);
    }),
  );
}, 60_000);

test("line ends, a BOM and lines above change nothing but the line numbers", () =>
  fc.assert(
    fc.asyncProperty(program, fc.nat(5), async ({ text, rules }, above) => {
      const saved = `\ufeff${"/* } */\n".repeat(above)}${text}`.replaceAll("\n", " \r\n");
      expect(await linesOf(saved, rules)).toEqual((await linesOf(text, rules)).map((line) => line + above));
    }),
    { numRuns: runsOf(20) },
  ));

// Small programs over three numbers, which are also run, with an input that is far too large and with small ones.
const name = fc.constantFrom("x", "y", "z");
const { block } = fc.letrec((tie) => ({
  block: fc.array(tie("statement"), { maxLength: 4 }),
  statement: fc.oneof(
    { maxDepth: 3 },
    fc
      .tuple(name, fc.oneof(name, fc.constantFrom("0", "input", "id(x)", "y % 8", "low(z)")))
      .map(([to, from]) => `${to} = ${from};`),
    name.map((each) => `USE(${each});`),
    fc.tuple(name, fc.constantFrom("return 0;", "{}")).map(([each, then]) => `if (${each} >= 8) ${then}`),
    fc
      .tuple(
        fc.constantFrom("x < 8", "fits(y)", "z < 8 && x < 8", "z < 8 || y < 8", "x < y", "coin"),
        tie("block"),
        tie("block"),
      )
      .map(([condition, yes, no]) => `if (${condition}) {\n${yes.join("\n")}\n} else {\n${no.join("\n")}\n}`),
    tie("block").map((body) => `for (int i = 0; i < 3; i++) {\n${body.join("\n")}\n}`),
  ),
}));

test(
  "an index that is out of bounds when a program is run is found",
  () =>
    fc.assert(
      fc.asyncProperty(block, async (statements) => {
        const lines = statements.join("\n").split("\n");
        const overruns = new Set();
        const script = lines
          .map((line, at) => line.replace("USE(", `use(${at + 2}, `).replace("int i", "let i"))
          .join("\n");
        const run = new Function(
          "input",
          "coin",
          "use",
          "id",
          "low",
          "fits",
          `let x = input, y = input, z = 0;\n${script}`,
        );
        const use = (line, index) => index >= 8 && overruns.add(line);
        for (const input of [0, 3, 1000])
          for (const coin of [0, 1])
            run(
              input,
              coin,
              use,
              (n) => n,
              (n) => n & 7,
              (n) => n < 8,
            );

        const text = `int main(int coin, char **v) { int t[8]; unsigned input = atoi(v[1]), x = input, y = input, z = 0;
        ${lines.join("\n").replace(/USE\((\w)\)/g, "t[$1] = 0")} }
        unsigned id(unsigned n) { return n; } unsigned low(unsigned n) { return n & 7; } int fits(unsigned n) { return n < 8; }`;
        expect(await linesOf(text, "c")).toEqual(expect.arrayContaining([...overruns]));
      }),
      { numRuns: runsOf(100) },
    ),
  60_000,
);

test("combining two maps is doing so key by key", () => {
  const entries = fc.array(fc.tuple(fc.nat(200), fc.integer({ min: 1, max: 9 })));
  fc.assert(
    fc.property(entries, entries, entries, fc.constantFrom("keep", "drop"), (common, ofA, ofB, alone) => {
      const add = (map, list) => list.reduce((all, [key, value]) => set(all, key, value), map);
      const base = add(undefined, common);
      const [a, b] = [new Map([...common, ...ofA]), new Map([...common, ...ofB])];
      const keys = [...new Set([...a.keys(), ...b.keys()])].filter(
        (key) => alone === "keep" || (a.has(key) && b.has(key)),
      );
      const combined = combine(add(base, ofA), add(base, ofB), alone, (x, y) => Math.max(x, y));
      expect(new Map(entriesOf(combined).map(({ key, value }) => [key, value]))).toEqual(
        new Map(keys.map((key) => [key, Math.max(a.get(key) ?? 0, b.get(key) ?? 0)])),
      );
    }),
  );
});
