// A small program and a model that judges it, for the tests.
import type { Message } from "./conversation.js";

export const FILES: Readonly<Record<string, string>> = {
  "main.c":
    "int main(void) {\n  route(); direct(); // $& {{file}} ```\n}\nvoid route(void) { left(); right(); route(); }",
  "io.c":
    "void left(void) {\n  memcpy(a, b, n);\n}\nvoid right(void) {\n  memcpy(c, d, 4);\n}\nvoid direct(void) { left(); }",
};
/** main, route, direct; then left twice and right, each with a step for the sink; and three verdicts. */
export const CALLS: number = 3 + 3 * 2 + 3;

export function replyTo(messages: readonly Message[]): string {
  const prompt = messages.at(-1)?.content ?? "";
  const item = '{"file":"unknown","line":3,"rule":"overflow","why":"n is unchecked","code_excerpt":"memcpy(a, b, n)"}';
  if (!prompt.includes("verdict"))
    return `{"function":"f"}\nFINDINGS={items:[${prompt.includes("goes on in left") ? item : ""}]}`;
  return `{"vulnerability_found":"${prompt.includes("left") ? "yes" : "no"}"}\n{"severity":"high"}\nEND_FINDINGS={"items":[]}`;
}
