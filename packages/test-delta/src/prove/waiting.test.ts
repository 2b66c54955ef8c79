// What a proof gives while it runs, when it is cut short, and at its end.
import { execFileSync } from "node:child_process";
import { callCommand } from "@tooling/testing/call-command";
import { expect, test } from "vitest";
import { runTests } from "../../dist/node.js";
import { BAD_SUM, CART, git, project, run, SHOP, testsOf, write } from "../test-projects.js";

test("the first brief comes before any rerun, and an interrupted proof keeps it", async () => {
  const [told, interrupt] = [[], new AbortController()];
  const result = await runTests({
    cwd: project(SHOP, { "cart.js": BAD_SUM }),
    prove: true,
    signal: interrupt.signal,
    onProgress: (text) => told.push(text) === 2 && interrupt.abort(),
  });
  expect(told).toEqual([expect.stringContaining("**suspect** `cart.js:2`"), expect.stringMatching(/^Rerun 1: 1 test/)]);
  expect(result).toMatchObject({
    value: { groups: [{ change: { line: 2, evidence: "suspect" } }], text: expect.stringContaining("interrupted") },
    diagnostics: [{ code: "interrupted", severity: "warning" }],
  });
});

test("--max-time ends a rerun that hangs", async () => {
  const hangs = "export const total = () => {\n  for (;;);\n};\n";
  const root = project({ ...SHOP, "cart.js": hangs }, { "cart.js": BAD_SUM });
  expect(await run(root, "--prove", "--max-time", "2")).toMatchObject({
    groups: [{ change: { evidence: "suspect" } }],
    text: expect.stringContaining("the time was up after 2 s"),
  });
});

test.each([
  ["changed line", CART, BAD_SUM, 1],
  ["deleted line", CART.replace("  return prices", "  prices = prices.map(Math.abs);\n$&"), CART, 3],
])("a proved %s has its commit, and a patch that undoes just it", async (_, before, after, sum) => {
  const root = project({
    "cart.js": before,
    "a.test.js": testsOf("./cart.js", { adds: `m.total([-1, 2]) === ${sum}` }),
  });
  const commits = [after, after.replace("weight * 2", "2 * weight")].map((cart) => {
    write(root, { "cart.js": cart });
    git(root, "commit", "-am", "Step");
    return git(root, "rev-parse", "HEAD").trim();
  });
  const { change } = (await run(root, "--prove", "--base", "HEAD~2")).groups[0];
  expect(change.commit).toBe(commits[0]);
  execFileSync("git", ["apply"], { cwd: root, input: change.patch });
  expect(git(root, "diff", "--stat", "HEAD~2")).toContain("1 insertion(+), 1 deletion(-)");
  expect((await run(root)).status).toBe("passed");
});

test("annotations mark the line, and no title becomes a command", async () => {
  const tests = testsOf("./a,b.js", { "adds 100%\n::error::forged": "m.total([1]) === 1" });
  const cwd = project({ "a,b.js": CART, "a.test.js": tests }, { "a,b.js": BAD_SUM });
  const { stdout } = await callCommand("test-delta", ["run", "--prove", "--annotations"], { cwd });
  const live = stdout.replace(/^::stop-commands::(.+)\n[\s\S]*\n::\1::\n/, "");
  expect(live).toMatch(/^::error file=a%2Cb\.js,line=2,title=Breaks 1 test::a\.test\.js > adds 100%25[^\n]*\n$/);
});

test("a patch leaves alone what the user wrote during the proof", async () => {
  const cwd = project(SHOP, { "cart.js": BAD_SUM });
  const more = "export const later = 1;\n";
  const onProgress = (text) => text.startsWith("Rerun 1") && write(cwd, { "cart.js": BAD_SUM + more });
  const { value } = await runTests({ cwd, prove: true, onProgress });
  expect(value.groups[0].change.patch.match(/^[-+] .*|later/gm)).toEqual([
    expect.stringContaining("sum - price"),
    expect.stringContaining("sum + price"),
  ]);
});

test("a test that passes only in a copy's first run proves nothing", async () => {
  const tests = testsOf("node:fs", { makes: 'm.mkdirSync(".cache") === undefined' });
  const root = project(
    { ".gitignore": ".cache", "cart.js": CART, "a.test.js": `import "./cart.js";\n${tests}` },
    { "cart.js": BAD_SUM, ".cache/old": "" },
  );
  const [{ change, verdict }] = (await run(root, "--prove", "--max-runs", "20")).groups;
  expect([change?.evidence, verdict]).toEqual(["suspect", undefined]);
});

test("a deletion's commit is the one on the side branch, not a merge that came between", async () => {
  const before = CART.replace("  return prices", "  prices = prices.map(Math.abs);\n$&");
  const root = project({ "cart.js": before, "a.test.js": testsOf("./cart.js", { adds: "m.total([-1, 2]) === 3" }) });
  const commit = (cart) => {
    write(root, { "cart.js": cart });
    git(root, "commit", "-am", "Step");
    return git(root, "rev-parse", "HEAD").trim();
  };
  git(root, "branch", "start");
  git(root, "branch", "side");
  commit(before.replace("weight * 2", "2 * weight"));
  git(root, "switch", "side");
  const deletion = commit(CART);
  git(root, "switch", "-");
  git(root, "merge", "side");
  expect((await run(root, "--prove", "--base", "start")).groups[0].change.commit).toBe(deletion);
});
