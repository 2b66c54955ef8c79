// The models of an experiment: each variant and the judge, with what they take from the top of the file.
import { fail, isRecord, ok, type Result } from "@kit/core";
import { readText } from "@tooling/command";
import type { LogCode } from "../codes.js";
import { MAX_INPUT_LENGTH } from "../limits.js";
import type { ExperimentVariant } from "../node/plan.js";
import { type ExperimentFile, faultOf } from "./experiment-shape.js";
import { asTyped, faultOfTemplate, takesInput } from "./prompt.js";

/** A model on a server. Its keys are those of the file, as a log knows its variant by their hash. */
export interface Endpoint extends Pick<ExperimentFile, "base_url" | "api_key_env" | "settings" | "price"> {
  readonly model: string;
}

export interface ModelVariant extends ExperimentVariant, Endpoint {
  readonly system?: string;
  readonly prompt: string;
  readonly schema: object;
}

/** What the variants need to know of the rest. `beside` gives a path from the experiment's folder. */
export interface Context {
  readonly top: ExperimentFile;
  readonly schema: object;
  readonly documents: { readonly anyText: boolean; readonly anyFile: boolean };
  readonly beside: (path: string) => string;
}

/** A key goes only to the server that it was named for. */
function serverOf(own: Partial<Endpoint>, top: ExperimentFile): Pick<Endpoint, "base_url" | "api_key_env"> {
  const baseUrl = own.base_url ?? top.base_url;
  return {
    base_url: baseUrl?.replace(/\/+$/, ""),
    api_key_env: own.api_key_env ?? (own.base_url ? undefined : top.api_key_env),
  };
}

/** The settings and the price at the top are those of the variants' model, and not of this one. */
export function readJudge(top: ExperimentFile): Endpoint | undefined {
  const own = typeof top.judge === "string" ? { model: top.judge } : top.judge;
  return own && { ...own, ...serverOf(own, top) };
}

/** OpenAI enforces a schema only under `strict`, which it takes only where each object is closed and needs all its keys. */
function isStrict(schema: unknown): boolean {
  if (typeof schema !== "object" || schema === null) return true;
  const { type, properties = {}, required = [], additionalProperties } = schema as Record<string, unknown>;
  const isClosed =
    additionalProperties === false &&
    isRecord(properties) &&
    Array.isArray(required) &&
    Object.keys(properties).every((key) => required.includes(key));
  return (isClosed || ![type].flat().includes("object")) && Object.values(schema).every(isStrict);
}

function responseFormatOf(schema: object): object {
  return {
    type: "json_schema",
    json_schema: { name: "extraction", schema, ...(isStrict(schema) && { strict: true }) },
  };
}

export async function readVariant(
  name: string,
  { top, schema, documents, beside }: Context,
): Promise<Result<ModelVariant, LogCode>> {
  const own = top.variants[name] as ExperimentFile["variants"][string];
  const here = ["variants", name];
  const at = (key: keyof typeof own): string[] => (own[key] === undefined ? [key] : [...here, key]);
  const { model = top.model, system = top.system, price = top.price, structured = top.structured } = own;
  const { prompt: written, prompt_file: promptFile } = (own.prompt ?? own.prompt_file) === undefined ? top : own;
  if ((written === undefined) === (promptFile === undefined))
    return fail(faultOf("Give either a prompt or a prompt_file.", here));
  const text = promptFile === undefined ? ok(written as string) : await readText(beside(promptFile), MAX_INPUT_LENGTH);
  const promptPath = at(promptFile === undefined ? "prompt" : "prompt_file");
  if (!text.ok) return fail(faultOf(`${text.diagnostics[0]?.message}`, promptPath));

  const prompt = asTyped(text.value);
  const settings = { ...top.settings, ...own.settings };
  const lacksInput =
    documents.anyText &&
    !takesInput(`${system} ${prompt}`) &&
    "The prompt must hold {{input}}, where the document goes.";
  const hasFileInSystem =
    documents.anyFile &&
    takesInput(system ?? "") &&
    "A system prompt cannot hold an image or a PDF. Move {{input}} to the prompt.";
  const faults = [
    { message: faultOfTemplate(prompt) ?? lacksInput, path: promptPath },
    { message: faultOfTemplate(system ?? "") ?? hasFileInSystem, path: at("system") },
    { message: !model && "Give a model: here, at the top, or with --model.", path: here },
    {
      message: structured && "response_format" in settings && "Give either structured or a response_format.",
      path: at("structured"),
    },
  ].flatMap(({ message, path }) => (message ? faultOf(message, path) : []));
  if (!model || faults.length > 0) return fail(faults);
  return ok({
    name,
    labels: { model, ...own.labels },
    model,
    prompt,
    system: system && asTyped(system),
    settings: structured ? { ...settings, response_format: responseFormatOf(schema) } : settings,
    price,
    schema,
    ...serverOf(own, top),
  });
}
