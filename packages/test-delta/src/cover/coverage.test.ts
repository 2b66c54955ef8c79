// Suspects from what each test ran, on the real runners. All changes are in one function, so names cannot tell them apart.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { repository } from "@tooling/testing";
import { expect, test } from "vitest";
import { isOnPath } from "../run/listening.js";
import { project, run, testsOf } from "../test-projects.js";

const BODY = `  n = n + 0;
  if (kind === 1) {
    return n + 1;
  }
  if (kind === 2) {
    return n * 2;
  }
  return n - 1;
}
`;
const harmless = (source) => source.replace("n + 0", "0 + n").replace("n + 1", "1 + n").replace("n - 1", "-1 + n");
const edited = (source) => harmless(source).replace("n * 2", "n * 3");
const CASES = [
  [1, 6],
  [2, 10],
  [3, 4],
];
const suspect = (file, line) => [{ change: { file, line, evidence: "suspect", basis: "coverage" } }];
const changesOf = ({ groups }) => groups.map(({ change }) => ({ change }));

const SPEC = `describe("all", () => {\n${CASES.map(([kind, price]) => `it("case ${kind}", () => assert.equal(price(${kind}, 5), ${price}));`).join("\n")}\n});\n`;
const REQUIRES = 'const assert = require("assert"), { price } = require("./shop.js");\n';
const COMMON_JS = `exports.price = function (kind, n) {\n${BODY}`;

test.each([
  ["jest", "shop.js", COMMON_JS, REQUIRES],
  ["mocha a.test.js", "shop.js", COMMON_JS, REQUIRES],
  ["node --test", "shop.js", COMMON_JS, `const { describe, it } = require("node:test");\n${REQUIRES}`],
  [
    "vitest --globals",
    "shop.ts",
    `type Kind =\n  | 1\n  | 2;\nexport function price(kind: Kind, n: number) {\n${BODY}`,
    'import assert from "assert"; import { price } from "./shop.ts";\n',
  ],
])("%s", async (command, file, source, imports) => {
  const root = project(
    { "package.json": "{}", [file]: source, "a.test.js": imports + SPEC },
    { [file]: edited(source) },
  );
  const packages = command.startsWith("vitest") ? "node_modules" : "packages/test-delta/node_modules";
  symlinkSync(join(repository, packages), join(root, "node_modules"));
  const line = source.split("\n").findIndex((each) => each.includes("n * 2")) + 1;
  expect(changesOf(await run(root, "--", ...command.split(" ")))).toEqual(suspect(file, line));
});

test.skipIf(!isOnPath("pytest"))("pytest", async () => {
  const source =
    "def price(kind, n):\n    n = n + 0\n    if kind == 1:\n        return n + 1\n    if kind == 2:\n        return n * 2\n    # Any other.\n    return n - 1\n";
  const tests = `import pytest\nfrom shop import price\n\n@pytest.mark.parametrize("kind,due", ${JSON.stringify(CASES)})\ndef test_all(kind, due):\n    assert price(kind, 5) == due\n`;
  const root = project({ "shop.py": source, "test_shop.py": tests }, { "shop.py": edited(source) });
  expect(changesOf(await run(root, "--", "pytest"))).toEqual(suspect("shop.py", 6));
});

test.skipIf(!isOnPath("go"))("go test, with subtests", async () => {
  const source = `package shop\n\nfunc Price(kind, n int) int {\n${BODY.replaceAll("===", "==")}`;
  const cases = CASES.map(
    ([kind, due]) => `\tt.Run("case ${kind}", func(t *testing.T) { if Price(${kind}, 5) != ${due} { t.Fatal("no") } })`,
  );
  const tests = `package shop\n\nimport "testing"\n\nfunc TestAll(t *testing.T) {\n${cases.join("\n")}\n}\n`;
  const root = project(
    { "go.mod": "module shop\n", "shop.go": source, "shop_test.go": tests },
    { "shop.go": edited(source) },
  );
  expect(changesOf(await run(root, "--", "go", "test", "./..."))).toEqual(suspect("shop.go", 9));
});

const MODULE = `export function price(kind, n) {\n${BODY}`;
const CHECKS = Object.fromEntries(CASES.map(([kind, due]) => [`case ${kind}`, `m.price(${kind}, 5) === ${due}`]));
const SHOP = { "shop.js": MODULE, "a.test.js": testsOf("./shop.js", CHECKS) };

test("a deletion counts by its neighbours", async () => {
  const source = MODULE.replace("    return n * 2;", "    n *= 2;\n    return n;");
  const root = project({ ...SHOP, "shop.js": source }, { "shop.js": harmless(source).replace("    n *= 2;\n", "") });
  expect(changesOf(await run(root))).toEqual(suspect("shop.js", 7));
});

test("prose is a suspect only if the test opened it", async () => {
  const reads = { reads: '(await import("node:fs")).readFileSync("GUIDE.md", "utf8") === "price"' };
  const root = project(
    { ...SHOP, "b.test.js": testsOf("./shop.js", reads), "GUIDE.md": "price", "README.md": "" },
    { "GUIDE.md": "cost", "README.md": "reads price GUIDE", "shop.js": harmless(MODULE) },
  );
  expect(changesOf(await run(root))).toEqual(suspect("GUIDE.md", 1));
});

test.each([
  [3, { line: 2, ties: [{ line: 4 }, { line: 6 }] }],
  [4, undefined],
])("of %i changes that all tests run alike, all are named or none", async (count, change) => {
  const steps = (step) => `export function same(n) {\n${`  n = ${step};\n  n *= 1;\n`.repeat(count)}  return n;\n}\n`;
  const root = project(
    { "a.js": steps("n + 0"), "a.test.js": testsOf("./a.js", { stays: "m.same(1) === 1" }) },
    { "a.js": steps("n + 1") },
  );
  expect([(await run(root)).groups[0].change]).toMatchObject([change]);
});

test("an old failure that runs no change is not joined to a regression", async () => {
  const root = project(
    { ...SHOP, "b.test.js": testsOf("./shop.js", { old: "m.missing()" }) },
    { "shop.js": MODULE.replace("n * 2", "n * 3") },
  );
  const { groups } = await run(root);
  expect(groups.map(({ testIds, change }) => [testIds, change?.basis]).sort()).toEqual([
    [["a.test.js > case 2"], "coverage"],
    [["b.test.js > old"], "names"],
  ]);
});
