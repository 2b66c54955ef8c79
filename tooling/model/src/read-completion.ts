// A server's answer as a reply. Servers that call themselves OpenAI-compatible differ in much of this.
import * as z from "zod";
import { ModelError } from "./failure.js";
import { wasCutOff } from "./finish-reason.js";

export interface Reply {
  readonly text: string;
  /** `cached` is as the server gave it: some count those tokens in `input` too, and some do not. */
  readonly usage?: { readonly input: number; readonly output: number; readonly cached?: number };
  /** The server ended the reply, not the model. */
  readonly truncated: boolean;
  /** Why there is no text. */
  readonly withheld?: string;
}

const OK = 200;
const LONGEST_QUOTE = 200;

const orAbsent = <T>(shape: z.ZodType<T>): z.ZodCatch<z.ZodOptional<z.ZodType<T>>> => shape.optional().catch(undefined);

const [optionalText, optionalCount] = [orAbsent(z.string()), orAbsent(z.number())];
const errorShape = orAbsent(
  z.union([z.string().min(1), z.object({ message: optionalText, code: z.unknown().optional() })]),
);
const partShape = z.union([z.string(), z.object({ type: optionalText, text: optionalText, refusal: optionalText })]);
const messageShape = z.object({
  content: orAbsent(z.union([z.string(), z.array(partShape)])),
  refusal: optionalText,
  reasoning_content: optionalText,
  reasoning: optionalText,
  tool_calls: orAbsent(z.array(z.unknown())),
});
const usageShape = z.object({
  prompt_tokens: z.number(),
  completion_tokens: z.number(),
  total_tokens: optionalCount,
  prompt_tokens_details: orAbsent(z.object({ cached_tokens: optionalCount })),
  cache_read_input_tokens: optionalCount,
});
const answerShape = z.object({
  error: errorShape,
  choices: orAbsent(
    z.array(z.object({ error: errorShape, message: orAbsent(messageShape), finish_reason: optionalText })),
  ),
  usage: orAbsent(usageShape),
  timings: orAbsent(z.object({ cache_n: optionalCount })),
});
type Answer = z.infer<typeof answerShape>;
type Choice = NonNullable<Answer["choices"]>[number];

/** Throws a `ModelError` for an answer that is no completion, though its status was 200. */
export function readCompletion(body: unknown): Reply {
  const answer: Answer = answerShape.safeParse(Array.isArray(body) ? body[0] : body).data ?? {};
  const choice = answer.choices?.[0];
  const error = answer.error ?? choice?.error;
  if (error !== undefined) {
    const { message, code } = typeof error === "string" ? { message: error, code: undefined } : error;
    const status = /^[45]\d\d$/.test(String(code)) ? Number(code) : OK;
    throw new ModelError(`the server answered with an error: ${message ?? code ?? "no message"}`, status, code);
  }
  if (!answer.choices) throw new ModelError("the server's answer is not a chat completion. Check --base-url.", OK);

  const parts = partsOf(choice);
  const text = parts
    .flatMap((part) => (/^(?:output_)?text$/.test(part.type ?? "text") ? (part.text ?? []) : []))
    .join("");
  const refusal = choice?.message?.refusal || parts.find((part) => part.refusal)?.refusal;
  const withheld = refusal
    ? `The model refused: ${JSON.stringify(refusal.slice(0, LONGEST_QUOTE))}.`
    : text.trim()
      ? undefined
      : whyEmpty(choice);
  return { text, usage: usageOf(answer), truncated: wasCutOff(choice?.finish_reason), withheld };
}

function partsOf(choice: Choice | undefined): { type?: string; text?: string; refusal?: string }[] {
  return [choice?.message?.content ?? []].flat().map((part) => (typeof part === "string" ? { text: part } : part));
}

/** Reasoning is not read as the answer: it tries out answers that the model then drops. */
function whyEmpty(choice: Choice | undefined): string | undefined {
  if (!choice) return "The server's answer has no choices.";
  const { message, finish_reason: reason } = choice;
  const ending = wasCutOff(reason) ? ` The server ended it (${reason?.slice(0, LONGEST_QUOTE)}).` : "";
  const hasReasoning =
    message?.reasoning_content ||
    message?.reasoning ||
    partsOf(choice).some(({ type = "" }) => /think|reason/.test(type));
  if (hasReasoning) return `The reply holds only reasoning (reasoning_content), and no answer.${ending}`;
  if (message?.tool_calls?.length) return "The reply is a tool call, and has no text.";
  return ending ? `The reply has no text.${ending}` : undefined;
}

function usageOf({ usage, timings }: Answer): Reply["usage"] {
  if (!usage) return undefined;
  const cached = usage.prompt_tokens_details?.cached_tokens || usage.cache_read_input_tokens || timings?.cache_n;
  // Some providers count the reasoning only in the total.
  const output = Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens);
  return { input: usage.prompt_tokens, output, ...(cached && { cached }) };
}
