import { runsOf } from "@tooling/testing";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { extractToolCalls, fitJson } from "../fit/index.js";
import { createJsonStream, extractAllJson, extractJson, repairJson } from "../index.js";
import { anyReply, chunksOf, sizes, writtenReply } from "../replies.test-data.js";
import { Budget, OUT_OF_STEPS } from "./budget.js";
import { KeyReader } from "./read-key.js";
import { Source } from "./source.js";

afterEach(() => vi.restoreAllMocks());

const SCHEMA = { properties: { steps: { type: "string" }, answer: { type: "string" } }, required: ["answer"] };
const outOfSteps = { ok: false, diagnostics: [{ code: "unreadable", message: expect.stringContaining(OUT_OF_STEPS) }] };

test.each([
  ['{"a": "x\n**Note:**', { a: "x\n**Note:**" }],
  [
    `{"a": "x\n**First:**\n${"and so on ".repeat(40)}", "b": 1}`,
    { a: `x\n**First:**\n${"and so on ".repeat(40)}`, b: 1 },
  ],
  ['{"a": "x\n**Note:**\ny", "b": "1"}', { a: "x\n**Note:**\ny", b: "1" }],
  ['{"a": "x\n**"b"**: "1"}', { a: "x", b: "1" }],
])("a line of a string that starts in bold: %j", (reply, value) => {
  expect(extractJson(reply).value).toEqual(value);
});

test("no reply reaches the budget, or has a turn that consumes nothing", () => {
  const runOut = vi.spyOn(Budget.prototype, "runOut");
  fc.assert(
    fc.property(fc.oneof(anyReply, writtenReply), sizes, (reply, lengths) => {
      for (const finished of [false, true])
        for (const read of [extractJson, extractAllJson, repairJson, extractToolCalls]) read(reply, { finished });
      fitJson(reply, SCHEMA);
      const stream = createJsonStream();
      for (const chunk of chunksOf(reply, lengths)) {
        stream.push(chunk);
        stream.value();
      }
      expect(runOut).not.toHaveBeenCalled();
    }),
    { numRuns: runsOf(500) },
  );
});

test("a rule that looks ahead without end gives a diagnostic", () => {
  vi.spyOn(Source.prototype, "keyAt").mockImplementation(function (from) {
    for (let i = from; ; i++) this.at(i);
  });
  expect(extractJson('{"a": "x\ny"}')).toMatchObject(outOfSteps);
});

test("a rule that consumes nothing gives a diagnostic", () => {
  vi.spyOn(KeyReader.prototype, "bare").mockImplementation((at) => at);
  expect(extractJson("{é: 1}")).toMatchObject(outOfSteps);
});

test("text that would be read again from each of its brackets is refused", () => {
  expect(extractJson("x [a\n".repeat(900).repeat(20), { maxDepth: 1e6 })).toMatchObject(outOfSteps);
});
