import { execSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { repository, runBuilt, scratch } from "@tooling/testing";
import { expect, test } from "vitest";
import { BAD_SUM, CART, git, project, run, SHOP, testsOf, write } from "../test-projects.js";

const ODD_NAMES = ["--version", `it's "$(touch made)" \`touch made\``, "a > b | (c", "two\nlines"];

function vitestProject(tests, edit) {
  const root = project(
    {
      "package.json": '{ "type": "module", "scripts": { "test": "vitest" } }',
      "cart.js": CART,
      "-odd name.test.js": `import { describe, expect, it } from "vitest";\nimport { total, label } from "./cart.js";\n${tests}`,
    },
    edit,
  );
  symlinkSync(join(repository, "node_modules"), join(root, "node_modules"));
  return root;
}

test("run names the suspect, shows its line, and leaves only the history", async () => {
  const root = project(SHOP, { "cart.js": BAD_SUM.replace("weight * 2", "2 * weight") });
  const result = await run(root);
  expect(result).toMatchObject({
    exit: 1,
    exitCode: 1,
    status: "failed",
    groups: [{ testIds: ["cart.test.js > adds"], change: { file: "cart.js", line: 2, evidence: "suspect" } }],
  });
  expect(result.text).toMatch(/sum - price, 0\);` \(had `sum \+ price`\)[\s\S]*line 5: `assert.ok\(m.total/);
  expect(git(root, "status", "--short", "--ignored", "-uall")).toBe(" M cart.js\n?? .kit/test-history.json.gz\n");
  write(root, { "cart.js": CART });
  expect(await run(root)).toMatchObject({ exit: 0, status: "passed", delta: { newlyPassed: ["cart.test.js > adds"] } });
});

test.each([
  [
    "Vitest",
    () =>
      vitestProject(
        `describe("-x", () => {\n${ODD_NAMES.map((name) => `it(${JSON.stringify(name)}, () => expect([total([1])]).toEqual([1]));`).join("\n")}\nit("other", () => {});\n});`,
        { "cart.js": BAD_SUM },
      ),
  ],
  [
    "node:test",
    () =>
      project(
        {
          "cart.js": CART,
          "odd name.test.js": testsOf("./cart.js", {
            ...Object.fromEntries(ODD_NAMES.map((name) => [name, "m.total([1]) === 1"])),
            other: "true",
          }),
        },
        { "cart.js": BAD_SUM },
      ),
  ],
])("odd names reach %s as names, in a proof and in the rerun command", async (_, make) => {
  const root = make();
  const { groups } = await run(root, "--prove");
  expect(groups).toMatchObject([{ count: ODD_NAMES.length, change: { line: 2, evidence: "proved" } }]);
  const printed = execSync(`${groups[0].rerun} || true`, {
    cwd: root,
    encoding: "utf8",
    stdio: "pipe",
    env: { ...process.env, NO_COLOR: "1" },
  });
  expect(printed).toMatch(/4 failed \| 1 skipped|fail 4\n.*\n. skipped [01]/);
  expect(git(root, "status", "--short")).not.toContain("made");
});

test("Vitest's diff is shown, and an unhandled rejection is not passed", async () => {
  const root = vitestProject(
    'it("adds", () => expect({ sum: total([1]) }).toEqual({ sum: 1 }));\nit("shouts", () => { label("a"); });',
    { "cart.js": BAD_SUM },
  );
  expect((await run(root)).text).toContain('got: `"sum": -1,`');
  write(root, { "cart.js": CART.replace("return name", 'Promise.reject(new Error("no ink"));\n  return name') });
  expect(await run(root)).toMatchObject({
    exit: 1,
    status: "failed",
    text: expect.stringMatching(/The console ends with:[\s\S]*no ink/),
    groups: [{ change: { file: "cart.js", line: 6 } }],
  });
});

test("a compile error is put down to its line", async () => {
  const root = project(SHOP, {
    "cart.js": CART.replace("toUpperCase()", "toUpperCase(").replace("weight * 2", "2 * weight"),
  });
  expect(await run(root, "--prove")).toMatchObject({
    text: expect.stringContaining("SyntaxError"),
    groups: [{ testIds: ["cart.test.js"], change: { line: 6, evidence: "proved" } }],
  });
});

test("a test that hangs is stopped, and its change is proved", async () => {
  const root = project(SHOP, { "cart.js": CART.replace("return weight", "for (;;);\n  return weight") });
  expect(await run(root, "--timeout", "3", "--prove", "--max-runs", "2")).toMatchObject({
    exit: 1,
    exitCode: null,
    text: expect.stringContaining("was stopped after 3 s"),
    groups: [{ change: { line: 10, evidence: "proved" } }],
  });
});

test("with no git, or no commit yet, the tests run and the brief says why it has no suspect", async () => {
  const root = scratch({ ...SHOP, "package.json": '{ "type": "module" }', "cart.js": BAD_SUM });
  expect(await run(root, "--prove")).toMatchObject({
    status: "failed",
    text: expect.stringContaining("in no git repository"),
  });
  git(root, "init");
  const { text, groups } = await run(root, "--prove");
  expect([groups[0].change, text]).toEqual([undefined, expect.stringContaining("no commit yet")]);
});

test("--base takes in commits, and an unknown one is refused", async () => {
  const root = project(SHOP, { "cart.js": BAD_SUM });
  git(root, "commit", "-am", "Break");
  expect((await run(root)).text).toContain("nothing differs from HEAD");
  expect((await run(root, "--base", "HEAD~")).groups).toMatchObject([{ change: { line: 2 } }]);
  expect(await run(root, "--base=--output=made")).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining("unknown-base"),
  });
});

test("any command works with --report, whose exit code outranks it and whose old report is not read", async () => {
  const root = project({ ...SHOP, "old.tap": "1..1\nok 1 a\n" }, { "cart.js": BAD_SUM });
  const tap = ["node", "--test", "--test-reporter=tap", "--test-reporter-destination=out.tap"];
  expect((await run(root, "--prove", "--report", "out.tap", "--", ...tap)).groups).toMatchObject([
    { change: { line: 2, evidence: "proved" } },
  ]);
  expect(await run(root, "--report", "old.tap", "--", "node", "-e", "")).toMatchObject({
    exit: 1,
    status: "incomplete",
  });
  const green = 'fs.copyFileSync("old.tap", "out.tap"); console.log("coverage too low"); process.exit(3)';
  expect(await run(root, "--report", "out.tap", "--", "node", "-e", green)).toMatchObject({
    status: "failed",
    text: expect.stringMatching(/exited with 3[\s\S]*coverage too low/),
  });
  expect((await run(root, "--report", "out.tap", "--", "no-such-program")).stderr).toContain("cannot-run");
});

test("--diff gives suspects for a report, in a package in a subfolder", () => {
  const root = project(
    { "shop/package.json": '{ "type": "module" }', "shop/cart.js": CART, "shop/cart.test.js": SHOP["cart.test.js"] },
    { "shop/cart.js": BAD_SUM },
  );
  const cwd = join(root, "shop");
  execSync("node --test --test-reporter=tap > out.tap || true", { cwd });
  const withDiff = (input) => runBuilt("test-delta", ["out.tap", "--diff", "-", "--json"], { cwd, input });
  expect(JSON.parse(withDiff(git(root, "diff")).stdout).groups).toMatchObject([
    { change: { file: "shop/cart.js", line: 2 } },
  ]);
  expect(withDiff(readFileSync(join(cwd, "cart.js")))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("bad-diff"),
  });
});

test("an environment is known by its marker, and is no part of the edit", async () => {
  // As changes, these would be over the limit, and there would be no suspect.
  const installed = Array.from({ length: 2001 }, (_, i) => [`tools/lib/python3.12/site-packages/m${i}.py`, ""]);
  const root = project(SHOP, { ...Object.fromEntries(installed), "tools/pyvenv.cfg": "", "cart.js": BAD_SUM });
  expect((await run(root)).groups).toMatchObject([{ change: { file: "cart.js", line: 2 } }]);
  write(root, { "tools/pyvenv.cfg": null });
  expect((await run(root)).text).toContain("The edit has 2002 changes");
});
