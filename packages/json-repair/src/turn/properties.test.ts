import { codesOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyReply, chunksOf, sizes } from "../replies.test-data.js";
import { readTurn } from "./index.js";
import { CALL_FORMATS, callsFor, eventsOf, joined, RENDERED, tools, withoutIds, write } from "./turns.test-helpers.js";

const rows = CALL_FORMATS.map((format) => [write(format, [{ name: "save", arguments: { n: 1 } }]), format]);

function expectSameInChunks(reply, lengths, options) {
  const whole = readTurn(reply, options);
  const events = eventsOf(chunksOf(reply, lengths), options);
  expect(events.at(-1)).toEqual({ type: "end", result: whole });
  if (!whole.ok) return;
  expect([joined(events, "text").trim(), joined(events, "reasoning").trim()]).toEqual([
    whole.value.text,
    whole.value.reasoning,
  ]);
}

test.each(rows)("calls whose values hold its delimiters come back from %j, in any chunks", (_example, format) => {
  fc.assert(
    fc.property(callsFor(format), sizes, (calls, lengths) => {
      const reply = write(format, calls);
      const result = readTurn(reply, { tools });
      expect([withoutIds(result), result.value?.text], reply).toEqual([calls, ""]);
      expectSameInChunks(reply, lengths, { tools });
    }),
  );
});

test.each(rows)("no cut of %j gives a call that was not written", (_example, format) => {
  const calls = [
    { name: "save", arguments: { path: "/tmp/a", n: 12, text: "a\n<b>}" } },
    { name: "now", arguments: {} },
  ];
  const reply = write(format, calls);
  for (let length = 1; length < reply.length; length++) {
    const given = withoutIds(readTurn(reply.slice(0, length), { tools })) ?? [];
    expect(given, reply.slice(0, length)).toEqual(calls.slice(0, given.length));
  }
  for (let length = reply.indexOf("path"); length <= reply.indexOf("<b>"); length++)
    expect(codesOf(readTurn(reply.slice(0, length), { tools })), reply.slice(0, length)).toContain("truncated");
});

const piece = fc
  .tuple(fc.constantFrom(...new Set(RENDERED.map(({ reply }) => reply))), fc.nat(60), fc.nat(400))
  .map(([reply, from, length]) => reply.slice(from % 2 ? 0 : from, from + length));
const glue = fc.constantFrom(
  "\n",
  "```json\n",
  "\n```\n",
  "`",
  "For example: ",
  "<think>",
  "</think>",
  '{"a": "',
  "Done. ",
);
const mixed = fc.array(
  fc.oneof({ weight: 3, arbitrary: piece }, { weight: 2, arbitrary: glue }, { weight: 1, arbitrary: anyReply }),
  { maxLength: 5 },
);
const allTools = Object.assign({}, ...RENDERED.map((row) => row.tools));

test("any mix of broken turns reads the same in any chunks, and is refused only with an error", () => {
  fc.assert(
    fc.property(mixed, sizes, fc.boolean(), fc.boolean(), (pieces, lengths, hasTools, startsInReasoning) => {
      const options = { tools: hasTools ? allTools : undefined, startsInReasoning };
      const result = readTurn(pieces.join(""), options);
      expect(result.diagnostics.some(({ severity }) => severity === "error")).toBe(!result.ok);
      expectSameInChunks(pieces.join(""), lengths, options);
    }),
    { numRuns: fc.readConfigureGlobal().numRuns * 10 },
  );
});
