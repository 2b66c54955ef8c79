// Fitting inside the SDKs. Their types are given by shape, so that Kit depends on none of them.

import { type Diagnostic, fail, type Result, unwrap } from "@kit/core";
import { wasCutOff } from "@tooling/model/finish-reason";
import { extractJson } from "../extract-json.js";
import type { JsonObject } from "../json-object.js";
import { type LimitOptions, refuse } from "../options.js";
import { ASYNC } from "../schema.js";
import { type TextChunk, textOfChunk } from "../stream/chunk.js";
import type { JsonStream } from "../stream/json-stream.js";
import { refusedByStrict, type Strict } from "../strict.js";
import type { Fitted } from "./check-fit.js";
import type { FitCode } from "./codes.js";
import { type FitOptions, fitReply } from "./fit-json.js";
import { converterOf, type FitSchema, type OutputOf, prepare, withOpenObjects } from "./schema/prepare.js";
import { createFitStream } from "./stream-fit.js";
import { UNSAFE_TO_RUN, unknownTool } from "./tool-rules.js";

export interface AdapterOptions extends LimitOptions, Pick<FitOptions, "pick" | "units"> {
  /** Is told of the changes to each value, and of the reasons for each refusal. */
  readonly onDiagnostics?: (diagnostics: readonly Diagnostic<FitCode>[]) => void;
  /** What to refuse besides text that is cut off. */
  readonly strict?: Strict<FitCode>;
}

const CUT_OFF: readonly FitCode[] = ["truncated", "ellipsis", "lost-braces"];
const UNSAFE_ARGUMENTS: readonly FitCode[] = [
  ...UNSAFE_TO_RUN,
  "lost-braces",
  "several-values",
  "surrounding-text",
  "only-example",
];
/** Where LangChain's providers put why a reply ended. */
const REASON_KEYS = ["finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason", "status"];

function fitWhole<T>(
  text: unknown,
  schema: FitSchema,
  options: AdapterOptions,
  output: (fitted: Fitted) => T,
  unsafe = CUT_OFF,
  finishReason?: unknown,
): Result<T, FitCode> {
  const fitted: Result<T, FitCode> = wasCutOff(finishReason)
    ? refuse("truncated", `The reply was cut off (${finishReason}).`)
    : fitReply(text, schema, { ...options, finished: false, partial: false }, output);
  const refused = refusedByStrict(fitted.diagnostics, unsafe);
  const result = refused ? fail(refused) : fitted;
  if (result.diagnostics.length > 0) options.onDiagnostics?.(result.diagnostics);
  return result;
}

/** The SDK validates again, so it is given what the validator takes, and not what that makes of it. */
const asText = ({ input }: Fitted): string => JSON.stringify(input);

/** For `experimental_repairText` of the AI SDK's `generateObject` and `streamObject`. */
export function repairText(
  schema: FitSchema,
  options: AdapterOptions = {},
): (failed: { readonly text: string }) => Promise<string | null> {
  // The SDK runs an async validator itself.
  const checked = prepare(schema).skipsValidator
    ? withOpenObjects((schema as { jsonSchema: unknown }).jsonSchema)
    : schema;
  return async ({ text }) => {
    const result = fitWhole(text, checked, options, asText);
    return result.ok ? result.value : null;
  };
}

interface FailedToolCall<Call> {
  readonly toolCall: Call;
  readonly tools: Readonly<Record<string, { readonly inputSchema?: unknown }>>;
  readonly inputSchema: (tool: { toolName: string }) => unknown;
}

/** For `experimental_repairToolCall` of the AI SDK. It takes each tool's own schema. */
export function repairToolCall(
  options: AdapterOptions = {},
): <Call extends { readonly toolName: string; readonly input: string }>(
  failed: FailedToolCall<Call>,
) => Promise<Call | null> {
  const schemas = new WeakMap<object, FitSchema>();
  return async ({ toolCall, tools, inputSchema }) => {
    const { toolName, input } = toolCall;
    const tool = Object.hasOwn(tools, toolName) ? tools[toolName] : undefined;
    if (!tool) {
      options.onDiagnostics?.(unknownTool(tools).diagnostics);
      return null;
    }
    const schema =
      schemas.get(tool) ??
      ((converterOf(tool.inputSchema) ? tool.inputSchema : await inputSchema({ toolName })) as FitSchema);
    schemas.set(tool, schema);
    const result = fitWhole(input, schema, options, asText, UNSAFE_ARGUMENTS);
    return result.ok ? { ...toolCall, input: result.value } : null;
  };
}

interface SdkOutput {
  readonly responseFormat: unknown;
  parseCompleteOutput(reply: { text: string }, context: never): Promise<unknown>;
  parsePartialOutput?(reply: { text: string }): Promise<unknown>;
}

/** Wraps the AI SDK's `Output.object()`, `Output.array()` or `Output.choice()`. A refusal throws, as `unwrap` does. */
export function fitOutput<Output extends SdkOutput>(output: Output, options: AdapterOptions = {}): Output {
  let known: Promise<FitSchema> | undefined;
  /** The SDK gives the whole text so far each time. */
  let followed: { readonly stream: JsonStream<unknown, FitCode>; text: string; isWhole: boolean } | undefined;
  function schemaOf(): Promise<FitSchema> {
    known ??= Promise.resolve(output.responseFormat).then((format) =>
      withOpenObjects((format as { schema?: object } | undefined)?.schema ?? {}),
    );
    return known;
  }
  return {
    ...output,
    async parseCompleteOutput({ text }: { text: string }, context: { finishReason?: unknown }): Promise<unknown> {
      const fitted = fitWhole(text, await schemaOf(), options, asText, CUT_OFF, context.finishReason);
      return output.parseCompleteOutput({ text: unwrap(fitted) }, context as never);
    },
    async parsePartialOutput({ text }: { text: string }): Promise<unknown> {
      const fitted = await schemaOf();
      if (!followed || !text.startsWith(followed.text))
        followed = { stream: createFitStream(fitted, options), text: "", isWhole: false };
      const { stream } = followed;
      const added = text.slice(followed.text.length);
      stream.push(added);
      followed.text = text;
      if (/[[\]{}]/.test(added)) {
        const { ok, diagnostics } = extractJson(text, { pick: options.pick });
        followed.isWhole = ok && !refusedByStrict(diagnostics, CUT_OFF);
      }
      const value = stream.value();
      if (value === undefined) return undefined;
      // Without its last bracket, the SDK knows that the last item of a list may still grow.
      const shown = JSON.stringify(value).slice(0, followed.isWhole ? undefined : -1);
      // A choice is known to the SDK from its first letters.
      return (await output.parsePartialOutput?.({ text: shown })) ?? output.parsePartialOutput?.({ text });
    },
  };
}

/** A LangChain output parser: `model.pipe(outputParser(schema))`. A refusal throws, as `unwrap` does. */
export function outputParser<S extends FitSchema>(
  schema: S,
  options: AdapterOptions = {},
): (message: TextChunk) => OutputOf<S> {
  // A parser gives the value alone, so nobody would hear that the validator did not run.
  if (prepare(schema).skipsValidator) throw new TypeError(ASYNC);
  return (message) => {
    const { response_metadata: about, additional_kwargs: more } = message as {
      response_metadata?: JsonObject;
      additional_kwargs?: JsonObject;
    };
    const holders = [about, about?.messageStop as JsonObject | undefined, more];
    const reason = holders.flatMap((holder) => REASON_KEYS.map((key) => holder?.[key])).find(wasCutOff);
    return unwrap(
      fitWhole(textOfChunk(message), schema, options, ({ output }) => output as OutputOf<S>, CUT_OFF, reason),
    );
  };
}

/** The arguments of a tool call of the openai package: of a chat completion, or a `function_call` of a response. */
export function toolArguments<S extends FitSchema>(
  call: {
    readonly type?: string;
    readonly arguments?: string;
    readonly status?: string;
    readonly function?: { readonly arguments: string };
  },
  schema: S,
  options: AdapterOptions = {},
): Result<OutputOf<S>, FitCode> {
  const text = call.function?.arguments ?? call.arguments;
  const { shape } = prepare(schema);
  // No text is a call with no arguments, or else one that was cut off before them.
  const takesNone = shape.kind === "object" && shape.properties.size === 0 && !shape.takesAnyKey;
  return fitWhole(
    text === "" && takesNone ? "{}" : text,
    schema,
    options,
    ({ output }) => output as OutputOf<S>,
    UNSAFE_ARGUMENTS,
    call.status,
  );
}
