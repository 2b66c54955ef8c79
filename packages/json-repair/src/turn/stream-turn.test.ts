import { expect, test } from "vitest";
import { createTurnStream, readTurn, streamTurn } from "./index.js";
import { CALL_FORMATS, eventsOf, tools, write } from "./turns.test-helpers.js";

test("each chunk gives the events that it settles", () => {
  const stream = createTurnStream({ tools, snapshots: true });
  const chunks = [
    "<thi",
    "nk>Hm",
    ".</think>Is 1 <",
    " 2? <tool_",
    'call>{"name": "save", "arguments": {"path": "a',
    '.md"}}</tool_call>',
    " Done",
  ];
  expect(chunks.map((chunk) => stream.push(chunk))).toEqual([
    [],
    [{ type: "reasoning", text: "Hm" }],
    [
      { type: "reasoning", text: "." },
      { type: "text", text: "Is 1 " },
    ],
    [{ type: "text", text: "< 2? " }],
    [
      { type: "call-start", index: 0, name: "save" },
      { type: "call-delta", index: 0, name: "save", arguments: { path: "a" } },
    ],
    [{ type: "call", index: 0, name: "save", arguments: { path: "a.md" } }],
    [{ type: "text", text: " Done" }],
  ]);
  expect(stream.end()).toEqual([{ type: "end", result: readTurn(chunks.join(""), { tools }) }]);
  expect(() => stream.push("more")).toThrow(/ended/);
});

test.each(
  CALL_FORMATS.map((format) =>
    write(format, [{ name: "save", arguments: { path: "a", text: "one two three four five" } }]),
  ),
)("the arguments of %j are shown while they arrive", (reply) => {
  const events = eventsOf(reply, { tools });
  const texts = events.flatMap((event) => (event.type === "call-delta" ? (event.arguments.text ?? []) : []));
  expect([...new Set(events.map(({ type }) => type))]).toEqual(["call-start", "call-delta", "call", "end"]);
  expect([new Set(texts).size > 5, texts.filter((text) => !"one two three four five".startsWith(text))]).toEqual([
    true,
    [],
  ]);
});

test("a call that is cut off has no call event", () => {
  const events = eventsOf("<function=save><parameter=path>/tmp/bu", { tools });
  expect([events.some(({ type }) => type === "call"), events.at(-1).result.ok]).toEqual([false, false]);
});

test("a stream with no end is left at the limit", async () => {
  function* forever() {
    for (;;) yield "word ";
  }
  let last: unknown;
  for await (const event of streamTurn(forever(), { maxLength: 100 })) last = event;
  expect(last).toMatchObject({ result: { diagnostics: [{ code: "too-large" }] } });
});
