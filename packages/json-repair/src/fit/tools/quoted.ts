// Text that has the form of a call, and that the model only quotes.
import { INTRODUCES_ONLY_EXAMPLE } from "../../choose/examples.js";
import { CONTEXT_LENGTH } from "../../find/sighting.js";
import { matchAt } from "../../find/text.js";

/** A tool's result, which may hold anything: of Hermes and Qwen, of Mistral, and of gpt-oss. */
export const RESULT_START = String.raw`<tool_(?:response|result)>|\[TOOL_RESULTS\]|<\|start\|>functions\.`;
export const RESULT_END = /<\/tool_(?:response|result)>|\[\/TOOL_RESULTS\]|<\|end\|>|$/g;

const IN_QUOTES = /(?:[`"“]|(?:^|\n) {0,3}> ?)$/;
const SENTENCE_GOES_ON = /[ \t]+\p{L}|[`"”](?!`)/uy;

/** In inline code, in quotes, in a block quote, or after "for example". */
export function isQuotedAt(reply: string, start: number): boolean {
  const before = reply.slice(Math.max(0, start - CONTEXT_LENGTH), start);
  return (
    (IN_QUOTES.test(before) && !before.endsWith("```")) ||
    INTRODUCES_ONLY_EXAMPLE.test(before) ||
    /\bexample:[\s`]*(?:json\s*)?$/i.test(before)
  );
}

/** For a call with no mark of its own, which only its place tells from prose. */
export function sentenceGoesOn(reply: string, end: number): boolean {
  return matchAt(SENTENCE_GOES_ON, reply, end) !== null;
}
