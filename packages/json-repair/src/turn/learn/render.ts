// What a model would have written for a probe: the template's conversation, less the prompt.

import { NAMES, type Probe, QUESTION, SCHEMAS, TEXT } from "./probes.js";
import { commonPrefix, piecesOf } from "./stretches.js";

export interface Template {
  render(variables: Record<string, unknown>): string;
}

/** Templates differ in what they take. */
export interface RenderOptions {
  readonly variables: object;
  readonly argumentsAsText: boolean;
  /** The id is `functions.NAME:0`, and may be all that names the call. */
  readonly idHoldsName: boolean;
}

export interface Renderer {
  /** What follows the user's question, up to where the model starts. */
  readonly prompt: string;
  /** Undefined where the template refuses the turn, as some do one with several calls. */
  replyOf(probe: Probe): string | undefined;
}

/** The usual first. */
export function renderOptions(): RenderOptions[] {
  const toolsOf = (names: readonly string[]): object => ({
    tools: names.map((name) => ({
      type: "function",
      function: { name, description: "A tool.", parameters: SCHEMAS[name] },
    })),
  });
  // The tools only make the prompt, and some templates cannot render all kinds of schema.
  const choices = [toolsOf(Object.keys(SCHEMAS)), toolsOf(NAMES), toolsOf([]), {}, { reasoning_effort: "medium" }];
  return [false, true].flatMap((idHoldsName) =>
    [false, true].flatMap((argumentsAsText) =>
      choices.map((variables) => ({ variables, argumentsAsText, idHoldsName })),
    ),
  );
}

/** Nine letters and digits, as Mistral's templates demand. */
export const PROBE_ID = /probeid\d\d/g;
/** What a template writes after a turn and is longer than this is an instruction, and no delimiter. */
const LONGEST_DELIMITER = 60;

/** Throws what the template throws for a plain turn. */
export function rendererOf(template: Template, { variables, argumentsAsText, idHoldsName }: RenderOptions): Renderer {
  function render(probe?: Probe): string {
    const messages = [{ role: "user", content: QUESTION }, ...(probe ? [messageOf(probe)] : [])];
    const all = template.render({
      messages,
      add_generation_prompt: !probe,
      bos_token: "",
      eos_token: "",
      ...variables,
    });
    return all.slice(all.lastIndexOf(QUESTION) + QUESTION.length);
  }

  function messageOf({ text = "", reasoning, calls }: Probe): object {
    const toolCalls = calls?.map(({ name, arguments: given }, i) => ({
      id: idHoldsName ? `functions.${name}:${i}` : `probeid0${i}`,
      type: "function",
      function: { name, arguments: argumentsAsText ? JSON.stringify(given) : given },
    }));
    return {
      role: "assistant",
      content: text,
      ...(reasoning && { reasoning, reasoning_content: reasoning, thinking: reasoning }),
      ...(toolCalls && { tool_calls: toolCalls }),
    };
  }

  const prompt = render();
  const plain = render({ text: TEXT });
  const ending = piecesOf(plain.slice(plain.lastIndexOf(TEXT) + TEXT.length));
  const instruction = ending.find((piece) => piece.length > LONGEST_DELIMITER);
  return {
    prompt,
    replyOf(probe: Probe): string | undefined {
      try {
        const all = render(probe);
        const reply = all.slice(all.startsWith(prompt) ? prompt.length : commonPrefix(all, prompt).length);
        return instruction ? reply.split(instruction)[0] : reply;
      } catch {
        return undefined;
      }
    },
  };
}
