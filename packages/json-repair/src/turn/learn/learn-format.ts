import { fail, ok, quote, type Result } from "@kit/core";
import { checkText, limitsOf } from "../../options.js";
import type { TurnCode } from "../codes.js";
import { families } from "../formats/built-in.js";
import { mergeFormats, type TurnFormat } from "../formats/format.js";
import { guessCalls } from "./derive-calls.js";
import { deriveText } from "./derive-text.js";
import { A_VALUE, WITH_OUTER_SPACE } from "./probes.js";
import { readsBack, refusesCuts, type Sample, sampleOf, samplesOf } from "./read-back.js";
import { type Renderer, rendererOf, renderOptions, type Template } from "./render.js";

type Learned = Result<TurnFormat, TurnCode>;

/** The longest published templates have some 20,000 characters. */
const LONGEST_TEMPLATE = 2 ** 20;

const refuse = (code: "bad-template" | "unknown-format", message: string): Learned =>
  fail({ code, severity: "error", message });

/**
 * The format of a model's turns, from its chat template. It is plain JSON, to be saved. It needs `@huggingface/jinja`.
 *
 * @example
 * const format = unwrap(await learnFormat(await readFile("chat_template.jinja", "utf8")));
 */
export async function learnFormat(chatTemplate: string): Promise<Learned> {
  const refusal = checkText(chatTemplate, limitsOf({ maxLength: LONGEST_TEMPLATE }));
  if (refusal) return refusal;
  const parse = await loadJinja();
  let fault: unknown;
  let hasRendered = false;
  for (const options of renderOptions()) {
    let renderer: Renderer;
    try {
      // Jinja itself reads every line break as a line feed.
      renderer = rendererOf(parse(chatTemplate.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n")), options);
    } catch (error) {
      fault ??= error;
      continue;
    }
    hasRendered = true;
    const samples = samplesOf(renderer);
    const withCall = samples.find(({ reply }) => reply.includes(A_VALUE));
    if (!withCall) continue;
    const format = formatOf(renderer, samples);
    const message = `No format reads back exactly what this template writes, such as ${quote(withCall.reply, 200)}.`;
    return format ? ok(format) : refuse("unknown-format", message);
  }
  if (!hasRendered)
    return refuse(
      "bad-template",
      `@huggingface/jinja cannot render this template: ${quote(String((fault as Error).message), 200)}.`,
    );
  return refuse(
    "unknown-format",
    "This template writes no tool calls, or @huggingface/jinja cannot render them. Read its turns with no format.",
  );
}

async function loadJinja(): Promise<(source: string) => Template> {
  try {
    const { Template } = await import("@huggingface/jinja");
    return (source) => new Template(source);
  } catch (cause) {
    throw new Error("learnFormat needs @huggingface/jinja. Run: npm install @huggingface/jinja", { cause });
  }
}

function formatOf(renderer: Renderer, samples: readonly Sample[]): TurnFormat | undefined {
  const { pieces, ...ofText } = deriveText(renderer);
  for (const calls of guessCalls(renderer, pieces)) {
    const format: TurnFormat = { version: 1, ...ofText, calls: [calls] };
    if (samples.every((each) => readsBack(format, each)) && samples.every((each) => refusesCuts(format, each)))
      return withFamily(format, [
        ...samples,
        ...sampleOf(renderer, WITH_OUTER_SPACE).filter((each) => readsBack(format, each)),
      ]);
  }
  return undefined;
}

/**
 * A model strays from its template: gpt-oss orders its header otherwise, and Qwen wraps a call in a fence. The built-in
 * row that reads the same calls knows such spellings, so it is added.
 */
function withFamily(format: TurnFormat, samples: readonly Sample[]): TurnFormat {
  const withCalls = samples.filter(({ calls }) => calls.length > 0);
  for (const family of families()) {
    const alone = mergeFormats([family, { ...format, calls: [] }]);
    const both = mergeFormats([family, format]);
    const isOwn = family.calls !== undefined && withCalls.every((each) => readsBack(alone, each));
    if (isOwn && samples.every((each) => readsBack(both, each))) return both;
  }
  return format;
}
