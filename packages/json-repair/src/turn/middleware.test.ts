// The middleware in the real AI SDK, against a server on loopback that writes each step as raw text.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { codesOf } from "@tooling/testing";
import { completion, send, startModelServer } from "@tooling/testing/model-server";
import { generateText, stepCountIs, streamText, tool, wrapLanguageModel } from "ai";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { turnMiddleware } from "./index.js";

const call = (path, more = "") =>
  `<tool_call>\n<function=save>\n<parameter=path>\n${path}\n</parameter>\n${more}</function>\n</tool_call>`;
const NATIVE = [{ index: 0, id: "n1", type: "function", function: { name: "save", arguments: '{"path": "native"}' } }];

async function setUp(steps, options) {
  const requests = [];
  const baseURL = await startModelServer((response, body) => {
    const { text, reason = "stop", ...rest } = steps[requests.push(body) - 1];
    if (!body.stream) {
      const whole = completion(text, {}, reason);
      Object.assign(whole.choices[0].message, rest);
      return send(response, 200, whole);
    }
    const deltas = [rest, ...text.match(/.{1,3}/gs).map((content) => ({ content }))];
    const choices = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: reason }];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      `${choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join("")}data: [DONE]\n\n`,
    );
  });
  const execute = vi.fn(() => "saved");
  const onDiagnostics = vi.fn();
  const model = wrapLanguageModel({
    model: createOpenAICompatible({ name: "test", baseURL })("m"),
    middleware: turnMiddleware({ onDiagnostics, ...options }),
  });
  const save = tool({ inputSchema: z.object({ path: z.string(), n: z.int().optional() }), execute });
  return {
    settings: { model, tools: { save }, prompt: "?", stopWhen: stepCountIs(5), maxRetries: 0, onError() {} },
    requests,
    runs: () => execute.mock.calls.map(([input]) => input),
    codes: () => onDiagnostics.mock.calls.flatMap(([diagnostics]) => codesOf({ diagnostics })),
  };
}

const stepsOf = {
  generateText: async (settings) => (await generateText(settings)).steps,
  streamText: (settings) => streamText(settings).steps,
};

describe.each(Object.entries(stepsOf))("%s", (_name, run) => {
  test("a loop runs its tools, and text, reasoning and calls stay apart", async () => {
    const { settings, requests, runs, codes } = await setUp([
      { text: `<think>First a.</think>Saving.${call("007", "<parameter=n>2</parameter>")}` },
      { text: `${call("b")}\n${call("c")}` },
      { text: "<think>Done.</think>All saved." },
    ]);
    const steps = await run(settings);
    expect(runs()).toEqual([{ path: "007", n: 2 }, { path: "b" }, { path: "c" }]);
    expect(steps.map((step) => [step.reasoningText, step.text, step.toolResults.length, step.finishReason])).toEqual([
      ["First a.", "Saving.", 1, "tool-calls"],
      [undefined, "", 2, "tool-calls"],
      ["Done.", "All saved.", 0, "stop"],
    ]);
    expect(requests[2].messages.map(({ role }) => role)).toEqual([
      "user",
      "assistant",
      "tool",
      "assistant",
      "tool",
      "tool",
    ]);
    expect(codes()).toEqual(["to-number"]);
  });

  test.each([call("a"), `${call("a")}<tool_call><function=save><parameter=path>/tm`])(
    "no tool runs at the length limit: %j",
    async (text) => {
      const { settings, runs, codes } = await setUp([{ text, reason: "length" }]);
      expect([(await run(settings)).map(({ finishReason }) => finishReason), runs(), codes()]).toEqual([
        ["length"],
        [],
        ["truncated"],
      ]);
    },
  );

  test("of a refused turn no call runs, and the model hears why", async () => {
    const { settings, requests, runs } = await setUp([
      { text: call("a") + call("b", "<parameter=n>many</parameter>") },
      { text: "Sorry." },
    ]);
    await run(settings);
    expect([runs(), requests[1].messages.at(-1).content]).toEqual([
      [],
      expect.stringMatching(/No call of this turn was run.*many/s),
    ]);
  });

  test.each([{ tools: undefined }, { toolChoice: "none" }])("with %j, a call is text", async (more) => {
    const text = `{"name": "Ann", "parameters": {}}\n${call("a")}`;
    const { settings, runs } = await setUp([{ text: `<think>Hm.</think>${text}` }]);
    const [step] = await run({ ...settings, ...more });
    expect([step.reasoningText, step.text, runs()]).toEqual(["Hm.", text, []]);
  });

  test("an example is no call to blame", async () => {
    const text = `{"name": "save", "arguments": {"path": "a"}} is the form.\n${call("b", "<parameter=n>many</parameter>")}`;
    const { settings } = await setUp([{ text }, { text: "Sorry." }]);
    expect((await run(settings))[0].toolCalls).toHaveLength(1);
  });

  test("a provider's own calls and reasoning are left alone", async () => {
    const { settings, runs } = await setUp(
      [
        { text: "Saving.", reasoning_content: "Hm.", tool_calls: NATIVE, reason: "tool_calls" },
        { text: "So.</think>Done." },
      ],
      { startsInReasoning: true },
    );
    const steps = await run(settings);
    expect([runs(), steps.map((step) => [step.reasoningText, step.text])]).toEqual([
      [{ path: "native" }],
      [
        ["Hm.", "Saving."],
        ["So.", "Done."],
      ],
    ]);
  });
});

test("a refusal with no call to blame is an error", async () => {
  const text = '<|act|>save<|with|>{"path": "a"}';
  await expect(generateText((await setUp([{ text }])).settings)).rejects.toThrow(/bad-tool-call/);
  const onError = vi.fn();
  await streamText({ ...(await setUp([{ text }])).settings, onError }).consumeStream();
  expect(onError.mock.calls[0][0].error.message).toMatch(/bad-tool-call/);
});

test("the input of a call streams as the JSON that it ends as", async () => {
  const path = 'a "long" path 😀 '.repeat(9);
  const { settings } = await setUp([{ text: call(path, "<parameter=n>2</parameter>") }, { text: "Done." }]);
  const deltas = [];
  for await (const part of streamText(settings).fullStream)
    if (part.type === "tool-input-delta") deltas.push(part.delta);
  expect([deltas.length > 20, JSON.parse(deltas.join(""))]).toEqual([true, { path, n: 2 }]);
});
