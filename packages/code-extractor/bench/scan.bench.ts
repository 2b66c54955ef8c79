// listFunctions beside universal-ctags, which must be on PATH, and tree-sitter's WebAssembly build.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { findCalls, listFunctions } from "@kit/code-extractor";
import { createExtractor } from "@kit/code-extractor/node";
import { measure, ms, packageFolder, printTable, sqlitePath, times } from "@tooling/bench";
import { Language, Parser } from "web-tree-sitter";
import { compareWithCtags, runCtags } from "./ctags.js";

const file = sqlitePath();
await Parser.init();
const parser = new Parser().setLanguage(
  await Language.load(join(packageFolder("tree-sitter-c@0.24.1"), "tree-sitter-c.wasm")),
);
const extractor = createExtractor({ root: dirname(file) });
const took = measure(
  {
    kit: () => listFunctions(readFileSync(file, "utf8")),
    ctags: () => runCtags(file, "c"),
    treeSitter: () => parser.parse(readFileSync(file, "utf8"))?.delete(),
    cached: () => extractor.extractFunction(file, { name: "sqlite3_open" }),
  },
  5,
);
const probe = `
  import { listFunctions } from "@kit/code-extractor";
  const source = (await import("node:fs")).readFileSync(process.argv[1], "utf8");
  gc();
  await new Promise((settled) => setTimeout(settled, 200));
  const before = process.memoryUsage.rss();
  listFunctions(source);
  console.log(process.memoryUsage.rss() - before);`;
const extra = Number(
  execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", probe, file], {
    cwd: import.meta.dirname,
  }),
);
printTable("sqlite3.c", [
  {
    listFunctions: ms(took.kit),
    "ctags ÷ Kit": times(took.ctags / took.kit),
    "tree-sitter ÷ Kit": times(took.treeSitter / took.kit),
    "Extra memory ÷ file": times(extra / statSync(file).size),
    "Cached extractFunction": ms(took.cached),
    Scans: extractor.stats().misses,
  },
]);

const shapes = {
  "functions on one line": "int f(int a) { return g(a); } ",
  "nested braces": "{",
  "nested brackets": "f(",
  "nested namespaces": "namespace n { void f() {} ",
  "nested #if": "#if A\nint f() {\n",
  "one declaration": "a<b, ",
};
printTable(
  "Growth (findCalls, as C++)",
  Object.entries(shapes).map(([Source, unit]) => {
    const [small, large] = [2e5, 2e6].map((size) => unit.repeat(size / unit.length)) as [string, string];
    const growth = measure(
      {
        small: () => findCalls(small, "g", { language: "cpp" }),
        large: () => findCalls(large, "g", { language: "cpp" }),
      },
      3,
    );
    return { Source, "2 MB": ms(growth.large), "÷ 200 KB": times(growth.large / growth.small) };
  }),
);

const codeBases = [
  ["SQLite (C)", "better-sqlite3@12.11.1", /sqlite3\/sqlite3\.c$/, "c"],
  ["libgit2 with zlib and PCRE (C)", "nodegit@0.27.0", /libgit2\/(?:src|deps)\/.*\.c$/, "c"],
  ["RE2 and Abseil (C++)", "re2@1.21.4", /vendor\/.*\.(?:cc|h)$/, "cpp"],
] as const;
printTable(
  "Agreement with ctags",
  codeBases.map(([name, tarball, pattern, language]) => {
    const folder = packageFolder(tarball);
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => pattern.test(path));
    const results = files.map((path) => compareWithCtags(join(folder, path), language));
    const missed = results.flatMap((result) => result.missed);
    const macros = missed.filter((tag) => /^[A-Z_\d]{3,}$/.test(tag.name)).length;
    const tags = results.reduce((sum, result) => sum + result.tags, 0);
    return {
      "Code base": name,
      "ctags' functions": tags,
      "Named after a macro": macros,
      "Of the rest, agreed": `${tags - missed.length} of ${tags - macros}`,
      "Only Kit": results.flatMap((result) => result.beyond).length,
    };
  }),
);
