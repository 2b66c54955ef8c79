import { codesOf } from "@tooling/testing";
import { expect, test } from "vitest";
import * as z from "zod";
import { fitJson } from "../fit/index.js";
import { createJsonStream, extractJson } from "../index.js";

const schema = z.object({ n: z.number() });
const fenced = (json) => `\`\`\`json\n${json}\n\`\`\``;

test.each([
  ['{"n": 1}\nSorry, once more:\n{"n": 2}', 1, 2],
  [`${fenced('{"n": 1}')}\nNo, it is {"n": 2}.`, 1, 2],
  [`${fenced('{"n": 1}')}\n${fenced('{"n": 2}')}\nAs in ["a", "b"].`, 1, 2],
  [`You sent {"n": 1}.\n${fenced('{"n": 2}')}`, 2, 2],
  ['{"n": 1}\nOthers look like {"n": 2}.', 1, 1],
  ['{"n": 1}\n{"n": 2, "m": ', 1, 1],
  [`${fenced('{"n": 1}')}\nUse this form:\n${fenced('{"n": "___"}')}`, 1, 1],
  [`${fenced('{"n": "..."}')}\n${fenced('{"n": 2}')}`, 2, 2],
])("of %j, the first is %i and the last is %i", (reply, first, last) => {
  for (const read of [extractJson, (text, options) => fitJson(text, schema, options)]) {
    const results = [undefined, "first", "last"].map((pick) => read(reply, { pick }));
    expect(results.map(({ value }) => value.n)).toEqual([first, first, last]);
    expect(results.map(codesOf)).toEqual(Array(3).fill(expect.arrayContaining(["several-values"])));
  }
});

test("a marker picks the last unless told, a preview follows pick, and another pick throws", () => {
  const picked = (pick) => extractJson("M=[1]\nM=[2]", { marker: "M", pick }).value;
  expect([picked(), picked("first")]).toEqual([[2], [1]]);
  const stream = createJsonStream({ pick: "last" });
  stream.push('{"n": 1}\nNo:\n{"n": 2,');
  expect(stream.value()).toEqual({ n: 2 });
  stream.push(' "m": 1}\nSee {"note": "x"} too.');
  expect(stream.value()).toEqual({ n: 2, m: 1 });
  expect(() => picked("best")).toThrow(RangeError);
});

test("of two values in like places, the one that needs fewer changes wins", () => {
  expect(fitJson(`${fenced('{"data": [{"N": "1"}]}')}\n${fenced('{"n": 2}')}`, schema).value).toEqual({ n: 2 });
});

test("a blank form that is the only value comes with a warning", () => {
  expect(codesOf(extractJson(`Use this:\n${fenced('{"n": "___"}')}`))).toEqual(["only-example"]);
});

test.each([
  ['That is off by one. It should be `"b": "9"`.', ["several-values"]],
  ['Wait, "b" is actually "9".', ["several-values"]],
  ["Wait, that is wrong. The b is 9.", ["several-values"]],
  ["Correction: **B**: 9", ["several-values"]],
  ["Sorry, `ok` should be false.", ["several-values"]],
  ['So b is `"b": "10"`.', []],
  ['As a number, that is `"b": 10.0`.', []],
  ["- `b`: the sum of 9 and 1\n- c: 9", []],
])("a value that is followed by %j has the warnings %j", (after, codes) => {
  const result = extractJson(`{"a": {"ok": true}, "b": "10"}\n${after}`);
  expect([result.value.b, codesOf(result)]).toEqual(["10", codes]);
});

test("prefer sees no value that the schema refused, and none after the one that it takes", () => {
  const prefer = ({ items }) => items.length > 0;
  const listed = z.object({ items: z.array(z.number()) });
  expect(extractJson('{"other": 2}\n{"items": [1]}', { schema: listed, prefer }).value).toEqual({ items: [1] });
  expect(extractJson('{"items": [1]}\n{"other": 2}', { prefer }).value).toEqual({ items: [1] });
});

test("the last is picked even where it needs a change that leaves no doubt", () => {
  const reply = `${fenced('{"n": 8}')}\nWait, that is wrong.\n${fenced('{"n": "9"}')}`;
  expect(fitJson(reply, schema, { pick: "last" }).value).toEqual({ n: 9 });
});
