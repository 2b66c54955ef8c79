import { codesOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { loadLanguage } from "./index.js";

test.each([
  [
    "python",
    "# 鍵😀\nclass A:\n  @cached\n  @x(1)\n  async def m(self):\n    def inner():\n      self.go(\n        1)\nsq = lambda x: x",
    "A.m 3-8, A.m.inner 6-8, sq 9-9",
    "x 4 A.m, go 7 A.m.inner",
  ],
  [
    "javascript",
    "export const add = (a) =>\n  sum(a);\nclass B {\n  get n() { [1].map((x) => f(x)); }\n  h = () => {};\n}\nconst o = { k: function () { new B(); } };\nexport default function () {}",
    "add 1-2, B.n 4-4, B.h 5-5, k 7-7, default 8-8",
    "sum 2 add, map 4 B.n, f 4 B.n, B 7 k",
  ],
  [
    "typescript",
    "function f(a: string): void;\nfunction f(a: unknown) {\n  function* g() {}\n}\nabstract class C {\n  abstract no(): void;\n  @Get()\n  list<T>() { load<T>(); }\n}",
    "f 2-4, f.g 3-3, C.list 7-8",
    "Get 7 C.list, load 8 C.list",
  ],
  ["tsx", "const View = () => <a>{label()}</a>;", "View 1-1", "label 1 View"],
  [
    "go",
    "package p\nfunc (s *Set[T]) Add(v T) {\n  done := func() { fmt.Println(v) }\n  done()\n}",
    "Set.Add 2-5, Set.Add.done 3-3",
    "Println 3 Set.Add.done, done 4 Set.Add",
  ],
  [
    "rust",
    'trait T { fn no(); }\nimpl<A> T for S<A> {\n  #[inline]\n  fn go(&self) {\n    let c = |x| Vec::new();\n    println!("}");\n  }\n}',
    "S::go 3-7, S::go::c 5-5",
    "Vec::new 5 S::go::c, println 6 S::go",
  ],
  [
    "java",
    "class A {\n  A() { b.run(); }\n  @Override\n  public String s() { return new String(); }\n  interface I { void no(); }\n}",
    "A.A 2-2, A.s 3-4",
    "run 2 A.A, String 4 A.s",
  ],
])("%s", async (name, source, functions, calls) => {
  const language = await loadLanguage(name);
  const listed = language.listFunctions(source);
  expect([listed.value.map((f) => `${f.name} ${f.startLine}-${f.endLine}`).join(", "), listed.diagnostics]).toEqual([
    functions,
    [],
  ]);
  expect(
    language
      .findCalls(source)
      .value.map((call) => `${call.callee} ${call.line} ${call.caller}`)
      .join(", "),
  ).toBe(calls);
});

test("a line gives the innermost function, and a call its context", async () => {
  const python = await loadLanguage("python");
  const source = "def a():\n  def b():\n    go(1,\n       2)\n  return b\n";
  expect([3, 5].map((line) => python.extractFunction(source, { line }).value.name)).toEqual(["a.b", "a"]);
  expect(python.extractFunction(source, { name: "b" }).value.text).toBe("  def b():\n    go(1,\n       2)");
  expect(python.extractCallContext(source, { line: 4, context: 0 }).value.text).toBe(
    "3: >>>     go(1,\n4: >>>        2)",
  );
});

test("broken and deeply nested text gives a result", async () => {
  const script = await loadLanguage("javascript");
  expect(codesOf(script.listFunctions("function f( {"))).toContain("syntax-error");
  expect(script.listFunctions(`function f() { ${"[".repeat(20_000)}${"]".repeat(20_000)} }`).value).toHaveLength(1);
  fc.assert(fc.property(fc.string({ unit: "binary" }), (source) => script.findCalls(source).ok));
});

test("without the peers it says what to install", async () => {
  vi.resetModules();
  vi.doMock("web-tree-sitter", () => Promise.reject(new Error("not installed")));
  const fresh = await import("./index.js");
  await expect(fresh.loadLanguage("go")).rejects.toThrow("npm install web-tree-sitter @vscode/tree-sitter-wasm");
});
