import { UsageError } from "@tooling/command";
import type { Model } from "../harness/model.js";

/** A model on an OpenAI-compatible server. The SDK retries 429, 5xx and dropped connections. */
export async function openAiModel(baseURL: string, model: string): Promise<Model> {
  const { default: OpenAI } = await import("openai").catch(() => {
    throw new UsageError("analyze needs the openai package. Run: npm install openai");
  });
  const key = process.env.OPENAI_API_KEY?.trim();
  // Local servers take any key, but the SDK wants one.
  const client = new OpenAI({ baseURL, apiKey: key || "none", logLevel: "off" });
  // Servers echo the key in errors. A key of a few letters is a stand-in, and hiding it would garble replies.
  const hideKey = (text: string): string => (key && key.length >= 8 ? text.replaceAll(key, "[key]") : text);
  return async (messages, { signal }) => {
    try {
      // The SDK leaves a listener on the signal for each call, so each call gets one of its own.
      const { choices, usage } = await client.chat.completions.create(
        { model, messages },
        { signal: signal && AbortSignal.any([signal]) },
      );
      if (!Array.isArray(choices)) throw new Error("the server's answer is not a chat completion. Check --base-url.");
      return {
        text: hideKey(choices[0]?.message?.content ?? ""),
        usage: usage && { input: usage.prompt_tokens, output: usage.completion_tokens },
        truncated: choices[0]?.finish_reason === "length",
      };
    } catch (error) {
      throw new Error(hideKey((error as Error).message));
    }
  };
}
