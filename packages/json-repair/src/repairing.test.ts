import { codesOf, readJsonLines } from "@tooling/testing";
import { describe, expect, test } from "vitest";
import { extractAllJson, extractJson, extractJsonText, repairJson } from "./index.js";

const r = String.raw;

/** Rows of text, value and the codes that must be given, in any order. */
function repairs(name, rows, options) {
  describe(name, () => {
    test.each(rows)("%s", (text, value, codes) => {
      const result = repairJson(text, options);
      expect(result).toMatchObject({ ok: true });
      expect(result.value).toEqual(value);
      expect(new Set(codesOf(result))).toEqual(new Set(codes.split(" ").filter(Boolean)));
    });
  });
}

repairs("separators", [
  ["[1,2,]", [1, 2], "trailing-comma"],
  ["[,1,,2]", [1, 2], "extra-comma"],
  ["[1 2 3]", [1, 2, 3], "missing-comma"],
  ['["a" "b" true null]', ["a", "b", true, null], "missing-comma"],
  ['["a""b"]', ["a", "b"], "missing-comma"],
  ['["a" 1 "b" {"c":1} [2]]', ["a", 1, "b", { c: 1 }, [2]], "missing-comma"],
  ['[{"a":1}{"a":2}]', [{ a: 1 }, { a: 2 }], "missing-comma"],
  ['{"a":"x""b":1"c":[]"d":2}', { a: "x", b: 1, c: [], d: 2 }, "missing-comma"],
  ["{a: 1 b: 'x' c: true}", { a: 1, b: "x", c: true }, "missing-comma unquoted-key wrong-quotes"],
  ['{"a": "x"; "b": ["p"; "q"];}', { a: "x", b: ["p", "q"] }, "semicolon trailing-comma"],
  ['{"a": "x",, "b": 1}', { a: "x", b: 1 }, "extra-comma"],
  ['{"a" "x", "b" [1], "c" {"d" true}}', { a: "x", b: [1], c: { d: true } }, "missing-colon"],
  ['{"a" => "x", "b" = "y", "c"=>1}', { a: "x", b: "y", c: 1 }, "wrong-colon"],
  ['{name = "x", n = 2}', { name: "x", n: 2 }, "wrong-colon unquoted-key"],
  ['{"a":: 1, "b": = 2}', { a: 1, b: 2 }, "wrong-colon"],
]);

repairs("brackets", [
  ['[{"a":1, {"a":2}]', [{ a: 1 }, { a: 2 }], "missing-bracket"],
  ['[{"a":"x", {"a":"y"]', [{ a: "x" }, { a: "y" }], "missing-bracket"],
  ['[{"a":1}, "a":2}]', [{ a: 1 }, { a: 2 }], "missing-bracket"],
  ['[{"a":[1}, {"a":[2}]', [{ a: [1] }, { a: [2] }], "missing-bracket"],
  ['{"a":[{"b":1], "c":2}', { a: [{ b: 1 }], c: 2 }, "missing-bracket"],
  ['{"a":{"b":[1}, "c":2}', { a: { b: [1] }, c: 2 }, "missing-bracket"],
  ['{"a":{"b":[1}, "c":2}}', { a: { b: [1], c: 2 } }, "wrong-bracket"],
  ['[{"a":1], {"a":2}]', [{ a: 1 }, { a: 2 }], "wrong-bracket"],
  ['{"x":[{"a":1]}, "y":2}', { x: [{ a: 1 }], y: 2 }, "wrong-bracket"],
  ['{"a":"x"]', { a: "x" }, "wrong-bracket"],
  ["[1, 2}", [1, 2], "wrong-bracket"],
  ['["a": 1, "b": 2]', { a: 1, b: 2 }, "wrong-bracket"],
  ['{"x":[{"a":1}}, {"a":2}]}', { x: [{ a: 1 }, { a: 2 }] }, "extra-bracket"],
  ['{"a":{"b":1}}, "c":2}', { a: { b: 1 }, c: 2 }, "extra-bracket"],
  ['[{"a":1}], {"a":2}]', [{ a: 1 }, { a: 2 }], "extra-bracket"],
  ['{"a":[1]]}', { a: [1] }, "extra-bracket"],
  ["[[1],[2]]]", [[1], [2]], "extra-bracket"],
  ['{{"a": {{"b": "x"}}, "c": {"d": 1}}}', { a: { b: "x" }, c: { d: 1 } }, "extra-bracket"],
  ['"a": 1, "b": {"c": 2}}', { a: 1, b: { c: 2 } }, "missing-bracket"],
  ["{tags: [1, 2, count: 2}", { tags: [1, 2], count: 2 }, "missing-bracket unquoted-key"],
]);

repairs("quotes inside strings", [
  ...[
    'a 65" screen',
    'he said "no", twice',
    'he said "no"',
    '"quoted"',
    '"a" and "b"',
    'pick "a", "b", or "c" now',
    'pick "a", "b"',
    'the "key": value form',
    '{"k": "v", "j": [1, "x"]}',
    '["a", "b"]',
    'row["name"]',
    'print("a", end="")',
    'print(f"{x}", y)',
    'use "}" to close',
    'a "+" sign',
    'x = "a"; y = "b";',
    's = "a" + "b";',
    '<a href="//host/#x" style="color: red">',
    'colour "#fff" is the "best" #1',
    '5\'11" tall, 8" wide',
    '27", wide',
    '8" x 10"',
    'it ends (with "this")',
    'strcmp(a, "x") == 0',
    'if (a == "x") { return "y"; }',
    'say "hi"; then "bye"!',
    'the " character',
    '「"はい"、"いいえ"」',
  ].flatMap((inner) => [
    [`{"a": "${inner}", "n": 1}`, { a: inner, n: 1 }, "inner-quote"],
    [`{"a": "${inner}"}`, { a: inner }, "inner-quote"],
    [`["x", "${inner}", "y"]`, ["x", inner, "y"], "inner-quote"],
  ]),
  ['{"a": "join(", ", parts)", "b": "a "," between"}', { a: 'join(", ", parts)', b: 'a "," between' }, "inner-quote"],
  ['{"the "best" one": 1}', { 'the "best" one': 1 }, "inner-quote"],
  [
    "{'a': 'the users' keys', 'b': 'rock 'n' roll'}",
    { a: "the users' keys", b: "rock 'n' roll" },
    "inner-quote wrong-quotes",
  ],
  ["['it's', 'say 'don't', ok']", ["it's", "say 'don't', ok"], "inner-quote wrong-quotes"],
  ["{“a”: “the “best” one”}", { a: "the “best” one" }, "inner-quote wrong-quotes"],
  ['{"a": "x = "1"\ny = "2"\n", "b": 1}', { a: 'x = "1"\ny = "2"\n', b: 1 }, "inner-quote control-character"],
]);

repairs("missing and stray quotes", [
  ['{"a": "first, "b": "second"}', { a: "first", b: "second" }, "missing-quote"],
  ['{\r\n  "a": "first,\r\n  "b": 2\r\n}', { a: "first", b: 2 }, "missing-quote"],
  ['{\n  "a": "last\n}', { a: "last" }, "missing-quote"],
  ['[{\n "a": "x\n},\n{\n "a": "y"\n}]', [{ a: "x" }, { a: "y" }], "missing-quote"],
  ['[\n "one,\n "two",\n "three"\n]', ["one", "two", "three"], "missing-quote"],
  ['["one, "two"]', ["one", "two"], "missing-quote"],
  ['["one, "two", "three"]', ["one", "two", "three"], "missing-quote"],
  ['{"a": "Ines”, "b": 1}', { a: "Ines", b: 1 }, "missing-quote"],
  ['{"a": hello", b": 1}', { a: "hello", b: 1 }, "missing-quote"],
  ['{"a": "x", "age: 31, "n": 1}', { a: "x", age: 31, n: 1 }, "missing-quote"],
  ['{"a": "x", "b: "y"}', { a: "x", b: "y" }, "missing-quote"],
  ['{"items": []"}', { items: [] }, "extra-quote"],
]);

repairs("backslashes", [
  [r`{"a": "\frac{1}{2} \times \alpha \\ \beta"}`, { a: r`\frac{1}{2} \times \alpha \\ \beta` }, "raw-backslash"],
  [r`{"a": "\\server\share\new"}`, { a: r`\\server\share\new` }, "raw-backslash"],
  [r`{"a": "\\d+\.\\w \"x\""}`, { a: r`\d+\.\w "x"` }, "raw-backslash"],
  ['{"a": "C:\\users\\bob"}', { a: "C:\\users\\bob" }, "raw-backslash"],
  [r`{"a": "C:\Users\", "b": "D:\temp\", "c": 1}`, { a: "C:\\Users\\", b: "D:\\temp\\", c: 1 }, "raw-backslash"],
  [r`{"a": "\d \"x\", \"y\": z"}`, { a: r`\d "x", "y": z` }, "raw-backslash"],
  [r`{"a": "it\'s\n"}`, { a: "it's\n" }, "escaped-apostrophe"],
  [r`{"a": "\frac{1}{2}"}`, { a: "\frac{1}{2}" }, "suspect-escape"],
  [r`{"a": "\\frac \f 1"}`, { a: "\\frac \f 1" }, ""],
]);

repairs("other spellings", [
  ["[-.5, +1e3, 1_000.000_1, -0x10, 0b11, 0o17, 5.]", [-0.5, 1000, 1000.0001, -16, 3, 15, 5], "number-spelling"],
  [
    "[007, 1.2.3, 45%, 2026-01-02, 12:30, 1/2, $5, 10px, -]",
    ["007", "1.2.3", "45%", "2026-01-02", "12:30", "1/2", "$5", "10px", "-"],
    "unquoted-string",
  ],
  [
    '{"a": 5 apples, "b": true story, "c": 1 + 2, "d": f(1, 2)}',
    { a: "5 apples", b: "true story", c: "1 + 2", d: "f(1, 2)" },
    "unquoted-string",
  ],
  [
    '{"a": N/A, "b": #fff, "c": /usr/bin, "d": it\'s C#, "e": a@b.c}',
    { a: "N/A", b: "#fff", c: "/usr/bin", d: "it's C#", e: "a@b.c" },
    "unquoted-string",
  ],
  ['{"a": ok // why\n "b": ok "c": 1}', { a: "ok", b: "ok", c: 1 }, "unquoted-string comment missing-comma"],
  ["[red, light green]", ["red", "light green"], "unquoted-string"],
  ["{first name: 'A', 1: 'b'}", { "first name": "A", 1: "b" }, "unquoted-key wrong-quotes"],
  ["[NaN, Infinity, undefined]", [null, null, null], "not-a-json-value"],
  ["{'a': [(1,), (), ('x', 'y')]}", { a: [[1], [], ["x", "y"]] }, "tuple wrong-quotes trailing-comma"],
  ['{"a": """say "hi",\n"b": 1""", "c": `x`}', { a: 'say "hi",\n"b": 1', c: "x" }, "wrong-quotes"],
  ['{"a": "x "+"y" +\n "z"}', { a: "x yz" }, "concatenation"],
  ['\ufeff{\u00a0"a":\u30001}', { a: 1 }, "odd-space"],
  ["［1，2］", [1, 2], "full-width"],
  ['{/* a */"a"/* b */:/* c */1// d\n,# e\n"b":"x"// f\n}', { a: 1, b: "x" }, "comment"],
  [
    '{"a": [1, 2, ...], "b": [… , 3], "c": ["x", ... 20 more], "d": ..., ...}',
    { a: [1, 2], b: [3], c: ["x"] },
    "ellipsis",
  ],
  ['{"a": 12345678901234567890,}', { a: Number("12345678901234567890") }, "unsafe-number trailing-comma"],
  ['{"a": 1, "a": 2, "toString": 3,}', { a: 2, toString: 3 }, "duplicate-key trailing-comma"],
  ["'text'", "text", "wrong-quotes"],
  ["None", null, "foreign-literal"],
  ["(1, 2)", [1, 2], "tuple"],
  ['{"a": 1} thanks', { a: 1 }, "surrounding-text"],
  [r`{\"a\": \"x\"}`, { a: "x" }, "last-resort"],
  ['{"id": ObjectId("5f1")}', { id: "5f1" }, "last-resort"],
]);

repairs("cut-off text", [
  ["{", {}, "truncated"],
  ["[", [], "truncated"],
  ['{"a', {}, "truncated"],
  ['{"a": 1, "b"', { a: 1 }, "truncated"],
  ['{"a": [1, -', { a: [1] }, "truncated"],
  ['{"a": 1, "b": 2.', { a: 1 }, "truncated"],
  ['{"a": 1, "b": 2e', { a: 1 }, "truncated"],
  ['{"a": [true, fal', { a: [true] }, "truncated"],
  ['{"a": "x\\u00', { a: "x" }, "truncated"],
  ['{"a": "x\\ud83d\\ud', { a: "x" }, "truncated"],
  ['{"a": "x"', { a: "x" }, "truncated"],
  ['{"a": "x}', { a: "x}" }, "truncated"],
  ['{"a": 1 /* wh', { a: 1 }, "truncated comment"],
  ['{"a": "he said "no" and th', { a: 'he said "no" and th' }, "truncated inner-quote"],
  ['{"a": "f() {\n  x;\n}', { a: "f() {\n  x;\n}" }, "truncated control-character"],
  ['```json\n{"a": [1, 2\n```', { a: [1, 2] }, "truncated surrounding-text"],
  ['```json\n{"a": "cu\n```\nDone.', { a: "cu" }, "truncated surrounding-text"],
  ['{"a": [1, 2]\n\nLet me know.\nBye, now.', { a: [1, 2] }, "truncated surrounding-text"],
  ['"cut', "cut", "truncated"],
]);

repairs("structure", [
  ["[1, 2,\n // ... 40 more\n]", [1, 2], "comment ellipsis trailing-comma"],
  ["[\n #ai,\n #ml\n]", ["#ai", "#ml"], "unquoted-string"],
  ['[("a "\n "b", 1)]', [["a b", 1]], "tuple concatenation"],
  ["[(1,200), 3 400]", [[1, 200], 3, 400], "tuple missing-comma split-number"],
  ['{"tel": +4712345678}', { tel: "+4712345678" }, "unquoted-string"],
  ['{"a": ["Dune" (1965)], (a guess)\n"b": 2}', { a: ["Dune"], b: 2 }, "remark"],
  [r`["x \ne 0", "logs\report"]`, ["x \ne 0", "logs\report"], "suspect-escape"],
  ['{"a\tb": 1}', { "a\tb": 1 }, "control-character"],
  ['{"id":1}, 2, 3]', [{ id: 1 }, 2, 3], "missing-bracket"],
  ['{"a":1},\n{"a":2}\n]', [{ a: 1 }, { a: 2 }], "missing-bracket"],
  ['["a"], ["b"]]', [["a"], ["b"]], "missing-bracket"],
  ['{"a": "x"}, "b" "y"}', { a: "x", b: "y" }, "extra-bracket missing-colon"],
  ["[[1, 2], 3, 4], 5, 6]]", [[1, 2], 3, 4, 5, 6], "extra-bracket"],
  [
    "[[1, 2], 3, 4], [5, 6], 7, 8]]",
    [
      [1, 2],
      [3, 4],
      [5, 6],
      [7, 8],
    ],
    "missing-bracket",
  ],
  ['{"a": {1, 2, 3, 4}, "b": [{"x", "y",}]}', { a: [1, 2, 3, 4], b: [["x", "y"]] }, "set trailing-comma"],
  ["{'a': {'x'}}", { a: ["x"] }, "set wrong-quotes"],
  ['{"a": true (it\'s likely), "b": [1 (one), "x" (or y)] (both, sorted)}', { a: true, b: [1, "x"] }, "remark"],
  ['{"a": "a 5" (or so) nail"}', { a: 'a 5" (or so) nail' }, "inner-quote"],
  ['{**"a"**: "x", **b**: 1, **c d:** 2}', { a: "x", b: 1, "c d": 2 }, "markdown unquoted-key"],
  [r`{"a\_b": "c\_d", e\_f: 1}`, { a_b: r`c\_d`, e_f: 1 }, "markdown raw-backslash unquoted-key"],
  ['{"a": $1,234.50, "b": 1.234,5,"c":[1,234]}', { a: "$1,234.50", b: "1.234,5", c: [1, 234] }, "unquoted-string"],
  ["{1:2,3:4}", { 1: 2, 3: 4 }, "unquoted-key"],
  ['["split on "," or ";""]', ['split on "," or ";"'], "inner-quote"],
  ['[\n #1",\n "b"\n]', ["#1", "b"], "missing-quote"],
  ['{"a": ("x")}', { a: ["x"] }, "tuple wrong-bracket"],
  ['"[{""a"": """", ""b"": ""say \\""hi\\""""},]"', [{ a: "", b: 'say "hi"' }], "doubled-quotes trailing-comma"],
  ['{""a"": "x"}', { a: "x" }, "extra-quote"],
  ["// none\n{} # at all", {}, "comment"],
  ["5 // five", 5, "comment"],
]);

repairs("a stray backslash among escapes", [
  [r`{"a": "costs \$5\n\tnext"}`, { a: "costs \\$5\n\tnext" }, "raw-backslash"],
  [
    r`{"a": "Let\n\alpha = \nu \times \frac12\nthen"}`,
    { a: `Let\n${r`\alpha = \nu \times \frac12`}\nthen` },
    "raw-backslash",
  ],
  [
    r`{"a": "In C:\Program Files\new\a.txt\nDone"}`,
    { a: `${r`In C:\Program Files\new\a.txt`}\nDone` },
    "raw-backslash",
  ],
  [r`{"a": "src\new\lib"}`, { a: r`src\new\lib` }, "raw-backslash"],
  [r`{"a": "\b\d+\t\w+"}`, { a: r`\b\d+\t\w+` }, "raw-backslash"],
  [r`{"f": "\theta + \nu",}`, { f: "\theta + \nu" }, "suspect-escape trailing-comma"],
  [r`["\rho", "C:\new"]`, ["\rho", "C:\new"], "suspect-escape"],
  [r`["a\nup\ttop\nnot", "A:\nb"]`, ["a\nup\ttop\nnot", "A:\nb"], ""],
]);

repairs(
  "text that is finished",
  [
    ['{"a": ["x]}', { a: ["x"] }, "missing-quote"],
    ['{"a": "f() {}}', { a: "f() {}" }, "missing-quote"],
    ['{"a": {"b": "x}', { a: { b: "x" } }, "missing-quote missing-bracket"],
    ['{"a": "x', { a: "x" }, "missing-quote missing-bracket"],
    ['{"a": "x}\n\nIs that "all"?', { a: "x" }, "missing-quote surrounding-text"],
    ["[1, 2,", [1, 2], "missing-bracket"],
  ],
  { finished: true },
);

test.each(['{"a": 1, "b":', '{"a": 1, "b', '{"a": tru', "{"])("%s is refused when it is finished", (text) => {
  expect(extractJson(text, { finished: true }).ok).toBe(false);
});

test.each([
  [true, "{a: 1}", true, "unquoted-key"],
  [true, '{"a": "x', false, "truncated"],
  [["truncated"], '{"a": NaN}', true, "not-a-json-value"],
  [["truncated"], '{"a": "x', false, "truncated"],
  [["unquoted-key"], "{a: 1}", false, "unquoted-key"],
])("with strict %j, %s", (strict, text, ok, code) => {
  for (const read of [repairJson, extractJson, extractAllJson]) {
    const result = read(text, { strict });
    const [first] = result.diagnostics;
    expect([result.ok, first.code, first.severity === "error"]).toEqual([ok, code, !ok]);
  }
});

test.each([
  ['{"a": , "b": 1}', "missing-value"],
  ['{"a": 1, "b"}', "missing-value"],
  ['{"a": "x", "y", "b": 1}', "missing-value"],
  ['{"a": "x", junk, "b": 1}', "ambiguous"],
  ['["an "odd quote", "b"]', "ambiguous"],
  ['{"a": 12"}', "ambiguous"],
  ['{"a": "b": "c"}', "ambiguous"],
  ['{"a": ["b": 1]}', "ambiguous"],
  ['{"a": [{"b": 1}, "c": 2}]}', "ambiguous"],
  ["['O''Brien']", "ambiguous"],
  ['{"name", "Ana"}', "missing-value"],
  ['[\n [1],\n "name": "x"\n }\n]', "ambiguous"],
  ["[NO RESPONSE]", "no-json"],
  ['{"a": hello, world}', "unreadable"],
  ["I cannot do that.", "no-json"],
])("refuses %s", (text, code) => {
  expect(repairJson(text)).toEqual({ ok: false, diagnostics: [expect.objectContaining({ code, severity: "error" })] });
});

test("__proto__ is an own property", () => {
  const { value } = repairJson('{"__proto__": {"admin": true},}');
  expect([Object.keys(value), value.admin]).toEqual([["__proto__"], undefined]);
});

test("repairs have positions in the caller's text, in order", () => {
  expect(extractJson('Here:\r\n{a: 1,\r\n "b": True,}').diagnostics).toMatchObject([
    { code: "unquoted-key", line: 2, column: 2 },
    { code: "foreign-literal", line: 3, column: 7 },
    { code: "trailing-comma", line: 3, column: 11 },
  ]);
});

test("the repaired text keeps the spelling of numbers and the order of keys", () => {
  expect(extractJsonText("{b: 1.50, 2: 12345678901234567890, c: [1E3, +0.10],}").value).toBe(
    '{"b":1.50,"2":12345678901234567890,"c":[1E3,0.10]}',
  );
  expect(extractJsonText('See: { "a": 1.0 }').value).toBe('{ "a": 1.0 }');
});

test("past 100 repairs of a kind, one more counts the rest", () => {
  const { diagnostics } = repairJson(`[${"[1,],".repeat(249)}]`);
  expect([diagnostics.length, diagnostics.at(-1).omitted]).toEqual([101, 150]);
});

test.each(readJsonLines(new URL("fixtures/cases.jsonl", import.meta.url)))("$id ($kind)", (row) => {
  const result = (row.call ? repairJson : extractJson)(row.input, { marker: row.marker, ...row.options });
  expect([result.ok, result.value, codesOf(result).includes("truncated")]).toEqual([
    !row.refuse,
    row.expected,
    row.either_truncated ? expect.any(Boolean) : !!row.truncated,
  ]);
});
