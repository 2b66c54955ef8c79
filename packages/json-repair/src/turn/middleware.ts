// Turns inside the AI SDK. Its types are given by shape, so that Kit does not depend on it.

import type { Diagnostic } from "@kit/core";
import { withOpenObjects } from "../fit/schema/prepare.js";
import type { TurnCode } from "./codes.js";
import { type Finish, type Part, SdkTurn } from "./sdk-turn.js";
import type { TurnOptions } from "./turn-reading.js";

export interface TurnMiddlewareOptions extends Omit<TurnOptions, "tools"> {
  /** Is told of the changes to each turn, and of the reasons for each refusal. */
  readonly onDiagnostics?: (diagnostics: readonly Diagnostic<TurnCode>[]) => void;
}

interface Params {
  readonly tools?: readonly { readonly type: string; readonly name: string; readonly inputSchema?: unknown }[];
  readonly toolChoice?: { readonly type: string };
}

interface Generated extends Finish {
  readonly content: readonly { readonly type: string }[];
}

interface Streamed {
  readonly stream: ReadableStream<{ readonly type: string }>;
}

export interface TurnMiddleware {
  readonly specificationVersion: "v3";
  wrapGenerate<R extends Generated>(call: { doGenerate: () => PromiseLike<R>; params: Params }): Promise<R>;
  wrapStream<R extends Streamed>(call: { doStream: () => PromiseLike<R>; params: Params }): Promise<R>;
}

/**
 * For `wrapLanguageModel`: makes the SDK's own text, reasoning and tool calls of what a model writes as text.
 *
 * @example
 * const model = wrapLanguageModel({ model: provider("qwen3"), middleware: turnMiddleware() });
 */
export function turnMiddleware(options: TurnMiddlewareOptions = {}): TurnMiddleware {
  function turnOf({ tools = [], toolChoice }: Params): SdkTurn {
    const own = tools.filter(({ type }) => type === "function" && toolChoice?.type !== "none");
    const schemas = Object.fromEntries(own.map(({ name, inputSchema }) => [name, withOpenObjects(inputSchema ?? {})]));
    return new SdkTurn({ ...options, tools: schemas }, options.onDiagnostics);
  }

  return {
    specificationVersion: "v3",

    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate();
      const turn = turnOf(params);
      const parts = (result.content as readonly Part[]).flatMap((part) =>
        part.type === "text" ? turn.add(part.text ?? "") : turn.passOn(part),
      );
      const { last, finishReason } = turn.end(result);
      const { providerMetadata } =
        (result.content as readonly Part[]).find(({ type }) => type === "text") ?? ({} as Part);
      const content = contentOf([...parts, ...last]).map((part) =>
        part.type === "text" && providerMetadata ? { ...part, providerMetadata } : part,
      );
      return { ...result, content, finishReason };
    },

    async wrapStream({ doStream, params }) {
      const result = await doStream();
      const turn = turnOf(params);
      let hasFinished = false;
      function partsOf(part: Part): Part[] {
        if (part.type === "text-delta") return turn.add(part.delta ?? "");
        if (part.type === "text-start" || part.type === "text-end") return [];
        if (part.type !== "finish") return turn.passOn(part);
        hasFinished = true;
        const { last, finishReason } = turn.end(part as Part & Finish);
        return [...last, { ...part, finishReason }];
      }
      const transform = new TransformStream<Part, Part>({
        transform(part, controller): void {
          for (const each of partsOf(part)) controller.enqueue(each);
        },
        flush(controller): void {
          // A stream that breaks off has not said that its turn is whole.
          if (!hasFinished)
            for (const each of turn.end({ finishReason: { unified: "error" } }).last) controller.enqueue(each);
        },
      });
      return { ...result, stream: result.stream.pipeThrough(transform) };
    },
  };
}

/** The parts of a stream as those of a whole result, which has no part for an error. */
function contentOf(parts: readonly Part[]): Part[] {
  const content: Part[] = [];
  for (const part of parts) {
    const [, kind, phase] = /^(text|reasoning|tool-input)-(start|delta|end)$/.exec(part.type) ?? [];
    if (part.type === "error") throw part.error;
    if (!kind) content.push(part);
    else if (kind !== "tool-input" && phase !== "end") {
      const text = phase === "start" ? "" : `${content.pop()?.text}${part.delta}`;
      content.push({ type: kind, text });
    }
  }
  return content;
}
