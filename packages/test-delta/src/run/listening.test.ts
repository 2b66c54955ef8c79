// Commands as users have them, on the real runners.
import { execSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { repository } from "@tooling/testing";
import { describe, expect, test } from "vitest";
import { runTests } from "../../dist/node.js";
import { BAD_SUM, CART, project, run, SHOP, testsOf } from "../test-projects.js";
import { isOnPath } from "./listening.js";

const manifest = (test, more) => JSON.stringify({ type: "module", scripts: { test }, ...more });
const proved = (id, file, line) => ({ groups: [{ testIds: [id], change: { file, line, evidence: "proved" } }] });

test("a workspace's runners report through a pipe, and ids start where Kit runs", async () => {
  const root = project(
    {
      "package.json": manifest("npm test --workspaces | cat", { workspaces: ["a", "b"] }),
      "a/package.json": manifest("node --test", { name: "a" }),
      "a/a.test.js": testsOf("node:path", { joins: "m.join" }),
      "b/package.json": manifest("NODE_OPTIONS=--no-warnings node --test", { name: "b" }),
      "b/cart.js": CART,
      "b/cart.test.js": SHOP["cart.test.js"],
    },
    { "b/cart.js": BAD_SUM },
  );
  const result = await run(root, "--prove");
  expect(result).toMatchObject({
    exit: 1,
    exitCode: 0,
    counts: { passed: 3 },
    ...proved("b/cart.test.js > adds", "b/cart.js", 2),
  });
  expect(result.groups[0].rerun).toMatch(/^\(cd \.\/b && NODE_OPTIONS=--no-warnings node --test /);
  expect(result.text).toMatch(/\nRan `npm test` \(node:test\)\.$/);
});

test.each([
  [
    "node --test && node -e 'console.log(`lint: 1 fault`); process.exit(2)'",
    { status: "failed", exitCode: 2, counts: { passed: 3 } },
    "lint: 1 fault",
  ],
  ["echo all fine", { status: "passed", exit: 0, counts: { passed: 0 } }, "No runner reported"],
  ["node cart.test.js", { status: "passed", counts: { passed: 3 } }, "node:test"],
])("the exit code of %s counts", async (script, expected, text) => {
  expect(await run(project(SHOP), "--", "sh", "-c", script)).toMatchObject({
    ...expected,
    text: expect.stringContaining(text),
  });
});

test("a runner that a test starts does not report", async () => {
  const starts =
    '(await import("node:child_process")).spawnSync("node", ["inner.js"], { env: { ...process.env, NODE_TEST_CONTEXT: undefined } }).status === 1';
  const root = project({
    "inner.js": testsOf("node:path", { fails: "false" }),
    "a.test.js": testsOf("node:path", { starts }),
  });
  expect(await run(root)).toMatchObject({ status: "passed", counts: { passed: 1, failed: 0 } });
});

const SPEC = `describe("cart", () => { it("adds", () => assert.equal(total([1]), 1)); it("is empty", () => assert.equal(total([]), 0)); });`;
const REQUIRES = 'const assert = require("assert"), { total } = require("./cart.cjs");';
const SUM = "exports.total = (all) => all.reduce((a, b) => a + b, 0);\n";

test.each([
  ["jest --watchAll false --json --outputFile own.out", "cart.test.js", REQUIRES],
  ["mocha --reporter xunit -O output=own.out *.test.js", "cart.test.js", REQUIRES],
  ["vitest --globals", "cart.test.mjs", 'import assert from "assert"; import { total } from "./cart.cjs";'],
])("%s reports, and its own reporter goes on writing", async (script, file, imports) => {
  const root = project(
    {
      "package.json": manifest(script, { type: "commonjs" }),
      "vitest.config.mjs": 'export default { test: { reporters: [["junit", { outputFile: "own.out" }]] } };',
      ".gitignore": "own.out",
      "cart.cjs": SUM,
      [file]: imports + SPEC,
    },
    { "cart.cjs": SUM.replace("+", "-") },
  );
  symlinkSync(
    join(repository, script.startsWith("vitest") ? "" : "packages/test-delta", "node_modules"),
    join(root, "node_modules"),
  );
  expect(await run(root, "--prove", "--max-runs", "2")).toMatchObject({
    counts: { passed: 1 },
    ...proved(`${file} > cart > adds`, "cart.cjs", 1),
  });
  expect(readFileSync(join(root, "own.out"), "utf8")).toContain("is empty");
});

test("--report takes a folder or a glob", async () => {
  const writes = `mkdir -p out; echo notes > out/log.txt; for c in A B; do echo "<testsuite><testcase classname='$c' name='t'/></testsuite>" > out/$c.xml; done`;
  const root = project({ "out/old.xml": '<testsuite><testcase name="old"><failure/></testcase></testsuite>' });
  for (const report of ["out", "out/*.xml"])
    expect(await run(root, "--report", report, "--", "sh", "-c", writes)).toMatchObject({
      status: "passed",
      counts: { passed: 2 },
    });
});

test("Maven's reports are found, and a proof chooses its tests", async () => {
  const mvnw = `#!/bin/sh
mkdir -p app/target/surefire-reports; echo "$*" >> "$CALLS"
grep -q + Cart.java || fault='<failure message="no"/>'
echo "<testsuite><testcase classname='shop.CartTest' name='adds'>$fault</testcase></testsuite>" > app/target/surefire-reports/TEST-a.xml
[ -z "$fault" ]`;
  const calls = join(project({}), "calls");
  const root = project(
    {
      "package.json": null,
      "pom.xml": "",
      ".gitignore": "target",
      mvnw: mvnw.replace("$CALLS", calls),
      "Cart.java": "a + b\n",
    },
    { "Cart.java": "a - b\n" },
  );
  execSync("chmod +x mvnw; git config core.fileMode false", { cwd: root });
  expect(await run(root, "--prove")).toMatchObject(proved("shop.CartTest::adds", "Cart.java", 1));
  expect(readFileSync(calls, "utf8")).toMatch(/^test\ntest -Dtest=shop.CartTest#adds /);
});

describe.skipIf(!isOnPath("pytest"))("pytest", () => {
  const SHOP_PY = "def total(n):\n    return n * 2\n";
  const TESTS_PY =
    "import pytest\nfrom shop import total\n\n@pytest.mark.parametrize('n', [2, 3])\ndef test_total(n):\n    assert total(n) == 2 * n\n";
  const python = () =>
    project(
      { ...SHOP, "src/shop.py": SHOP_PY, "tests/test_shop.py": TESTS_PY },
      { "src/shop.py": SHOP_PY.replace("*", "+") },
    );

  test("reports where a script sets its path, and a test outside the folder keeps its own", async () => {
    expect(await run(join(python(), "src"), "--prove", "--", "sh", "-c", "PYTHONPATH=. pytest ../tests")).toMatchObject(
      {
        counts: { passed: 1 },
        ...proved("../tests/test_shop.py::test_total[3]", "src/shop.py", 2),
      },
    );
  });

  test("runs beside the test script when the edit has Python, and runs only chosen tests", async () => {
    const cwd = python();
    execSync("printf '[pytest]\\npythonpath = src\\n' > pytest.ini", { cwd });
    expect((await runTests({ cwd })).value.counts).toMatchObject({ failed: 1 });
    const { value } = await runTests({ cwd, tests: ["tests/test_shop.py::test_total[2]"] });
    expect(value).toMatchObject({ status: "passed", counts: { passed: 1 } });
  });
});

test.skipIf(!isOnPath("go"))("go test reports in a module of its own, and a pipe gets its usual text", async () => {
  const source = "package shop\n\nfunc Total(n int) int { return n * 2 }\n";
  const tests =
    'package shop\n\nimport "testing"\n\nfunc TestTotal(t *testing.T) {\n\tif Total(3) != 6 {\n\t\tt.Fatal("no")\n\t}\n}\n';
  const root = project(
    { ".gitignore": "log", "m/go.mod": "module shop\n", "m/shop.go": source, "m/shop_test.go": tests },
    { "m/shop.go": source.replace("*", "+") },
  );
  expect(await run(root, "--prove", "--max-runs", "2", "--", "sh", "-c", "go test -C m -v ./... > log")).toMatchObject(
    proved("shop::TestTotal", "m/shop.go", 3),
  );
  expect(readFileSync(join(root, "log"), "utf8")).toMatch(/^=== RUN {3}TestTotal\n/);
});

test.skipIf(!isOnPath("cargo"))("cargo test reports", async () => {
  const source =
    "pub fn total(n: u32) -> u32 {\n    n * 2\n}\n\n#[test]\nfn doubles() {\n    assert_eq!(total(3), 6);\n}\n";
  const root = project(
    {
      ".gitignore": "target\nCargo.lock",
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": source,
    },
    { "src/lib.rs": source.replace("*", "+") },
  );
  expect(await run(root, "--prove", "--max-runs", "2", "--", "cargo", "test", "--quiet", "--lib")).toMatchObject(
    proved("shop::doubles", "src/lib.rs", 2),
  );
});
