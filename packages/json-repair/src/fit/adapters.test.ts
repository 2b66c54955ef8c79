// Each adapter in its real SDK, against a server on loopback.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { AIMessageChunk } from "@langchain/core/messages";
import { ChatOpenAI } from "@langchain/openai";
import { completion, send, startModelServer } from "@tooling/testing/model-server";
import { generateObject, generateText, jsonSchema, Output, tool } from "ai";
import OpenAI from "openai";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { createJsonStream } from "../index.js";
import { fitOutput, outputParser, repairText, repairToolCall, streamFit, toolArguments } from "./index.js";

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
    updates.push(update.done ? update.result.value : update.value.Path);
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
