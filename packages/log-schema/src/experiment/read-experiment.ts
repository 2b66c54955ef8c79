// experiment.yaml and the files that it names. Every mistake is told with its line, and before any call.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { capDiagnostics, type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { fitValue } from "@kit/json-repair/fit";
import type { LogCode } from "../codes.js";
import { type Rules, readRules } from "../fields/field-rules.js";
import type { Plan } from "../node/plan.js";
import { checkAnswers, unmatched } from "./cases/check-answers.js";
import type { Document } from "./cases/document.js";
import { readCases } from "./cases/read-cases.js";
import { type ExperimentFile, experimentShape, faultOf, faultsOf } from "./experiment-shape.js";
import { unfilledIn } from "./prompt.js";
import { type Endpoint, type ModelVariant, readJudge, readVariant } from "./read-variant.js";
import { readYaml } from "./read-yaml.js";

export interface Experiment extends Plan<Document, ModelVariant> {
  readonly judge: Endpoint | undefined;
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
  const where =
    typeof given.cases === "string"
      ? beside(given.cases)
      : { documents: beside(given.cases.documents), answers: beside(given.cases.answers) };
  const tree = readRules(rules);
  const faults = [
    ...(typeof where === "string" ? [where] : Object.values(where))
      .filter((path) => !existsSync(path))
      .map((path) => faultOf(`There is no folder or file ${quote(path, 200)}.`, ["cases"])),
    ...schema.diagnostics,
    ...tree.diagnostics.map((each) => placed(each, ["rules"])),
    ...unfilledSlots(given),
  ];
  const entries =
    schema.ok && tree.ok && faults.length === 0 ? await readCases(where, schema.value, tree.value) : undefined;
  const inputs = entries?.ok ? entries.value.flatMap(({ read }) => (read.ok ? typeof read.value.input : [])) : [];
  const context = {
    top: { ...given, model: given.model ?? model },
    schema: schema.ok ? schema.value : {},
    documents: { anyText: inputs.includes("string"), anyFile: inputs.includes("object") },
    beside,
  };
  const variants = await Promise.all(Object.keys(given.variants).map((name) => readVariant(name, context)));
  faults.push(
    ...variants.flatMap(({ diagnostics }) => diagnostics),
    ...(entries?.ok === false ? entries.diagnostics : []),
  );
  if (!schema.ok || !entries?.ok || faults.length > 0)
    return refusal([...new Map(faults.map((each) => [JSON.stringify(each), each])).values()]);

  const { cases, badCases, warnings } = checkAnswers(entries.value, schema.value, rules);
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
      variants: variants.flatMap((each) => (each.ok ? each.value : [])),
      judge: readJudge(given),
      files: [...files, ...new Set(entries.value.flatMap((entry) => [entry.file, entry.documentFile ?? []].flat()))],
    },
    [
      ...unmatched(rules, cases, schema.value).map((each) => placed(each, ["rules"])),
      ...entries.diagnostics,
      ...warnings,
    ],
  );
}

function unfilledSlots({ variants, ...top }: ExperimentFile): Diagnostic<LogCode>[] {
  const ofPart = (
    { prompt: _, system: __, ...rest }: { prompt?: string; system?: string },
    path: string[],
  ): (readonly string[])[] => unfilledIn(rest, path);
  const paths = [
    ...ofPart(top, []),
    ...Object.entries(variants).flatMap(([name, own]) => ofPart(own, ["variants", name])),
  ];
  const message =
    "{{input}} and {{schema}} are filled in only in a prompt or a system prompt. To send the schema as response_format, write structured: true.";
  return paths.map((path) => faultOf(message, path));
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
      error instanceof TypeError && /^This is not a schema/.test(error.message)
        ? 'it is not a JSON Schema. One starts with "type".'
        : (error as Error).message,
    );
  }
}
