import { unwrap } from "@kit/core";
import { codesOf } from "@tooling/testing";
import { expect, test } from "vitest";
import { indexSource } from "../index.js";

const LANGUAGES = ["c", "cpp"];
const indexOf = (source, language = "cpp") => unwrap(indexSource(source, { language }));
const defined = (source, language) =>
  unwrap(indexOf(source, language).listDefinitions())
    .map((f) => `${f.name} ${f.startLine}-${f.endLine}`)
    .join("; ");

test.each([
  ["SYSCALL_DEFINE2(foo, int, a,\n char __user *, b)\n{\n return g(a);\n}", "SYSCALL_DEFINE2(foo) 1-5"],
  ["SYSCALL_DEFINE1(close, fd_t, fd) { g(); }", "SYSCALL_DEFINE1(close) 1-1"],
  ["PHP_FUNCTION(strlen) { g(); }", "PHP_FUNCTION(strlen) 1-1"],
  ["static\nDEFINE_HOOK(x) { int a, b = g(); }", "DEFINE_HOOK(x) 1-2"],
  ["TEST( a,b ) {}\nTEST(a, c) { g(); };\nint f(void) {}", "TEST(a, b) 1-1; TEST(a, c) 2-2; f 3-3"],
  ['TEST_CASE("a, b", "[c]") { SECTION("d") { g(); } }', 'TEST_CASE("a, b", "[c]") 1-1'],
  ["DEFINE(void, run, (int a)) { g(); }", "DEFINE(run) 1-1"],
  ["HANDLER(struct req *r) { g(); }\nSETUP() { g(); }", "HANDLER(struct req *r) 1-1; SETUP() 2-2"],
  ["REGISTER(x)\nHOOK(y) LOCKS(m) { g(); }", "HOOK(y) 2-2"],
  ["CLASS_METHOD(a, b) { g(); }\nFREE_STRUCT(a) { if (p) g(); }", "CLASS_METHOD(a, b) 1-1; FREE_STRUCT(a) 2-2"],
  ["#if A\nHOOK(a) {\n#else\nHOOK(b) {\n#endif\n g(); };", "HOOK(a) 2-6; HOOK(b) 4-6"],
  ["#if A\nHOOK(a)\n#else\nint f(void)\n#endif\n{ g(); }", "HOOK(a) 2-6; f 4-6"],
  ["HOOK(a) {\n g();", "HOOK(a) 1-2"],
])("a macro defines %j", (source, functions) => {
  for (const language of LANGUAGES) expect(defined(source, language)).toBe(functions);
});

test.each([
  ["namespace n { TEST(a, b) { using namespace m; auto f = [](int) {}; } }", "n::TEST(a, b) 1-1"],
  ["class C { TEST_METHOD(m) { g(); } };", "C::TEST_METHOD(m) 1-1"],
  ["TEST(a, b) {\n struct L { void m() {} };\n}", "TEST(a, b) 1-3; L::m 2-2"],
  ["TEST(a, b) try {\n} catch (...) {\n}", "TEST(a, b) 1-3"],
  ['extern "C" ENTRY(x) { namespace fs = std::filesystem; }', "ENTRY(x) 1-1"],
])("in C++, a macro defines %j", (source, functions) => {
  expect(defined(source, "cpp")).toBe(functions);
});

test.each([
  "FIXTURE(x) { int fd; void (*run)(int); LIST_ENTRY(x) link; DECLARE_BITMAP(b, 8); };",
  "RECORD(x) { int a; } x_t;",
  "typedef RECORD(x) { int a; }\nx_t;",
  "DECLARE_STRUCT(x) { int a; }\nPACKED;",
  "struct ALIGN(8) { int a; } x;",
  "enum FLAGS(x) { A };",
  "COLOURS(x) { RED, GREEN = BIT(1) }\nEND_COLOURS",
  "static TABLE(x) { { 1, g(2) }, { .a = 3 } };",
  "int a[] = WRAP(x) { g(1) };",
  "BEGIN_NAMESPACE(x) { int n = g(); }",
  "MODULE(x) { int n; void f(void) { return; } }",
  "MODULE(x) { namespace y { } }",
  "TEST_GROUP(x) { void setup() override { g(); } };",
  "WIDGET(x) { public: x(); };",
  "WIDGET(x) : public Base { int a; };",
  "LIST_FOREACH(a, b) { g(); }",
  "while (a) { g(); }",
])("no function is in %j", (source) => {
  for (const language of LANGUAGES) expect(defined(source, language)).toBe("");
});

test("a function that a macro defines has its calls and its text, and is not listed", () => {
  const index = indexOf("static PHP_METHOD(Str, strlen) {\n  strlen(s);\n}");
  const name = "PHP_METHOD(Str, strlen)";
  const calls = [{ callee: "strlen", line: 2, endLine: 2, caller: name }];
  expect(unwrap(index.listDefinitions())).toMatchObject([{ name, macro: "PHP_METHOD", linkage: "internal", calls }]);
  expect([unwrap(index.findCalls()), unwrap(index.listFunctions())]).toEqual([calls, []]);
  for (const target of [{ line: 2 }, { name }, { name: "PHP_METHOD(Str,strlen)", line: 1 }])
    expect(unwrap(index.extractFunction(target))).toMatchObject({ name, text: index.source });
  const missing = index.extractFunction({ name: "strlen" });
  expect([codesOf(missing), missing.diagnostics[0].message]).toEqual([
    ["unknown-function"],
    expect.stringContaining(name),
  ]);
});
