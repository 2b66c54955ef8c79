// Kinds of fault that real replies have, in our own words.
import { codesOf } from "@tooling/testing";
import { expect, test } from "vitest";
import { extractJson, extractJsonText } from "./index.js";

const indented = (steps) => `{\n    "steps": "${steps}",\n    "answer": "5"\n}`;

test.each([
  'It joins them with `" ".join(words)` and ends.',
  `It drops each '"' and keeps each '"'. There is no '"' here.`,
  'The call f("7 ", 10) gives "  7  ".',
  'The list is ["1", "2", " ", "a"] or any other order.',
  'With {15: "a", 12: "b"} it gives {12: "b", 15: "a"}',
])("the layout shows where this ends: %s", (steps) => {
  const result = extractJson(indented(steps));
  expect([result.value, codesOf(result)]).toEqual([{ steps, answer: "5" }, ["inner-quote"]]);
});

test.each([
  ['{\n  "a": "x" "b": "y",\n  "c": 1\n}', { a: "x", b: "y", c: 1 }],
  ['{\n  "a": "x" + "y",\n  "c": 1\n}', { a: "xy", c: 1 }],
  ['{\n  "a": "say "hi"", "b": "y",\n  "c": 1\n}', { a: 'say "hi"', b: "y", c: 1 }],
  ['{\n  "a": "b": "2"\n}', undefined],
])("the layout swallows no member of %j", (reply, value) => {
  expect(extractJson(reply).value).toEqual(value);
});

test.each([
  ['{"a": "He said "hi"\n**Note:**\ny", "b": "1"}', { a: 'He said "hi"\n**Note:**\ny', b: "1" }],
  ['{"a": "Add.\n\n**Final Answer:** 0",\n"b": "0"\n}', { a: "Add.\n\n**Final Answer:** 0", b: "0" }],
  ['{**a**: "x\n**b**: "y"}', { a: "x", b: "y" }],
])("a label in bold is a key only among such keys: %j", (reply, value) => {
  expect(extractJson(reply).value).toEqual(value);
});

test.each([
  ['["Who?", "Why?""]', ["Who?", "Why?"], ["extra-quote"]],
  ['{"size": "27""}', { size: '27"' }, ["inner-quote"]],
  ['{"a": "x\n\\frac{1}{2} \\times 4"}', { a: "x\n\\frac{1}{2} \\times 4" }, ["control-character", "raw-backslash"]],
])("%j", (reply, value, codes) => {
  const result = extractJson(reply);
  expect([result.value, codesOf(result)]).toEqual([value, codes]);
});

test.each([
  ['{\n  "steps": "Add.\n\nanswer": "5"\n}', "Add."],
  ['```json\n{\n  "steps": "Add.\n\nAnswer: "answer": "5"\n```', "Add.\n\nAnswer:"],
  ['{\n  "steps": "Add.",\n  "answer": "answer": "5"\n}', "Add."],
])("the last member of %j is found, with a warning", (reply, steps) => {
  const { value, diagnostics } = extractJson(reply);
  expect(value).toEqual({ steps, answer: "5" });
  expect(diagnostics.map(({ severity }) => severity)).toContain("warning");
});

test("a key that stands twice before its value stands once in the text", () => {
  const result = extractJsonText('{"answer": "answer": "5"}');
  expect([JSON.parse(result.value), codesOf(result)]).toEqual([{ answer: "5" }, ["doubled-key"]]);
});

test("many braces that open nothing, each of which is tried, end in a clear refusal", () => {
  expect(codesOf(extractJson(`Hm.\n${'{.\n{.\n{"a"].\n'.repeat(200)}`))).toEqual(["unreadable"]);
});
