import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { commandOf, scratch } from "@tooling/testing";
import { expect, test, vi } from "vitest";
import { BAD_SUM, CART, CART_TESTS, git, project, run, SHOP, testsOf, write } from "../test-projects.js";

/** For each test's title, its change or verdict. */
async function proofOf(cwd, ...args) {
  return Object.fromEntries(
    (await run(cwd, "--prove", ...args)).groups.flatMap(({ testIds, change, verdict, testFile }) => {
      const places = change ? [change, ...(change.together ?? [])].map(({ file, line }) => `${file}:${line}`) : [];
      return testIds.map((id) => [
        id.split(" > ").at(-1),
        [change?.evidence ?? verdict, ...places, testFile].filter(Boolean).join(" "),
      ]);
    }),
  );
}

const livingAmong = (pids) =>
  execSync(`ps -o stat= -p ${pids} || true`, { encoding: "utf8" }).match(/^\s*[^Z\s]/gm) ?? [];

test.each([
  ["LF", (text) => text],
  ["CRLF, Latin-1 and no last line break", (text) => Buffer.from(`${text}// café`.replaceAll("\n", "\r\n"), "latin1")],
])("two bugs, a harmless change and an old failure, with %s", async (_, saved) => {
  const tests = testsOf("./cart.js", {
    ...CART_TESTS,
    both: "m.label(String(m.total([1]))) === '1'",
    old: "m.fee(1) === 5",
  });
  const edited = BAD_SUM.replace("toUpperCase", "toUpper").replace(
    "  return weight * 2;",
    "  const rate = 2;\n  return weight * rate;",
  );
  expect(
    await proofOf(
      project({ "cart.js": saved(CART), "cart.test.js": tests }, { "cart.js": saved(edited) }),
      "--max-runs",
      "7",
    ),
  ).toEqual({
    adds: "proved cart.js:2",
    shouts: "proved cart.js:6",
    both: "proved cart.js:6 cart.js:2",
    old: "failing-before",
  });
});

test("new, deleted, renamed and binary files", async () => {
  const reads = (file) => `(await import("node:fs")).readFileSync("${file}")`;
  const root = project(
    {
      ...SHOP,
      "a.test.js": testsOf("./cart.js", {
        logo: `${reads("logo.bin")}[1] === 1`,
        gone: reads("terms.txt"),
        moved: reads("list.txt"),
        fresh: '!(await import("node:fs")).existsSync("löck file")',
      }),
      "logo.bin": Buffer.from([0, 1]),
      "terms.txt": "terms",
      "list.txt": "one\ntwo\n",
    },
    {
      "logo.bin": Buffer.from([0, 2]),
      "terms.txt": null,
      "list.txt": null,
      "docs/list.txt": "one\ntwo\n",
      "löck file": "",
    },
  );
  expect(await proofOf(root, "--max-runs", "10")).toEqual({
    logo: "proved logo.bin:1",
    gone: "proved terms.txt:1",
    moved: "proved docs/list.txt:1",
    fresh: "proved löck file:1",
  });
});

test("a rename across files is undone together, and its faulty part comes first", async () => {
  const user = 'import { total } from "./cart.js";\n\nexport const bill = (prices) => total(prices) + 1;\n';
  const root = project(
    { "cart.js": CART, "bill.js": user, "bill.test.js": testsOf("./bill.js", { bills: "m.bill([1]) === 2" }) },
    { "cart.js": CART.replace("total", "sumOf"), "bill.js": user.replaceAll("total", "sumOf").replace("+ 1", "+ 2") },
  );
  expect((await proofOf(root)).bills).toMatch(/^proved bill.js:3 \S+:1 \S+:1$/);
});

test("a new test is not said to have failed before, and a changed one says so", async () => {
  const root = project(SHOP, {
    "cart.js": BAD_SUM,
    "cart.test.js": testsOf("./cart.js", { ...CART_TESTS, weighs: "m.fee(2) === 5" }),
    "new.test.js": testsOf("./cart.js", { wrong: 'm.label("b") === "b"' }),
  });
  expect(await proofOf(root, "--max-runs", "8")).toEqual({
    adds: "proved cart.js:2 changed",
    weighs: "proved cart.test.js:11 changed",
    wrong: "suspect new.test.js:1 new",
  });
});

test.each([1, 2])("a test that fails only %i times is flaky, and nothing is proved", async (times) => {
  const count = JSON.stringify(join(scratch(), "count"));
  const check = `m.total([]) === 0 && (fs.appendFileSync(${count}, "x"), fs.statSync(${count}).size > ${times})`;
  const root = project(
    { "cart.js": CART, "a.test.js": `import fs from "node:fs";\n${testsOf("./cart.js", { shaky: check })}` },
    { "cart.js": BAD_SUM },
  );
  expect(await proofOf(root)).toEqual({ shaky: "flaky" });
});

test("a workspace link leads to the copy's code, from a package in a subfolder", async () => {
  const root = project(
    {
      "lib/package.json": '{ "type": "module", "main": "cart.js" }',
      "lib/cart.js": CART,
      "app/package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
      "app/a.test.js": testsOf("@shop/lib", CART_TESTS),
    },
    { "lib/cart.js": BAD_SUM },
  );
  mkdirSync(join(root, "node_modules/@shop"), { recursive: true });
  symlinkSync("../../lib", join(root, "node_modules/@shop/lib"));
  expect(await proofOf(join(root, "app"))).toEqual({ adds: "proved lib/cart.js:2" });
});

test("a test of built files is not said to have failed before, and is proved when the script builds", async () => {
  const root = project(
    { ".gitignore": "dist", "cart.js": CART, "a.test.js": testsOf("./dist/cart.js", CART_TESTS) },
    { "cart.js": BAD_SUM, "dist/cart.js": BAD_SUM },
  );
  const { groups, text } = await run(root, "--prove");
  expect([groups[0].verdict, text]).toEqual([undefined, expect.stringContaining("built from the edit")]);
  write(root, { "package.json": '{ "type": "module", "scripts": { "test": "cp cart.js dist && node --test" } }' });
  expect(await proofOf(root)).toEqual({ adds: "proved cart.js:2" });
});

test("what --max-runs leaves stays a suspect, and the brief says so", async () => {
  const result = await run(project(SHOP, { "cart.js": BAD_SUM }), "--prove", "--max-runs", "1");
  expect(result).toMatchObject({
    reruns: 1,
    groups: [{ change: { evidence: "suspect" } }],
    text: expect.stringContaining("--max-runs"),
  });
});

test.each(["SIGKILL", "SIGTERM", "SIGINT"])(
  "after %s in a proof, the project is the same byte for byte and nothing is left",
  async (signal) => {
    const [notes, temporary] = [scratch(), scratch()];
    const pids = join(notes, "pids");
    // With the edit undone, it starts a process that leaves its group, and hangs.
    const hangs = `import { spawn } from "node:child_process";
import fs from "node:fs";
import { total } from "./cart.js";
if (total([1]) !== 1) throw new Error("wrong");
const child = spawn(process.execPath, ["-e", "setInterval(() => {}, 99)"], { detached: true });
fs.writeFileSync(${JSON.stringify(pids)}, [process.ppid, process.pid, child.pid].join());`;
    const root = project({ "cart.js": CART, "a.test.js": hangs }, { "cart.js": "// stashed" });
    git(root, "stash");
    write(root, { "cart.js": BAD_SUM, "staged.txt": "a", "loose.txt": "b" });
    git(root, "add", "staged.txt");
    const everything = () =>
      readdirSync(root, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && !entry.parentPath.endsWith(".kit"))
        .map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), "base64")]);
    const before = everything();

    const kit = spawn(process.execPath, [commandOf("test-delta"), "run", "--prove"], {
      cwd: root,
      env: { ...process.env, TMPDIR: temporary },
    });
    await vi.waitUntil(() => existsSync(pids) && readFileSync(pids, "utf8"), { timeout: 40_000 });
    const alive = () => livingAmong(readFileSync(pids, "utf8"));
    expect(alive()).toHaveLength(3);
    kit.kill(signal);
    await once(kit, "exit");
    await vi.waitFor(() => expect([alive(), readdirSync(temporary)]).toEqual([[], []]), { timeout: 15_000 });
    expect(everything()).toEqual(before);
  },
);

test("an old failure is told within the default number of reruns", async () => {
  const tests = testsOf("./cart.js", { ...CART_TESTS, old: "m.fee(1) === 5" });
  const root = project({ ...SHOP, "cart.test.js": tests }, { "cart.js": BAD_SUM.replace("toUpperCase", "trim") });
  expect(await proofOf(root)).toEqual({ adds: "proved cart.js:2", shouts: "proved cart.js:6", old: "failing-before" });
});

test("a test that needs an earlier one is proved with the whole command", async () => {
  const tests = testsOf("./cart.js", { first: "(globalThis.sum = m.total([1]))", second: "globalThis.sum === 1" });
  expect(await proofOf(project({ "cart.js": CART, "a.test.js": tests }, { "cart.js": BAD_SUM }))).toEqual({
    second: "proved cart.js:2",
  });
});

const STORED = 'fs.existsSync("sum") || fs.writeFileSync("sum", String(m.total([1])))';
test.each([
  [
    "reads an ignored file from the failing run",
    { second: `(${STORED}, fs.readFileSync("sum", "utf8") === "1")` },
    "sum",
  ],
  ["reads another file from the failing run", { second: `(${STORED}, fs.readFileSync("sum", "utf8") === "1")` }, ""],
])("a test that %s is proved in new copies", async (_, cases, ignored) => {
  const tests = `import fs from "node:fs";\n${testsOf("./cart.js", cases)}`;
  const root = project({ ".gitignore": ignored, "cart.js": CART, "a.test.js": tests }, { "cart.js": BAD_SUM });
  expect((await run(root, "--prove")).groups).toMatchObject([{ change: { line: 2, evidence: "proved" } }]);
});

test("a test that starts Python with an environment of its own is not said to have failed before", async () => {
  const report =
    '<testsuite name="pytest"><testcase file="test_a.py" classname="test_a" name="test_a"><failure message="no"/></testcase></testsuite>';
  const verdictOf = async (source) =>
    (
      await run(
        project({ "a.py": "A = 1\n", "test_a.py": source, "fixed.xml": report }, { "a.py": "A = 2\n" }),
        ...["--prove", "--report", "out.xml", "--", "cp", "fixed.xml", "out.xml"],
      )
    ).groups[0].verdict;
  expect(await verdictOf("def test_a():\n    assert False\n")).toBe("failing-before");
  expect(
    await verdictOf('import subprocess\ndef test_a():\n    subprocess.run(["a"], env={}, check=True)\n'),
  ).toBeUndefined();
});

test("a program is found by a relative path out of the project, and in a cache that the copy lacks", async () => {
  const root = project({ ...SHOP, ".gitignore": ".tox" }, { "cart.js": BAD_SUM });
  expect(await proofOf(root, "--", relative(root, process.execPath), "--test")).toEqual({ adds: "proved cart.js:2" });
  mkdirSync(join(root, ".tox"));
  symlinkSync(process.execPath, join(root, ".tox/node"));
  expect(await proofOf(root, "--", ".tox/node", "--test")).toEqual({ adds: "proved cart.js:2" });
});

test("a detached child of a test outlives neither the first run nor a rerun", async () => {
  const pids = join(scratch(), "pids");
  const starts = `import { spawn } from "node:child_process";
import fs from "node:fs";
const child = spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
child.unref();
fs.appendFileSync(${JSON.stringify(pids)}, child.pid + " ");\n`;
  const root = project({ ...SHOP, "cart.test.js": starts + SHOP["cart.test.js"] }, { "cart.js": BAD_SUM });
  const { reruns } = await run(root, "--prove");
  const started = readFileSync(pids, "utf8").trim().split(" ");
  expect([started.length, livingAmong(started)]).toEqual([reruns + 1, []]);
});
