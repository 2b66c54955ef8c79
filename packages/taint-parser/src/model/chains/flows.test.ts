import { unwrap } from "@kit/core";
import { codesOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { analyzeChains, findFlows } from "../../harness/index.js";

const PUT = { "put.c": "void put(char *s) {\n  strcpy(name, s);\n}" };

/** With a stand-in that says yes when it has seen `getenv` or `v[1]`. The flows pass through JSON, as in a log. */
async function analyze(files, { flows, ...options } = {}) {
  const found = flows ? { value: flows } : findFlows(files, { sinks: ["strcpy"], ...options });
  const prompts = [];
  const analysis = await analyzeChains({
    flows: JSON.parse(JSON.stringify(found.value)),
    diagnostics: found.diagnostics,
    functions: options.functions,
    files: Object.keys(files),
    sources: (file) => files[file],
    async model(messages) {
      prompts.push(messages.at(-1).content);
      const isTainted = messages.some(({ content }) => /getenv|v\[1\]/.test(content));
      return { text: `{"vulnerability_found":${isTainted}}\nFINDINGS=[]` };
    },
  });
  const chains = analysis.chains.map(({ chain, verdict }) => `${chain.slice(0, -1).join(" ")}: ${verdict}`);
  return { ...analysis, judged: chains, shown: prompts.join("\n") };
}

test.each([
  [
    "two files with main",
    { "a.c": 'int main() { put("x"); }', "b.c": "int main(int n, char **v) { put(v[1]); }" },
    ["main put: safe", "main put: vulnerable"],
  ],
  [
    "two static functions",
    {
      "a.c": 'static void handle() { put("x"); }\nvoid a() { handle(); }',
      "b.c": 'static void handle() { put(getenv("X")); }\nvoid b() { handle(); }',
    },
    ["a handle put: safe", "b handle put: vulnerable"],
  ],
  [
    "two #if branches",
    { "a.c": '#if A\nvoid f() { put("x"); }\n#else\nvoid f() { put(getenv("X")); }\n#endif\nint main() { f(); }' },
    ["main f put: safe", "main f put: vulnerable"],
  ],
  [
    "two signatures of one body",
    { "a.c": '#if A\nvoid f(char *s) {\n#else\nvoid g(char *s) {\n#endif\n put(s); }\nint main() { f(getenv("X")); }' },
    ["g put: safe", "main f put: vulnerable"],
  ],
  [
    "overloads, on one line",
    { "a.cpp": 'void f(int) { put("x"); } void f(char **v) { put(v[1]); }' },
    ["f put: safe", "f put: vulnerable"],
  ],
  [
    "an overload in another file",
    { "a.cpp": 'void f(int) {}\nint main() { f(getenv("X")); }', "b.cpp": "void f(char *s) { put(s); }" },
    ["main f put: vulnerable"],
  ],
  [
    "a cycle that nothing calls",
    { "a.c": 'int main() { put("x"); }\nvoid a() { b(); }\nvoid b() { a(); put(getenv("X")); }' },
    ["main put: safe", "b put: vulnerable", "b a b put: vulnerable"],
  ],
  [
    "a function that leads to the sink only through its caller",
    { "a.c": 'int main() { a("x"); }\nvoid a(char *s) { put(s); b(); }\nvoid b() { a(getenv("X")); }' },
    ["main a put: safe", "main a b a put: vulnerable"],
  ],
  [
    "a fallback that some builds go without",
    { "a.c": '#ifndef HAVE_PUT\nvoid put(char *s) {}\n#endif\nint main() { put(getenv("X")); }' },
    ["main put: vulnerable"],
  ],
  [
    "a file's own function before another's",
    { "a.c": 'void put(char *s) {}\nint main() { put(getenv("X")); }' },
    ["put: safe"],
  ],
  [
    "another file's static function",
    { "a.c": 'int main() { f(getenv("X")); }', "b.c": "static void f(char *s) { put(s); }" },
    ["f put: safe"],
  ],
  [
    "a static function of an included file",
    {
      "a.c": '#include "all.h"\nint main() { f(getenv("X")); }',
      "all.h": '#include "../lib/b.c"',
      "lib/b.c": "static void f(char *s) { put(s); }",
    },
    ["main f put: vulnerable"],
  ],
  [
    "a header that nothing is seen to include",
    { "a.c": 'int main() { f(getenv("X")); }', "b.h": "static inline void f(char *s) { put(s); }" },
    ["main f put: vulnerable"],
  ],
  [
    "macros",
    {
      "a.c":
        '#define COPY(s) do { \\\r\n log(#s); strcpy(b, s); } while (0)\r\n#define set put\nint main() { COPY(getenv("X")); }\nvoid f(char **v) { set(v[1]); }',
    },
    ["f set put: vulnerable", "main COPY: vulnerable"],
  ],
  [
    "a static function that some builds go without",
    { "a.c": '#ifdef TEST\nstatic void put(char *s) {}\n#endif\nint main() { put(getenv("X")); }' },
    ["main put: vulnerable"],
  ],
  [
    "a macro with no brackets",
    {
      "a.h": "#define SAVE put(s)\n#define SET ::put",
      "a.cpp": '#include "a.h"\nint main() { s = getenv("X"); SAVE; }\nvoid f() { /* SAVE */ }',
    },
    ["SET put: safe", "main SAVE put: vulnerable"],
  ],
  [
    "a macro that calls its argument",
    { "a.c": '#define DO(f, x) f(x)\nint main() { DO(put, getenv("X")); }' },
    ["main put: vulnerable"],
  ],
  [
    "functions that a macro defines",
    { "a.c": 'SYSCALL_DEFINE1(set, char **, v) { put(v[1]); }\n\n\nstatic HOOK(x) { strcpy(b, "x"); }' },
    ["SYSCALL_DEFINE1(set) put: vulnerable", "HOOK(x): safe"],
  ],
  [
    "a macro's argument that is the name of a function",
    { "a.c": 'PHP_FUNCTION(put) { strcpy(b, "x"); }\n\n\nint main() { put(getenv("X")); }' },
    ["main put: vulnerable", "PHP_FUNCTION(put): safe"],
  ],
  [
    "a macro's argument that is the name of a macro",
    { "a.c": '#define set put\nPHP_FUNCTION(set) { getenv("X"); }' },
    ["set put: safe"],
  ],
  ["a name in brackets", { "a.c": 'int main() { (put)(getenv("X")); }' }, ["main put: vulnerable"]],
  [
    "a template's arguments",
    { "a.cpp": 'int main() { put<sizeof(int) + 1>(getenv("X")); }' },
    ["main put: vulnerable"],
  ],
  [
    "a CUDA kernel",
    { "a.cu": '__global__ void k(char *s) { put(s); }\nint main() { k<<<(n + 1) / 2, 2>>>(getenv("X")); }' },
    ["main k put: vulnerable"],
  ],
])("%s", async (_name, files, judged) => {
  const analysis = await analyze({ ...PUT, ...files });
  expect([analysis.judged, codesOf(analysis)]).toEqual([judged, []]);
  expect(analysis.findings.filter(({ meta }) => meta.grounding !== "confirmed")).toEqual([]);
});

test.each([
  ["another file's static function", "b.c", "static int read(int fd) { return unrelated; }", false],
  ["a method", "b.cpp", "int File::read(int fd) { return unrelated; }", false],
  ["another file's function", "b.c", "int read(int fd) { return unrelated; }", true],
])("the sink read, beside %s", async (_name, file, text, isShown) => {
  const { shown } = await analyze({ "a.c": "void f() { read(0, b, 9); }", [file]: text }, { sinks: ["read"] });
  expect([shown.includes("unrelated"), shown.includes(">>> void f")]).toEqual([isShown, !isShown]);
});

test.each([
  ["std::memcpy", [2, 3], ["member-calls-skipped"]],
  ["memcpy", [2, 3, 4], ["member-calls-skipped"]],
  ["Pool::memcpy", [3, 5], []],
  ["std::memmove", [], ["sink-not-called"]],
])("the calls of the sink %s", async (sink, lines, codes) => {
  const files = { "a.cpp": "void f() {\n std::memcpy(a);\n memcpy(a);\n my::memcpy(a);\n pool.memcpy(a);\n}" };
  const analysis = await analyze(files, { sinks: [sink] });
  expect([analysis.chains.map((chain) => chain.sink.line), codesOf(analysis)]).toEqual([lines, codes]);
});

test.each([
  ["a namespace that a macro opens", 'NAMESPACE(n) { void f() { put(getenv("X")); } }', {}, "put (line 1)"],
  [
    "a function that a macro defines and that is no entry point",
    'HANDLER(get) { put(getenv("X")); }\nint main() { put("x"); }',
    { entries: ["main"] },
    "HANDLER(get) (line 1)",
  ],
  ["a file that ends in a comment", '/* void f() { put(getenv("X")); }', {}, "could not be scanned"],
  ["too few chains", 'void f() { put("x"); }\nvoid g() { put(getenv("X")); }', { maxChains: 1 }, "g (line 2)"],
  [
    "a handler in a table",
    'void g() { put(getenv("X")); }\nfn table[] = { g };\nint main() { put("x"); table[0](); }',
    { entries: ["main"] },
    "g (line 1)",
  ],
])("%s is named, as an error of the analysis", async (_name, text, options, named) => {
  const { diagnostics } = await analyze({ ...PUT, "a.c": text }, options);
  expect(diagnostics).toContainEqual(
    expect.objectContaining({
      code: "not-shown",
      severity: "error",
      file: "a.c",
      message: expect.stringContaining(named),
    }),
  );
});

test.each([
  ["TEST(a, b)", "n::TEST(a, b)"],
  ["NAN_METHOD(Db::Open)", "n::NAN_METHOD(Db::Open)"],
])("%s is an entry point, and its body is shown", async (entry, name) => {
  const files = { "a.cpp": `namespace n {\n${entry} {\n strcpy(b, getenv("X"));\n}\n}` };
  const analysis = await analyze(files, { entries: [entry] });
  expect([analysis.judged, codesOf(analysis), analysis.shown]).toEqual([
    [`${name}: vulnerable`],
    [],
    expect.stringContaining(`2: ${entry} {`),
  ]);
});

test("a sink's name in brackets is a call of it", async () => {
  const analysis = await analyze({ "a.cpp": 'int main() {\n (std::strcpy)(b, getenv("X"));\n}' });
  expect([analysis.judged, codesOf(analysis), analysis.shown]).toEqual([
    ["main: vulnerable"],
    [],
    expect.stringContaining("2: >>>"),
  ]);
});

test("a file of statements that a function includes is named", async () => {
  const analysis = await analyze({
    ...PUT,
    "a.c": 'int main() {\n#include "ops.def"\n}',
    "ops.def": 'put(getenv("X"));',
  });
  expect(analysis.diagnostics).toMatchObject([{ code: "not-shown", file: "ops.def" }]);
});

const TWO_MAINS = { ...PUT, "a.c": 'int main() { put("x"); }', "b.c": "\nint main(int n, char **v) { put(v[1]); }" };
const flowsTo = (file, ...chains) => [{ vd: { file, line: 2, sink: "strcpy" }, chains }];

test.each([
  [
    "has a chain for each meaning",
    {},
    [
      ["main", "put"],
      ["main", "put"],
    ],
    ["safe", "vulnerable"],
    ["ambiguous-function"],
  ],
  [
    "is settled by the line of its call",
    {},
    [{ function_chain: ["main", "put"], function_call_line: [2] }],
    ["vulnerable"],
    [],
  ],
  [
    "is settled by its place",
    { functions: [{ name: "main", file: "b.c", line: 2 }] },
    [["main", "put"]],
    ["vulnerable"],
    [],
  ],
])("an ambiguous name in another tool's flow %s", async (_name, options, chains, verdicts, codes) => {
  const analysis = await analyze(TWO_MAINS, { flows: flowsTo("put.c", ...chains), ...options });
  expect([analysis.chains.map(({ verdict }) => verdict), codesOf(analysis)]).toEqual([verdicts, codes]);
});

test("a name with too many meanings leaves an inconclusive chain", async () => {
  const mains = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`${i}.c`, 'int main() { put("x"); }']));
  const analysis = await analyze({ ...PUT, ...mains }, { flows: flowsTo("put.c", ["main", "put"]) });
  expect([analysis.judged.at(-1), codesOf(analysis)]).toEqual([
    "main put: inconclusive",
    ["ambiguous-function", "ambiguous-chain"],
  ]);
});

test.each([
  ["/workspace/x/ta/put.c", "safe", ["path-matched"]],
  ["C:\\x\\ta\\put.c", "safe", ["path-matched"]],
  ["/workspace/put.c", "inconclusive", ["path-ambiguous", "source-missing"]],
  ["/workspace/ta/output.c", "inconclusive", ["source-missing"]],
])("a flow that names %s", async (file, verdict, codes) => {
  const analysis = await analyze({ "ta/put.c": PUT["put.c"], "host/put.c": "" }, { flows: flowsTo(file, ["put"]) });
  expect([analysis.chains[0].verdict, codesOf(analysis)]).toEqual([verdict, codes]);
});

test("3,000 methods of one name that call each other are all in a chain or named", () => {
  const classes = Array.from({ length: 3000 }, (_, i) => `struct C${i} { void run() { next->run(); gets(b); } };`);
  const { value, diagnostics } = findFlows({ "a.cpp": classes.join("\n") }, { sinks: ["gets"] });
  const named = diagnostics.at(-1).message.match(/C\d+::run/g);
  expect(
    new Set([...value.flatMap(({ chains }) => chains.flatMap((chain) => chain.slice(0, -1))), ...named]).size,
  ).toBe(3000);
});

const NAMES = ["main", "a", "b", "c", "handle"];
const programs = fc.array(
  fc.record({
    file: fc.constantFrom("x.c", "y.c", "z.c", "w.cpp"),
    name: fc.constantFrom(...NAMES),
    isStatic: fc.boolean(),
    calls: fc.uniqueArray(fc.constantFrom(...NAMES, "strcpy"), { maxLength: 3 }),
  }),
  { minLength: 1, maxLength: 9, size: "max" },
);

test("in any call graph, every definition on a path to a sink is shown to the model or named", async () => {
  await fc.assert(
    fc.asyncProperty(programs, fc.constantFrom(1, 3, 60), async (definitions, maxChains) => {
      const files = {};
      for (const [id, each] of definitions.entries()) {
        const before = files[each.file] ?? "";
        Object.assign(each, { mark: `mark_${id};`, line: before.split("\n").length });
        const body = each.calls.map((name) => `${name}();`).join(" ");
        files[each.file] = `${before}${each.isStatic ? "static " : ""}void ${each.name}() { ${each.mark} ${body} }\n`;
      }
      // As a linker has it: in C a file's own definition wins, and in C++ it is one overload among all.
      const calleesOf = ({ file, calls }) =>
        calls.flatMap((name) => {
          const visible = definitions.filter((each) => each.name === name && (each.file === file || !each.isStatic));
          const own = visible.filter((each) => each.file === file);
          return own.length > 0 && file.endsWith(".c") ? own : visible;
        });
      const onPath = new Set(definitions.filter(({ calls }) => calls.includes("strcpy")));
      for (const callee of onPath)
        for (const each of definitions) if (calleesOf(each).includes(callee)) onPath.add(each);

      const { shown, diagnostics, chains } = await analyze(files, { maxChains });
      const isNamed = ({ file, name, line }) =>
        diagnostics.some(
          (each) =>
            each.code === "not-shown" &&
            each.severity === "error" &&
            each.file === file &&
            each.message.includes(` ${name} (line ${line})`),
        );
      // The lines around a marked call do not count.
      const whole = shown.replace(/^\d+: (?:>>>| {3}) .*/gm, "");
      const seen = definitions.filter((each) => whole.includes(each.mark) !== isNamed(each));
      expect(new Set(seen)).toEqual(onPath);
      expect(chains.filter(({ verdict }) => verdict !== "safe")).toEqual([]);
    }),
  );
});

test("findFlows reads any text around a define without failing", () => {
  const pieces = fc.constantFrom(
    "#define ",
    "M",
    "(",
    ")",
    "\\\n",
    "\n",
    "gets",
    " ",
    "{",
    "}",
    '"',
    "/*",
    "*/",
    "#",
    "void f",
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 40, size: "max" }), (parts) => {
      const text = parts.join("");
      for (const { vd } of unwrap(findFlows({ "a.c": text }, { sinks: ["gets"] })))
        expect(text.split("\n")[vd.line - 1]).toContain("gets");
    }),
  );
});
