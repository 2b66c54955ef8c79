import { expect, test } from "vitest";
import { z } from "zod";
import { readTurn } from "./index.js";

const call = (given) => `<tool_call>${JSON.stringify({ name: "f", arguments: given })}</tool_call>`;
const file = z.object({ path: z.string(), dry_run: z.boolean().optional() });

test.each([
  ["a key of the arguments", file, { path: "a", dry: true }, [["dry"]]],
  [
    "a key in a list",
    z.object({ all: z.array(file) }),
    { all: [{ path: "a" }, { path: "b", dry: 1 }] },
    [["all", 1, "dry"]],
  ],
  ["a key in a record's value", z.record(z.string(), file), { x: { path: "a", dry: 1 } }, [["x", "dry"]]],
  ["a key in a union", z.object({ to: z.union([z.string(), file]) }), { to: { path: "a", dry: 1 } }, [["to", "dry"]]],
  ["no key that is kept", file.loose(), { path: "a", dry: true }, []],
  ["no key that is respelled", file, { path: "a", dryRun: true }, []],
  ["no key that a transform renames", file.transform(({ path }) => ({ to: path })), { path: "a" }, []],
])("warns of %s", (_, f, given, paths) => {
  const { ok, diagnostics } = readTurn(call(given), { tools: { f } });
  const warnings = diagnostics.filter(({ severity }) => severity === "warning");
  expect([ok, warnings]).toMatchObject([
    true,
    paths.map((path) => ({ code: "keys-left-behind", path: [0, "arguments", ...path] })),
  ]);
});

test("with strict, a call that would lose an argument is refused", () => {
  expect(readTurn(call({ path: "a", dry: true }), { tools: { f: file }, strict: true }).ok).toBe(false);
});
