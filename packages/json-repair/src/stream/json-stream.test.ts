import { codesOf, readJsonLines } from "@tooling/testing";
import { expect, test } from "vitest";
import { createJsonStream, streamJson } from "../index.js";

function follow(chunks, options) {
  const stream = createJsonStream(options);
  return [...chunks].map((chunk) => {
    stream.push(chunk);
    return structuredClone(stream.value());
  });
}

test("shows strings and numbers as they grow", () => {
  expect(follow(["Sure:\n``", '`json\n{"a": "He', "llo\\", 'n", "b', '": [1', "2, tr", "ue]}\n```"])).toEqual([
    undefined,
    { a: "He" },
    { a: "Hello" },
    { a: "Hello\n" },
    { a: "Hello\n", b: [1] },
    { a: "Hello\n", b: [12] },
    { a: "Hello\n", b: [12, true] },
  ]);
});

test.each([
  ['Try {"a":1}</think>{"a":2}', {}, { a: 2 }],
  ['You sent {"a":1}.\n```json\n{"a":2}\n```', {}, { a: 2 }],
  ['{"a":1}\n```json\n{"a":2}\n```', {}, { a: 1 }],
  ['{"why":"M=[1]"}\nM=[2]', { marker: "M" }, [2]],
  ["[1, 2]", {}, [1, 2]],
  ["[1]", {}, [1]],
  ["Here: [1, 2]", {}, [1, 2]],
])("follows the answer in %j", (reply, options, value) => {
  expect(follow(reply, options).at(-1)).toEqual(value);
});

test("repairs while it follows, a character at a time", () => {
  const rows = readJsonLines(new URL("../fixtures/cases.jsonl", import.meta.url)).filter((row) =>
    /fault|inner-quote|number|bare|separator|syntax/.test(row.kind),
  );
  expect(rows.length).toBeGreaterThan(200);
  for (const row of rows) expect(follow(`${row.input}\n`).at(-1), row.input).toEqual(row.expected);
});

test("a stream past the limit is refused, and no more is pulled", async () => {
  function* endless() {
    while (true) yield "[1,";
  }
  let last;
  for await (const update of streamJson(endless(), { maxLength: 30 })) last = update;
  expect(codesOf(last.result)).toEqual(["too-large"]);
});

test("streamJson ends with the result", async () => {
  const updates = [];
  for await (const update of streamJson(ReadableStream.from(["So ", '{"a":"x', "y"])))
    updates.push(structuredClone(update));
  expect(updates).toMatchObject([
    { done: false, value: { a: "x" } },
    { done: false, value: { a: "xy" } },
    { done: true, result: { value: { a: "xy" }, diagnostics: [{ code: "truncated" }] } },
  ]);
});
