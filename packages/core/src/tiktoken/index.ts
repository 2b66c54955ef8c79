// Exact token counts, through the optional peer js-tiktoken.
import { createRequire } from "node:module";
import type * as Lite from "js-tiktoken/lite";
import type { TokenCounter } from "../estimate-tokens.js";

const ENCODINGS: readonly string[] = ["o200k_base", "cl100k_base", "p50k_base", "p50k_edit", "r50k_base", "gpt2"];
// js-tiktoken takes quadratic time on one unbroken word, so a run this long is counted in pieces.
const LONG_RUN = /[\p{L}\p{M}]{200}|[^\s\p{L}\p{N}]{200}|\s{200}/gu;

/**
 * Loads one encoding from the installed js-tiktoken, with no network. `<|endoftext|>` and its like count as text.
 * The count is exact, but for about a token per 200 characters in a longer run of letters, signs or spaces.
 *
 * @example
 * createTiktokenCounter("gpt-4o")("hello world"); // 2
 */
export function createTiktokenCounter(modelOrEncoding: string): TokenCounter {
  const load = createRequire(import.meta.url);
  let lite: typeof Lite;
  try {
    lite = load("js-tiktoken/lite");
  } catch (cause) {
    throw new Error("@kit/core/tiktoken needs js-tiktoken. Run: npm install js-tiktoken", { cause });
  }
  const encoder = new lite.Tiktoken(load(`js-tiktoken/ranks/${encodingOf(modelOrEncoding, lite)}`));
  const count: TokenCounter = (text) => encoder.encode(text, [], []).length;
  return (text: string): number => {
    let total = 0;
    let from = 0;
    for (const run of text.matchAll(LONG_RUN)) {
      const to = run.index + run[0].length;
      total += count(text.slice(from, to));
      from = to;
    }
    return total + count(text.slice(from));
  };
}

function encodingOf(name: string, lite: typeof Lite): string {
  try {
    return ENCODINGS.includes(name) ? name : lite.getEncodingNameForModel(name as Lite.TiktokenModel);
  } catch {
    throw new RangeError(`createTiktokenCounter: unknown model "${name}". Name an encoding: ${ENCODINGS.join(", ")}.`);
  }
}
