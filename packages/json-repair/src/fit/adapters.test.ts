// Each adapter in its real SDK, against a server on loopback.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { AIMessage, AIMessageChunk } from "@langchain/core/messages";
import { ChatOpenAI } from "@langchain/openai";
import { codesOf } from "@tooling/testing";
import { completion, send, startModelServer } from "@tooling/testing/model-server";
import { generateObject, generateText, jsonSchema, Output, streamText, tool, zodSchema } from "ai";
import OpenAI from "openai";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import * as z3 from "zod/v3";
import { createJsonStream } from "../index.js";
import { fitJson, fitOutput, outputParser, repairText, repairToolCall, streamFit, toolArguments } from "./index.js";

const schema = z.object({
  path: z.string(),
  depth: z
    .int()
    .transform((n) => n * 2)
    .optional(),
});
const MESSY = "```json\n{'Path': '/tmp/build/cache', depth: '2', why: 'old'}\n```";
const FITTED = { path: "/tmp/build/cache", depth: 4 };
const CUTS = ['{"path": "/tmp/build/ca', '{"path": "/tmp/build", "depth": 1', '{"path": "/tmp/build", '];

const serve = (body) => startModelServer((response) => send(response, 200, body));
const sdkModel = async (body) =>
  createOpenAICompatible({ name: "test", baseURL: await serve(body), supportsStructuredOutputs: true })("m");
const calling = (text) => ({
  choices: [
    {
      index: 0,
      finish_reason: "tool_calls",
      message: {
        role: "assistant",
        content: null,
        tool_calls: [{ id: "1", type: "function", function: { name: "rm", arguments: text } }],
      },
    },
  ],
});

/** Each gives what the program gets to act on, and rejects or gives undefined when that is nothing. */
const ADAPTERS = {
  async repairText(text, options) {
    const model = await sdkModel(completion(text));
    return (await generateObject({ model, schema, prompt: "?", experimental_repairText: repairText(schema, options) }))
      .object;
  },
  async fitOutput(text, options, reason) {
    const model = await sdkModel(completion(text, {}, reason));
    return (await generateText({ model, prompt: "?", output: fitOutput(Output.object({ schema }), options) })).output;
  },
  async repairToolCall(text, options, _reason, inputSchema = schema) {
    const execute = vi.fn();
    const tools = { rm: tool({ inputSchema, execute }) };
    await generateText({
      model: await sdkModel(calling(text)),
      prompt: "?",
      tools,
      experimental_repairToolCall: repairToolCall(options),
    });
    return execute.mock.calls[0]?.[0];
  },
  async outputParser(text, options, reason) {
    const model = new ChatOpenAI({
      model: "m",
      apiKey: "none",
      configuration: { baseURL: await serve(completion(text, {}, reason)) },
    });
    return model.pipe(outputParser(schema, options)).invoke("?");
  },
  async toolArguments(text, options) {
    const client = new OpenAI({ apiKey: "none", baseURL: await serve(calling(text)) });
    const { choices } = await client.chat.completions.create({
      model: "m",
      messages: [{ role: "user", content: "?" }],
    });
    return toolArguments(choices[0].message.tool_calls[0], schema, options).value;
  },
};

describe.each(Object.entries(ADAPTERS))("%s", (_name, run) => {
  test("fits a messy reply, transforms it once, and tells of the changes", async () => {
    const onDiagnostics = vi.fn();
    expect(await run(MESSY, { onDiagnostics })).toEqual(FITTED);
    expect(onDiagnostics.mock.calls[0][0].map(({ code }) => code)).toEqual(
      expect.arrayContaining(["renamed-key", "to-number"]),
    );
  });

  test.each(CUTS)("never hands on %s", async (text) => {
    const onDiagnostics = vi.fn();
    expect(await run(text, { onDiagnostics }).catch(() => undefined)).toBeUndefined();
    expect(onDiagnostics.mock.calls[0][0]).toContainEqual(
      expect.objectContaining({ code: "truncated", severity: "error" }),
    );
  });
});

test.each(["fitOutput", "outputParser"])("%s refuses what the server cut, though it looks whole", async (name) => {
  await expect(ADAPTERS[name](MESSY, {}, "length")).rejects.toThrow("cut off (length)");
});

test("repairToolCall fits to jsonSchema(), and takes neither of two calls that ran together", async () => {
  const plain = jsonSchema({ type: "object", properties: { depth: { type: "integer" } } });
  expect(await ADAPTERS.repairToolCall("{depth: '2'}", {}, undefined, plain)).toEqual({ depth: 2 });
  expect(await ADAPTERS.repairToolCall('{"path": "a"}{"path": "b"}')).toBeUndefined();
});

test("fitOutput fits a bare list to Output.array", async () => {
  const model = await sdkModel(completion('Here: ["1", 2]'));
  expect(
    (await generateText({ model, prompt: "?", output: fitOutput(Output.array({ element: z.number() })) })).output,
  ).toEqual([1, 2]);
});

test("a stream takes LangChain's chunks and lists of parts, and leaves reasoning out", async () => {
  const chunks = [
    new AIMessageChunk('{"Path": "/tmp/'),
    new AIMessageChunk({
      content: [
        { type: "reasoning", text: "hm" },
        { type: "text", text: "build/" },
      ],
    }),
    [{ type: "text", text: 'cache", "depth": "2"}' }],
  ];
  const updates = [];
  for await (const update of streamFit(chunks, schema, { snapshots: true }))
    updates.push(update.done ? update.result.value : update.value.path);
  expect(updates).toEqual(["/tmp/", "/tmp/build/", "/tmp/build/cache", FITTED]);
});

test("snapshots never change, and share what has not", () => {
  const stream = createJsonStream({ snapshots: true });
  const [first, second, third] = ['{"a": [{"b": 1}, {"b": "x', 'y"}], "c": [', " "].map((chunk) => {
    stream.push(chunk);
    return stream.value();
  });
  expect([first, second]).toEqual([{ a: [{ b: 1 }, { b: "x" }] }, { a: [{ b: 1 }, { b: "xy" }], c: [] }]);
  expect([second.a[0] === first.a[0], third === second]).toEqual([true, true]);
});

test.each([
  [{ response_metadata: { stopReason: "max_tokens" } }, false],
  [{ response_metadata: { messageStop: { stopReason: "guardrail_intervened" } } }, false],
  [{ response_metadata: { stop_reason: "model_context_window_exceeded" } }, false],
  [{ additional_kwargs: { stop_reason: "pause_turn" } }, false],
  [{ response_metadata: { finishReason: "RECITATION" } }, false],
  [{ response_metadata: { stopReason: "end_turn" } }, true],
  [{ response_metadata: { finish_reason: "stopstop" } }, true],
  [{ response_metadata: { finish_reason: "FINISH_REASON_STOP", status: "success" } }, true],
  [{}, true],
])("a list whose reply ended with %j is whole: %s", (about, isWhole) => {
  const parse = () =>
    outputParser(z.array(z.object({ n: z.int() })))(new AIMessage({ content: '{"n": 1}\n{"n": 2}', ...about }));
  if (isWhole) expect(parse()).toHaveLength(2);
  else expect(parse).toThrow("cut off");
});

test.each([z, z3])("the AI SDK's zodSchema() fits, and says that its validator did not run", ({ object, number }) => {
  const given = zodSchema(object({ total: number().min(1) }));
  const result = fitJson('{"Total": "5", "note": "x"}', given);
  expect([result.value.total, codesOf(result)]).toEqual([5, ["renamed-key", "to-number", "validator-skipped"]]);
  expect(fitJson('{"total": 0}', given).ok).toBe(false);
});

async function streamed(pieces, output) {
  const baseURL = await startModelServer((response) => {
    const event = (delta, reason) =>
      `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: reason }] })}\n\n`;
    const events = [...pieces.map((content) => event({ content })), event({}, "stop")];
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
  });
  const model = createOpenAICompatible({ name: "test", baseURL, supportsStructuredOutputs: true })("m");
  return streamText({ model, prompt: "?", output: fitOutput(output) });
}
async function all(stream) {
  const values = [];
  for await (const value of stream) values.push(value);
  return values;
}

test("fitOutput gives partial values of a fenced reply that reasons first", async () => {
  const pieces = ['<think>{"path": "no"}</think>', '```json\n{"Path": "/t', 'mp", "depth": "2"', "}\n```"];
  const result = await streamed(pieces, Output.object({ schema }));
  expect(await all(result.partialOutputStream)).toEqual([{ path: "/t" }, { path: "/tmp", depth: 2 }]);
  expect(await result.output).toEqual({ path: "/tmp", depth: 4 });
});

test("fitOutput gives each item of a list only when it is whole", async () => {
  const result = await streamed(['Here:\n["ab', 'c", "d', 'e"]'], Output.array({ element: z.string() }));
  expect(await all(result.elementStream)).toEqual(["abc", "de"]);
});

test("a parser does not take a schema whose validator it cannot run", () => {
  expect(() => outputParser(zodSchema(z.object({ path: z.string() })))).toThrow("synchronous");
});

test("fitOutput gives a choice from its first letters, and the items after one that does not fit", async () => {
  const choice = await streamed(['{"result": "po', 'sitive"}'], Output.choice({ options: ["positive", "negative"] }));
  expect((await all(choice.partialOutputStream))[0]).toBe("positive");
  const output = fitOutput(Output.array({ element: z.object({ v: z.number() }) }));
  const { partial } = await output.parsePartialOutput({ text: '{"elements": [{"v": 1}, {"v": "x"}, {"v": 4}]}' });
  expect(partial).toEqual([{ v: 1 }, { v: 4 }]);
});
