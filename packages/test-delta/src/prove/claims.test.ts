// What a brief may claim of an edit.
import { expect, test } from "vitest";
import { BAD_SUM, CART, CART_TESTS, git, project, run, SHOP, testsOf, write } from "../test-projects.js";

test("the edit starts at the merge base, and an unknown base gets advice", async () => {
  const root = project({ ...SHOP, "cart.js": BAD_SUM });
  git(root, "branch", "work");
  write(root, { "cart.js": CART });
  git(root, "commit", "-am", "Repair");
  git(root, "update-ref", "refs/remotes/origin/trunk", "HEAD");
  git(root, "checkout", "work");
  const { groups } = await run(root, "--prove", "--base", "origin/trunk");
  expect([groups[0].change, groups[0].verdict]).toEqual([undefined, "failing-before"]);
  expect((await run(root, "--base", "trunk")).stderr).toContain('Try "origin/trunk"');
  expect((await run(root, "--base", "other")).stderr).toContain("git fetch");
});

const manifest = (fields) => JSON.stringify({ type: "module", ...fields }, null, 2);
const lock = (version) => Array.from({ length: 2500 }, (_, i) => `p${i}:\n  version ${version}\n`).join("");

test.each([
  [{ dependencies: { pad: "^2.0.0" } }, "2", { change: { file: "package.json", evidence: "suspect" } }],
  [{}, "2", { change: { file: "yarn.lock", evidence: "suspect" } }],
  [{ version: "1.0.1" }, "1", { verdict: "failing-before" }],
])("a test that fails without the edit, which has %j and a lock file of version %s", async (fields, version, group) => {
  const before = { version: "1.0.0", dependencies: { pad: "^1.0.0" } };
  const root = project(
    { ...SHOP, "cart.js": BAD_SUM, "package.json": manifest(before), "yarn.lock": lock("1") },
    { "package.json": manifest({ ...before, ...fields }), "yarn.lock": lock(version) },
  );
  const { groups, text } = await run(root, "--prove", "--", "node", "--test");
  expect([groups, text.includes("cannot be undone")]).toMatchObject([[group], "change" in group]);
});

test("a changed test script is proved", async () => {
  const scripts = (test) => ({ "package.json": manifest({ scripts: { test } }) });
  const root = project(
    { ...scripts("RATE=2 node --test"), "a.test.js": testsOf("node:process", { rate: 'm.env.RATE === "2"' }) },
    scripts("node --test"),
  );
  expect((await run(root, "--prove")).groups).toMatchObject([{ change: { file: "package.json", evidence: "proved" } }]);
});

test("state that one test leaks to another is proved, and is not flaky", async () => {
  const source = "const DEFAULTS = { rate: 2 };\nexport const conf = (given) => Object.assign({}, DEFAULTS, given);\n";
  const tests = testsOf("./conf.js", { sets: "m.conf({ rate: 5 })", reads: "m.conf().rate === 2" });
  const root = project({ "conf.js": source, "a.test.js": tests }, { "conf.js": source.replace("{}, ", "") });
  expect((await run(root, "--prove")).groups).toMatchObject([
    { change: { file: "conf.js", line: 2, evidence: "proved" } },
  ]);
});

test("a passing run names the tests that the edit deleted or skipped", async () => {
  const { adds: _, ...rest } = CART_TESTS;
  const root = project(SHOP, {
    "cart.test.js": testsOf("./cart.js", rest).replace('test("shouts"', 'test.skip("shouts"'),
  });
  const { status, text } = await run(root);
  expect([status, text]).toEqual([
    "passed",
    expect.stringContaining(
      "- Deleted by this edit: `cart.test.js > adds`\n- Skipped by this edit: `cart.test.js > shouts`",
    ),
  ]);
});

test("a change is shown by its code", async () => {
  const root = project(
    { ...SHOP, "cart.js": CART.replace("  return prices", "  // One\n  // Two\n  // Three\n$&") },
    { "cart.js": BAD_SUM },
  );
  const { text } = await run(root);
  expect([text.includes("had `sum + price`"), text.includes("One")]).toEqual([true, false]);
});

const CHECK = `import { fee, total } from "./cart.js";
const faults = [total([1, 2]) !== 3, fee(2) !== 5].filter(Boolean).length;
console.log(faults + " failed in " + performance.now().toFixed(3) + " ms");
process.exit(1);
`;
test.each([
  ["one more", BAD_SUM, undefined],
  ["no more", CART.replace("toUpper", "toLower"), "failing-before"],
])("a runner with no listener had a failure, and the edit adds %s", async (_, cart, verdict) => {
  const root = project({ "cart.js": CART, "check.js": CHECK }, { "cart.js": cart });
  const { groups, text } = await run(root, "--prove", "--", "node", "check.js");
  expect([groups[0].verdict, text.includes("No runner reported")]).toEqual([verdict, true]);
});

test("a command that goes to the project's absolute path runs in the copy, and a script that does is not trusted", async () => {
  const check = 'import { total } from "./cart.js";\nprocess.exit(total([1, 2]) === 3 ? 0 : 1);\n';
  const root = project({ "cart.js": CART, "check.js": check }, { "cart.js": BAD_SUM });
  const script = `cd ${root} && node check.js`;
  expect((await run(root, "--prove", "--", "sh", "-c", script)).groups[0].change.evidence).toBe("proved");
  write(root, { "ci.sh": script });
  git(root, "add", "ci.sh");
  git(root, "commit", "-m", "Add a script");
  expect((await run(root, "--prove", "--", "sh", "ci.sh")).text).toContain("holds its absolute path");
});
