import { unwrap } from "@kit/core";
import type { ChatOpenAI } from "@langchain/openai";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { generateObject, generateText, jsonSchema, type LanguageModel, Output, tool } from "ai";
import { type } from "arktype";
import type OpenAI from "openai";
import * as v from "valibot";
import { expectTypeOf, test } from "vitest";
import * as z from "zod";
import {
  createFitStream,
  extractToolCalls,
  fitJson,
  fitOutput,
  fitValue,
  outputParser,
  repairText,
  repairToolCall,
  toolArguments,
} from "./index.js";

const schema = z.object({ n: z.string().transform(Number), tags: z.array(z.enum(["a"])) });
type Fitted = { n: number; tags: "a"[] };

test("the value has the schema's output type", () => {
  expectTypeOf(unwrap(fitJson("", schema))).toEqualTypeOf<Fitted>();
  expectTypeOf(unwrap(fitValue(0, type({ n: "number" })))).toEqualTypeOf<{ n: number }>();
  expectTypeOf(unwrap(fitJson("", toStandardJsonSchema(v.object({ n: v.number() }))))).toEqualTypeOf<{ n: number }>();
  expectTypeOf(unwrap(fitJson("", jsonSchema<{ n: number }>({})))).toEqualTypeOf<{ n: number }>();
  expectTypeOf(unwrap(fitJson("", { type: "number" }))).toBeUnknown();
});

test("with partial, any part may be absent", () => {
  const plain = z.object({ n: z.number(), items: z.array(z.object({ on: z.boolean() })) });
  type Part = { n?: number; items?: { on?: boolean }[] };
  expectTypeOf(unwrap(fitJson("", plain, { partial: true }))).toEqualTypeOf<Part>();
  expectTypeOf(unwrap(fitValue(0, schema, { partial: true })).n).toEqualTypeOf<number | string | undefined>();
  expectTypeOf(unwrap(fitJson("", schema, { partial: false }))).toEqualTypeOf<Fitted>();
});

test("a call's name tells the type of its arguments", () => {
  for (const call of unwrap(extractToolCalls("", { tools: { f: schema, g: z.object({ on: z.boolean() }) } }))) {
    if (call.name === "f") expectTypeOf(call.arguments).toEqualTypeOf<Fitted>();
    else expectTypeOf(call.arguments).toEqualTypeOf<{ on: boolean }>();
  }
});

test("a stream's value is a deep partial", () => {
  expectTypeOf(createFitStream(schema).value()).toEqualTypeOf<{ n?: number; tags?: string[] } | undefined>();
});

declare const model: LanguageModel;
declare const chat: ChatOpenAI;
declare const completion: OpenAI.ChatCompletion;

test("the SDKs take the adapters", async () => {
  await generateObject({ model, schema, prompt: "", experimental_repairText: repairText(schema) });
  const tools = { f: tool({ inputSchema: schema }) };
  const { output } = await generateText({
    model,
    prompt: "",
    tools,
    experimental_repairToolCall: repairToolCall(),
    output: fitOutput(Output.object({ schema })),
  });
  expectTypeOf(output).toEqualTypeOf<Fitted>();
  expectTypeOf(await chat.pipe(outputParser(schema)).invoke("")).toEqualTypeOf<Fitted>();
  for (const call of completion.choices[0]?.message.tool_calls ?? [])
    expectTypeOf(unwrap(toolArguments(call, schema))).toEqualTypeOf<Fitted>();
});
