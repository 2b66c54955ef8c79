import { unwrap } from "@kit/core";
import { expect, test } from "vitest";
import { indexSource } from "./index.js";

const definitionsOf = (source, language = "cpp") => unwrap(unwrap(indexSource(source, { language })).listDefinitions());

test.each([
  ["static int f(void) {}", "internal"],
  ["int static inline\nf(void) {}", "internal"],
  ["static int f(a) int a; {}", "internal", "c"],
  ["namespace { namespace n { void f() {} } }", "internal"],
  ['extern "C" { void f() {} }', "external"],
  ["void f(int a[static 4]) { static int n; }", "external"],
  ["static int n;\nint f(void) {}", "external"],
  ["#ifndef TEST\nstatic\n#endif\nint f(void) {}", "external"],
  ["struct A { static void f() {} };", "external"],
  ["namespace { struct A : B { void f() {} }; }", "external"],
  ["__attribute__((weak)) void f(void) {}", "weak"],
  ["void __weak f(void) {}", "weak"],
])("the linkage of %j", (source, linkage, language) => {
  expect(definitionsOf(source, language).map((each) => each.linkage)).toEqual([linkage]);
});

test("overloads on one line have their own calls and text", () => {
  const source = "\ufeffvoid f(int) { a(); } void f(char *) { b(); }";
  const index = unwrap(indexSource(source, { language: "cpp" }));
  const shown = unwrap(index.listDefinitions()).map(({ startLine: line, startColumn: column, calls }) => [
    calls.map(({ callee }) => callee),
    unwrap(index.extractFunction({ line, column })).text.trim(),
  ]);
  expect(shown).toEqual([
    [["a"], "void f(int) { a(); }"],
    [["b"], "void f(char *) { b(); }"],
  ]);
});

test("signatures that share a body share its calls, and a local class keeps its own", () => {
  const source = "#if A\nvoid f() {\n#else\nvoid g() {\n#endif\n a(); struct L { void m() { b(); } }; }\nvoid h() {}";
  expect(
    definitionsOf(source).map(({ conditional, calls }) => [conditional, calls.map(({ callee }) => callee)]),
  ).toEqual([
    [true, ["a"]],
    [true, ["a"]],
    [false, ["b"]],
    [false, []],
  ]);
});

test("the launch of a CUDA kernel is a call", () => {
  const [{ calls }] = definitionsOf("void f() { fill<<<(n + 255) / 256, 256>>>(p); sum<int> <<<1, 1>>> (p); }");
  expect(calls.map(({ callee }) => callee)).toEqual(["fill", "sum"]);
});
