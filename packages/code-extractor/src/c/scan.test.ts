import { codesOf, readJsonLines } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { extractFunction, findCalls, listFunctions } from "../index.js";

const listed = (source, language) =>
  listFunctions(source, { language })
    .value.map((f) => `${f.name} ${f.startLine}-${f.endLine}`)
    .join(", ");

test.each(readJsonLines(new URL("../fixtures/cases.jsonl", import.meta.url)))(
  "$id ($kind)",
  ({ source, language, expected }) => {
    expect(
      listFunctions(source, { language }).value.map((f) => [f.name.split("::").at(-1), f.startLine, f.endLine]),
    ).toEqual(expected);
  },
);

const C = [
  ["#ifdef A\nint f(int a) {\n#else\nint f(void) {\n#endif\n  return 1;\n}", "f 2-7"],
  ["#ifdef W\nint wmain(void)\n#else\nint main(void)\n#endif\n{\n}", "wmain 2-7, main 4-7"],
  ["#if A\nint a(void) {\n#elif B\nint b(void) {\n#endif\n}", "a 2-6, b 4-6"],
  ["int f(void) {\n#if A\n}\n#else\n}\n#endif\nint g(void) {}", "f 1-5, g 7-7"],
  ["int f(void) {\n#ifdef A\n if (a) {\n#endif\n#if !defined(A)\n {\n#endif\n }\n}\nint g(void) {}", "f 1-9, g 10-10"],
  ["#if 0\nit's { not code\n#if 1\n#endif\n/*\n#endif\n*/\nint f(void) {}\n#else\nint g(void) {}\n#endif", "g 10-10"],
  ["int f(void) {\n#if 0\n {\n#endif\n}", "f 1-5"],
  ['#define S "/*" /* a\n } */ \\\r\n {\nint f(void) { char *s = "a\\\n}"; return \'"\'; }', "f 4-5"],
  ["#error don't\nint f(void) { return L'}'; }", "f 2-2"],
  ["void (*on(int sig, void (*h)(int)))(int) {\n}\nint (*rows(void))[4] {\n}", "on 1-2, rows 3-4"],
  ["int (isalpha)(int c) {}\nint PRIV(find)(int c) {}\nint open OF((int c)) {}", "isalpha 1-1, find 2-2, open 3-3"],
  ["static int __init f(void)\n  __releases(a->b) LOCKS(m)\n{\n}", "f 1-4"],
  ["DEFINE_LIST(x)\nstatic int f(void) {}\n__printf(1, 2)\nvoid g(char *s, ...) {}", "f 2-2, g 3-4"],
  ["BEGIN_DECLS\nint f(void) {}\nAPI(int)\ng(void) {}\nEXPORT\nint h(void) {}", "f 2-2, g 3-4, h 5-6"],
  ["TEST(a, b) {\n x();\n}\nMODULE(x);\nstatic HOOK(y) {}\nif (a) {}\nint MAX(int a) {}", "MAX 7-7"],
  ["main(argc, argv, cb)\nchar **argv;\nint (*cb)();\n{\n}", "main 1-5"],
  [
    "struct p { int a; };\nstruct p *make(void) {}\nenum e pick(void) {}\nstruct ALIGN(8) q { int a; };",
    "make 2-2, pick 3-3",
  ],
  ["\ufeffint 合計(int 値) { /* 表 */ }", "合計 1-1"],
];
test.each(C)("C: %j", (source, functions) => {
  expect(listed(source, "c")).toBe(functions);
  expect(listed(source.replace(/\r?\n/g, "\r\n"), "c")).toBe(functions);
});

test.each([
  [
    "namespace a::b { class API C final : public D<int> {\npublic:\n C() : x(1), y{2} {}\n ~C() {}\n}; }",
    "a::b::C::C 3-3, a::b::C::~C 4-4",
  ],
  [
    "bool operator<(A a, A b) {}\nA &A::operator=(A &&) {}\nint A::operator()(int) const {}\nA::operator bool() {}\nvoid *operator new[](size_t n) {}",
    "operator< 1-1, A::operator= 2-2, A::operator() 3-3, A::operator bool 4-4, operator new[] 5-5",
  ],
  [
    "template <class T>\nstd::function<void(T)> Box<T>::get() const noexcept(true) {}\ntemplate <> void f<int>(int) {}",
    "Box::get 1-2, f 3-3",
  ],
  [
    "template <int N, bool B = N < 4>\nvoid f() {}\ntemplate <class T, if_t<is<T>{}, int> = 0>\nvoid g() {}",
    "f 1-2, g 3-4",
  ],
  ["template <class T> requires requires(T a) { a + a; }\nvoid f(T a) {}", "f 1-2"],
  ["auto l = [](int a) { return a; };\nint n{3};\nvoid f() { auto g = [&] { return 1; }; }", "f 3-3"],
  ["void f() try {\n} catch (...) {\n}\nenum class E : int { A };", "f 1-3"],
  ["struct S { S() = default; virtual void f() = 0; friend void g(S) {} int b : 3; };", "S::g 1-1"],
  ["void f() {\n struct L {\n  int at() { return 1; }\n } l;\n}\nvoid g() {}", "f 1-5, f::L::at 3-3, g 6-6"],
  ["struct M { explicit M(Mutex *m) LOCKS(m) : m_(m) {} T(max)() const {} };", "M::M 1-1, M::max 1-1"],
  ["[[nodiscard]] int f() { return 0xFF'FF + u8'}'; }", "f 1-1"],
])("C++: %j", (source, functions) => {
  expect(listed(source, "cpp")).toBe(functions);
});

test("a function that never closes runs to the end, with a warning", () => {
  const source = "int f(void) {\n  if (a) {\n}\n";
  expect([listed(source), codesOf(extractFunction(source, { name: "f" }))]).toEqual(["f 1-3", ["unclosed"]]);
  expect(codesOf(listFunctions("}\n/* open"))).toEqual(["unbalanced-brace", "unclosed"]);
});

test("calls are told from declarations, keywords, comments and macro bodies", () => {
  const source = `int g(void);\n#define M() hidden()\nint f(int (*cb)(void)) {\n  extern char *proto(void); // no()\n  if (a(b("c()"),\n        sizeof(int)))\n    return x * p->d ();\n}`;
  expect(findCalls(source).value).toEqual([
    { callee: "a", line: 5, endLine: 6, caller: "f" },
    { callee: "b", line: 5, endLine: 5, caller: "f" },
    { callee: "d", line: 7, endLine: 7, caller: "f", member: true },
  ]);
  const cpp = "int n = init();\nvoid f() { Box b(1); std::make<T>(static_cast<int>(::g())); }";
  expect(findCalls(cpp, undefined, { language: "cpp" }).value.map((call) => [call.callee, call.caller])).toEqual([
    ["init", undefined],
    ["std::make", "f"],
    ["g", "f"],
  ]);
  expect(findCalls(cpp, "make", { language: "cpp" }).value).toHaveLength(1);
});

test("sources put one after another give the functions of each", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...C)), (parts) => {
      const names = (list) => list.replace(/ \d+-\d+/g, "");
      expect(names(listed(parts.map(([source]) => source).join("\n\n")))).toBe(
        parts.map(([, functions]) => names(functions)).join(", "),
      );
    }),
  );
});

test("any text gives ranges within it", () => {
  const unit = fc.constantFrom(
    ..."{}()<>[];:,=*'\"\\\n\0",
    " f",
    " int ",
    "f(int a){",
    "\n#if A\n",
    "\n#if 0\n",
    "\n#else\n",
    "\n#endif\n",
    "/*",
    "*/",
    'R"(',
    " struct s ",
    " operator",
    " template",
    "::",
  );
  fc.assert(
    fc.property(
      fc.oneof(fc.string({ unit, maxLength: 40, size: "max" }), fc.string({ unit: "binary" })),
      fc.constantFrom("c", "cpp"),
      (source, language) => {
        const last = source.split("\n").length;
        for (const { name, startLine, endLine } of listFunctions(source, { language }).value) {
          expect(1 <= startLine && startLine <= endLine && endLine <= last).toBe(true);
          expect(extractFunction(source, { name, line: startLine, language }).ok).toBe(true);
        }
        for (const { line, endLine } of findCalls(source, undefined, { language }).value)
          expect(line <= endLine && endLine <= last).toBe(true);
      },
    ),
  );
});
