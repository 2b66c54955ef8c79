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
