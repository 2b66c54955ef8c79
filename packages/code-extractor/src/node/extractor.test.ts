import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codesOf, runBuilt, scratch } from "@tooling/testing";
import { expect, test } from "vitest";
import { loadLanguage } from "../tree-sitter/index.js";
import { createExtractor } from "./index.js";

test("scans a file once, and again when it has changed", () => {
  const root = scratch({ "a.c": "int f(void) { g(); }" });
  const code = createExtractor({ root });
  expect([code.extractFunction("a.c", { name: "f" }).ok, code.findCalls("./a.c").value.length]).toEqual([true, 1]);
  expect(code.stats()).toMatchObject({ hits: 1, misses: 1 });
  writeFileSync(join(root, "a.c"), "int other(void) {}");
  expect([code.listFunctions("a.c").value[0].name, code.stats().misses]).toEqual(["other", 2]);
});

test("the cache stays within its bound", () => {
  const code = createExtractor({ root: scratch({ "a.c": "int a(){}\n", "b.c": "int b(){}\n" }), maxCacheBytes: 60 });
  for (const file of ["a.c", "b.c", "a.c"]) code.open(file);
  expect(code.stats()).toEqual({ hits: 0, misses: 3, files: 1, bytes: 40 });
});

test("each fault of a file is named", async () => {
  const folder = scratch({
    "secret.c": "",
    "root/big.c": "x".repeat(99),
    "root/old.c": Buffer.from("/* \xe9 */", "latin1"),
    "root/a.py": "def f(): pass",
  });
  const root = join(folder, "root");
  symlinkSync(join(folder, "secret.c"), join(root, "link.c"));
  const code = createExtractor({ root, maxBytes: 50 });
  const files = ["../secret.c", join(folder, "none.c"), "link.c", "none.c", ".", "a\0", "big.c", "old.c", "a.py"];
  expect(files.flatMap((file) => codesOf(code.listFunctions(file))).join(" ")).toBe(
    "outside-root outside-root outside-root file-not-found unreadable-file unreadable-file too-large not-utf8 no-grammar",
  );
  expect(createExtractor({ root, languages: [await loadLanguage("python")] }).listFunctions("a.py").value).toHaveLength(
    1,
  );
});

test("the command lists past a bad file, and shows a function and a call", () => {
  const cwd = scratch({ "a.c": "int f(void) {\n  g(1);\n}\n", "b.py": "def p():\n  pass\n" });
  const run = (...args) => runBuilt("code-extractor", args, { cwd });
  expect(run("list", "no.c", "a.c", "b.py")).toMatchObject({
    status: 1,
    stdout: "a.c:1-3 f\nb.py:1-2 p\n",
    stderr: expect.stringContaining("no.c unreadable-file"),
  });
  expect(run("function", "a.c", "2").stdout).toBe("1: int f(void) {\n2:   g(1);\n3: }\n");
  expect(run("call", "a.c", "2", "--context", "0").stdout).toBe("2: >>>   g(1);\n");
  expect([run("function", "a.c", "h").status, run("call", "a.c").status]).toEqual([1, 2]);
});

test("open gives an index of one's own as it is", () => {
  const own = { source: "def f(): pass", extra: true };
  const languages = [{ name: "python", indexSource: () => ({ ok: true, value: own, diagnostics: [] }) }];
  expect(createExtractor({ root: scratch({ "a.py": own.source }), languages }).open("a.py").value).toBe(own);
});
