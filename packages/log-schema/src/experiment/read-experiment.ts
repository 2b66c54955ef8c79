// experiment.yaml and the files that it names. Every mistake is told with its line, and before any call.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { capDiagnostics, type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { fitValue } from "@kit/json-repair/fit";
import { readText } from "@tooling/command";
import type { LogCode } from "../codes.js";
import { type Rules, readRules } from "../fields/field-rules.js";
import { MAX_INPUT_LENGTH } from "../limits.js";
import type { ExperimentVariant, Plan } from "../node/plan.js";
import { checkAnswers, unmatched } from "./check-answers.js";
import { type ExperimentFile, experimentShape, faultOf, faultsOf } from "./experiment-shape.js";
import { asTyped, faultOfTemplate, takesInput } from "./prompt.js";
import { readCases } from "./read-cases.js";
import { readYaml } from "./read-yaml.js";

export interface ModelVariant extends ExperimentVariant, Pick<ExperimentFile, "system" | "settings" | "price"> {
  readonly model: string;
  readonly prompt: string;
  readonly schema: object;
}

export interface Experiment extends Plan<string, ModelVariant> {
  readonly title: string | undefined;
  /** Why some cases are left out. */
  readonly badCases: readonly Diagnostic<LogCode>[];
  /** What was read, which no output may replace. */
  readonly files: readonly string[];
}

/** `model` is for the variants that name none. */
export async function readExperiment(file: string, model: string | undefined): Promise<Result<Experiment, LogCode>> {
  const yaml = await readYaml(file);
  if (!yaml.ok) return yaml;
  const { value, placed } = yaml.value;
  const refusal = (faults: readonly Diagnostic<LogCode>[]): Result<never, LogCode> =>
    fail(capDiagnostics(faults.map((each) => (each.file ? each : placed(each)))));
  const { data: given, error } = experimentShape.safeParse(value);
  if (!given) return refusal(faultsOf(error));

  const files = [file];
  function beside(path: string): string {
    files.push(isAbsolute(path) ? path : join(dirname(file), path));
    return files.at(-1) as string;
  }
  const rules = (given.rules ?? undefined) as Rules | undefined;
  const schema = await readSchema(given.schema, beside);
  const variants = await Promise.all(
    Object.keys(given.variants).map((name) => readVariant(name, { ...given, model: given.model ?? model }, beside)),
  );
  const casesPath = beside(given.cases);
  const faults = [
    ...(existsSync(casesPath) ? [] : [faultOf(`There is no folder or file ${quote(casesPath, 200)}.`, ["cases"])]),
    ...schema.diagnostics,
    ...readRules(rules).diagnostics.map((each) => placed(each, ["rules"])),
    ...variants.flatMap(({ diagnostics }) => diagnostics),
  ];
  if (!schema.ok || faults.length > 0)
    return refusal([...new Map(faults.map((each) => [JSON.stringify(each), each])).values()]);

  const entries = await readCases(casesPath);
  const { cases, badCases, warnings } = checkAnswers(entries, schema.value, rules);
  if (cases.length === 0) return refusal([...badCases, faultOf("There is no case that can be used.", ["cases"])]);
  // A secret with a slip in its path would be shown.
  const secrets = (given.secret ?? []).flatMap((path, i) =>
    unmatched({ [path]: "exact" }, cases, schema.value).map(() =>
      faultOf(`No answer has the field ${quote(path, 80)}, and the schema has none.`, ["secret", i]),
    ),
  );
  if (secrets.length > 0) return refusal(secrets);
  return ok(
    {
      title: given.title,
      cases,
      badCases,
      rules,
      secret: given.secret,
      repeats: given.repeats,
      variants: variants.flatMap((each) => (each.ok ? { ...each.value, schema: schema.value } : [])),
      files: [...files, ...new Set(entries.map((entry) => entry.file))],
    },
    [...unmatched(rules, cases, schema.value).map((each) => placed(each, ["rules"])), ...warnings],
  );
}

async function readSchema(
  given: ExperimentFile["schema"],
  beside: (path: string) => string,
): Promise<Result<object, LogCode>> {
  const read = typeof given === "string" ? await readYaml(beside(given)) : ok({ value: given });
  const refusal = (why: string): Result<never, LogCode> =>
    fail(faultOf(`The schema cannot be used: ${why}`, ["schema"]));
  if (!read.ok) return read.diagnostics[0]?.line ? read : refusal(`${read.diagnostics[0]?.message}`);
  const schema = read.value.value as object;
  try {
    fitValue({}, schema);
    return ok(schema);
  } catch (error) {
    return refusal(
      error instanceof TypeError && /^This is no schema/.test(error.message)
        ? 'it is no JSON Schema. One starts with "type".'
        : (error as Error).message,
    );
  }
}

async function readVariant(
  name: string,
  top: ExperimentFile,
  beside: (path: string) => string,
): Promise<Result<Omit<ModelVariant, "schema">, LogCode>> {
  const own = top.variants[name] as ExperimentFile["variants"][string];
  const here = ["variants", name];
  const at = (key: keyof typeof own): string[] => (own[key] === undefined ? [key] : [...here, key]);
  const { model = top.model, system = top.system, price = top.price } = own;
  const { prompt: written, prompt_file: promptFile } = (own.prompt ?? own.prompt_file) === undefined ? top : own;
  if ((written === undefined) === (promptFile === undefined))
    return fail(faultOf("Give either a prompt or a prompt_file.", here));
  const text = promptFile === undefined ? ok(written as string) : await readText(beside(promptFile), MAX_INPUT_LENGTH);
  const promptPath = at(promptFile === undefined ? "prompt" : "prompt_file");
  if (!text.ok) return fail(faultOf(`${text.diagnostics[0]?.message}`, promptPath));

  const prompt = asTyped(text.value);
  const lacksInput = !takesInput(`${system} ${prompt}`) && "The prompt must hold {{input}}, where the document goes.";
  const faults = [
    { message: faultOfTemplate(prompt) ?? lacksInput, path: promptPath },
    { message: faultOfTemplate(system ?? ""), path: at("system") },
    { message: !model && "Give a model: here, at the top, or with --model.", path: here },
  ].flatMap(({ message, path }) => (message ? faultOf(message, path) : []));
  if (!model || faults.length > 0) return fail(faults);
  const settings = { ...top.settings, ...own.settings };
  return ok({
    name,
    labels: { model, ...own.labels },
    model,
    prompt,
    system: system && asTyped(system),
    settings,
    price,
  });
}
