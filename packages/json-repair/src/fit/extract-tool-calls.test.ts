import { codesOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { anyReply } from "../replies.test-data.js";
import { extractToolCalls } from "./index.js";

const json = JSON.stringify;
const python = (args) =>
  Object.entries(args)
    .map(([key, value]) => `${key}=${json(value)}`)
    .join(", ");
const parameters = (args) =>
  Object.entries(args)
    .map(([key, value]) => `<parameter=${key}>\n${value}\n</parameter>\n`)
    .join("");

/** How each family of models writes a list of calls. */
const WRITERS = {
  Hermes: (calls) => calls.map((call) => `<tool_call>\n${json(call)}\n</tool_call>`).join("\n"),
  Mistral: (calls) => `[TOOL_CALLS]${json(calls)}`,
  "Mistral, newer": (calls) =>
    calls.map((call) => `[TOOL_CALLS]${call.name}[CALL_ID]a1b2c3d4e[ARGS]${json(call.arguments)}`).join(""),
  "Qwen3-Coder": (calls) =>
    calls
      .map((call) => `<tool_call>\n<function=${call.name}>\n${parameters(call.arguments)}</function>\n</tool_call>`)
      .join("\n"),
  "Llama 3.1": (calls) => calls.map((call) => `<function=${call.name}>${json(call.arguments)}</function>`).join(""),
  "Llama 3.1, JSON": (calls) =>
    `<|python_tag|>${calls.map((call) => json({ name: call.name, parameters: call.arguments })).join("; ")}`,
  "Llama 4": (calls) => `[${calls.map((call) => `${call.name}(${python(call.arguments)})`).join(", ")}]`,
  "gpt-oss": (calls) =>
    `<|channel|>analysis<|message|>Not {"name": "rm", "arguments": {}}.<|end|>${calls.map((call) => `<|start|>assistant to=functions.${call.name}<|channel|>commentary json<|message|>${json(call.arguments)}<|call|>`).join("")}`,
  bare: (calls) => calls.map((call) => json(call)).join("\n"),
  openai: (calls) =>
    json({
      tool_calls: calls.map((call) => ({
        type: "function",
        function: { name: call.name, arguments: json(call.arguments) },
      })),
    }),
};
const text = fc.string({
  unit: fc.constantFrom(
    "/tmp/a",
    " ",
    '"',
    "'",
    "}",
    "]",
    ")",
    ",",
    "\\",
    "\nb",
    "<tool_call>",
    "</tool_call>",
    "</think>",
    "[g()]",
  ),
  maxLength: 4,
});
const calls = fc.array(
  fc.record(
    {
      name: fc.constantFrom("rm", "fs.read"),
      arguments: fc.record({ path: text, mode: text }, { noNullPrototype: true }),
    },
    { noNullPrototype: true },
  ),
  { minLength: 1, maxLength: 2 },
);

test.each(Object.entries(WRITERS))(
  "%s: the calls are read whole, and no cut gives a call that was not written",
  (_name, write) => {
    fc.assert(
      fc.property(calls, (written) => {
        const reply = write(written);
        expect(extractToolCalls(`I will do that.\n${reply}`).value).toEqual(written);
        for (let length = 0; length < reply.length; length++) {
          const { value = [] } = extractToolCalls(reply.slice(0, length));
          if (json(value) !== json(written.slice(0, value.length)))
            expect.fail(`${reply.slice(0, length)} gave ${json(value)}`);
        }
      }),
      { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 3) },
    );
  },
);

test.each(Object.entries(WRITERS))("%s: a call that ends inside its path is refused", (_name, write) => {
  const reply = write([{ name: "rm", arguments: { path: "/tmp/build/cache" } }]);
  expect(extractToolCalls(reply.slice(0, reply.indexOf("che")))).toMatchObject({
    ok: false,
    diagnostics: [{ code: "truncated", severity: "error" }],
  });
});

const tools = {
  f: z.object({ n: z.int(), zip: z.string().optional(), on: z.array(z.boolean()).optional() }),
  now: z.object({}),
};
test.each([
  ["It is 5 [see(a)] {ok}.", [], []],
  ['{"name": "Ana", "age": 3}', [], []],
  ["Use the `<tool_call>` tag.", [], []],
  ['<think><tool_call>{"name": "now"}</tool_call></think>No need.', [], ["call-in-reasoning"]],
  ['You could call it, for example: {"name": "now", "arguments": {}}', [], ["only-example"]],
  ["I ran `<function=now>{}</function>`.", [], ["only-example"]],
  ["For example:\n<tool_call>\n<function=now>\n</function>\n</tool_call>", [], ["only-example"]],
  ["[now()] would tell the time.", [], ["only-example"]],
  ['> {"name": "now", "arguments": {}}', [], ["only-example"]],
  ['<tool_response><tool_call>{"name": "now"}</tool_call></tool_response>', [], []],
  ['<|start|>functions.f to=assistant<|channel|>commentary<|message|>{"name": "now", "arguments": {}}<|end|>', [], []],
  ['Calling it:\n```json\n{"name": "now", "arguments": {}}\n```', [{}], []],
  ['{"name": "f", "arguments": {"n": 1}, "zip": "a"}', undefined, ["bad-tool-call"]],
  ['<function=f>{"n": 1}{"n": 2}</function>', undefined, ["bad-tool-call"]],
  [
    "<function=f><parameter=zip>a<parameter=n>1</parameter></function>",
    [{ zip: "a", n: 1 }],
    ["missing-tag", "to-number"],
  ],
  ['<function=now>{}</function>\n{"name": "now", "arguments": {}}', undefined, ["bad-tool-call"]],
  ['<tool_call>{"name": "now"}</tool_call>', [{}], []],
  ['<tool_call>{"name": "f", "arguments": {"n": 1}</tool_call>', [{ n: 1 }], ["missing-bracket"]],
  ['{"name": "f", "arguments": {"n": "1", "zip": 1.10}}', [{ n: 1, zip: "1.10" }], ["to-number", "to-string"]],
  ["[f(n=1, zip='a', on=[True]), now()]", [{ n: 1, zip: "a", on: [true] }, {}], []],
  [
    "<function=f><parameter=n>2</parameter><parameter=on>[true]</parameter></function>",
    [{ n: 2, on: [true] }],
    ["to-number", "json-in-string"],
  ],
  [
    '<tool_call>{"name": "f", "arguments": {"n": 1, "zip": "ca</tool_call>',
    undefined,
    ["missing-quote", "missing-bracket"],
  ],
  ['<tool_call>{"name": "f", "arguments": {"n": 1, "on": [true, ...]}}</tool_call>', undefined, ["ellipsis"]],
  ['<tool_call>{"name": "f", "arguments": "{\\"n\\": 1"}</tool_call>', undefined, ["unreadable"]],
  ['<tool_call>{"name": "f", "n": 1}</tool_call>', undefined, ["bad-tool-call"]],
  ['<tool_call>{"name": "now"}</tool_call><tool_ca', undefined, ["truncated"]],
  ["[f(n=1 + x)]", undefined, ["bad-tool-call"]],
  ["[f(1)]", undefined, ["bad-tool-call"]],
  ["[f(n='x')]", undefined, ["schema"]],
  ["[constructor()]", undefined, ["unknown-tool"]],
  ["<think>I should call", undefined, ["unfinished-reasoning"]],
])("with tools, %s", (reply, args, codes) => {
  const result = extractToolCalls(reply, { tools });
  expect([result.value?.map((call) => call.arguments), codesOf(result)]).toEqual([args, codes]);
});

test("no text makes it throw", () => {
  const starts = fc.constantFrom(
    "",
    "<tool_call>",
    "[TOOL_CALLS]",
    "<function=f>",
    "[f(a=",
    "to=functions.f<|message|>",
  );
  fc.assert(
    fc.property(starts, anyReply, (start, reply) => {
      const result = extractToolCalls(start + reply);
      expect(result.diagnostics.some(({ severity }) => severity === "error")).toBe(!result.ok);
    }),
  );
});

test.each(['{"a": [1}, "c": 2}}', '{"a": "b"'])("each of 20,000 calls with the arguments %s is read once", (broken) => {
  const result = extractToolCalls(`<tool_call>{"name": "f", "arguments": ${broken}</tool_call>\n`.repeat(20_000));
  expect(result.value).toHaveLength(20_000);
});
