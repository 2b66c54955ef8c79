import { isRecord } from "@kit/core";

/** Text, a list of parts such as `{ type: "text", text }`, or a message or chunk of LangChain, whose `content` is either. */
export type TextChunk = string | readonly unknown[] | { readonly content: string | readonly unknown[] };

/** Parts of another type, such as reasoning, are not the answer's text. */
export function textOfChunk(chunk: TextChunk): string {
  const content: unknown = isRecord(chunk) ? chunk.content : chunk;
  if (typeof content === "string") return content;
  if (!Array.isArray(content))
    throw new TypeError(`A chunk must be text, a list of text parts or a message, got ${typeof chunk}.`);
  const textOf = (part: unknown): unknown =>
    isRecord(part) && /^(?:output_)?text(?:[_-]delta)?$/.test(String(part.type ?? "text")) ? part.text : part;
  return content
    .map(textOf)
    .filter((text) => typeof text === "string")
    .join("");
}
