import { dirname, isAbsolute, relative, sep } from "node:path";
import { type Diagnostic, fail, isRecord, ok, type Result } from "@kit/core";
import {
  isInside,
  parseOptions,
  print,
  printDiagnostics,
  protectInputs,
  UsageError,
  wholeNumber,
} from "@tooling/command";
import * as z from "zod";
import { findFlowsIn } from "../model/chains/find-flows.js";
import { type Flow, positionsShape } from "../model/chains/read-flows.js";
import { type AnalyzeOptions, analyzeChains } from "../model/harness/analyze-chains.js";
import { C_RULES, OPTEE_RULES } from "../model/harness/rules.js";
import { defaultRules } from "../program/default-rules.js";
import { indexProgram } from "../program/program.js";
import { noSourceIn, readFolder } from "./folder.js";
import {
  describeCost,
  MODEL_OPTIONS,
  type ModelSettings,
  readModelSettings,
  withModel,
  withStandIn,
} from "./model-run.js";
import { OUTPUT_OPTIONS, prepareOutput, printBriefly } from "./output.js";
import { readJsonFile } from "./read-json.js";
import { pathInRepository } from "./repository.js";

const [text, list] = [{ type: "string" }, { type: "string", multiple: true }] as const;
const OPTIONS = {
  ...OUTPUT_OPTIONS,
  ...MODEL_OPTIONS,
  sink: list,
  entry: list,
  "max-chains": text,
  flows: text,
  functions: text,
  rules: text,
  prompts: text,
} as const;
type Values = ReturnType<typeof parseOptions<typeof OPTIONS>>["values"];
type Inputs = Omit<AnalyzeOptions, "model">;

export async function analyze(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, OPTIONS, 1);
  const [root] = positionals;
  if (root === undefined) throw new UsageError("Give the folder to analyse.");
  if (!values.sink === !values.flows) throw new UsageError("Give either --sink or --flows.");
  const settings = readModelSettings(values, !values["dry-run"]);
  const { logPath } = settings;
  const given = [values.flows, values.functions, values.prompts, values.rules];
  protectInputs([...given, logPath], values.out);
  protectInputs(given, [logPath]);
  const finish = prepareOutput(values);

  const inputs = await readInputs(root, values);
  printDiagnostics(inputs.diagnostics);
  if (!inputs.ok) return 1;
  if (values["dry-run"]) return dryRun(inputs.value, settings, values.json);

  const folders = { root: relative(dirname(logPath), root), source_folder: pathInRepository(root) };
  const analysis = await withModel(settings, "chains", ({ log, ...asking }) =>
    analyzeChains({
      ...inputs.value,
      ...asking,
      log: { ...log, write: (entry) => log.write(entry.type === "run" ? { ...entry, ...folders } : entry) },
    }),
  );
  return typeof analysis === "number" ? analysis : finish({ ...analysis, source_folder: folders.source_folder });
}

async function readInputs(root: string, values: Values): Promise<Result<Inputs>> {
  const problems: Diagnostic[] = [];
  async function readJson<T>(file: string | undefined, shape: z.ZodType<T>): Promise<{ data?: T; text?: string }> {
    if (file === undefined) return {};
    const input = await readJsonFile(file, shape);
    problems.push(...input.diagnostics);
    return input.ok ? input.value : {};
  }
  const template = z.string().optional();
  const { data: prompts } = await readJson(
    values.prompts,
    z.strictObject({
      system: template,
      start: template,
      middle: template,
      sink: template,
      end: template,
      retry: template,
    }),
  );
  const { data: positions } = await readJson(values.functions, z.object({ user_defined_functions: positionsShape }));
  const { data: listed } = await readJson(values.flows, z.array(z.unknown()));
  const { files, sources, diagnostics } = readFolder(root);
  const ruleSet = values.rules ?? defaultRules(files.values());
  const rules =
    ruleSet === "optee" ? OPTEE_RULES : ruleSet === "c" ? C_RULES : (await readJson(ruleSet, z.unknown())).text;
  if (files.size === 0) problems.push(diagnostics[0] ?? noSourceIn(root));
  if (problems.length > 0) return fail(problems);

  // Other tools write absolute paths. Those of another machine are matched later, by their tails.
  const local = <T>(place: T): T =>
    isRecord(place) && typeof place.file === "string" && isAbsolute(place.file) && isInside(root, place.file)
      ? { ...place, file: relative(root, place.file).replaceAll(sep, "/") }
      : place;
  const flows = listed
    ? ok(listed.map((flow) => (isRecord(flow) ? { ...flow, vd: local(flow.vd) } : flow)) as Flow[])
    : findFlowsIn(indexProgram(sources, files.keys()), {
        sinks: values.sink ?? [],
        entries: values.entry,
        maxChains: wholeNumber("--max-chains", values["max-chains"]),
      });
  if (!flows.ok) return flows;
  const functions = positions?.user_defined_functions.map(local);
  return ok({
    flows: flows.value,
    sources,
    files: [...files.keys()],
    functions,
    prompts: prompts as Inputs["prompts"],
    rules,
    diagnostics: [...diagnostics, ...flows.diagnostics],
  });
}

async function dryRun(inputs: Inputs, settings: ModelSettings, json: boolean | undefined): Promise<number> {
  const shortestReply = (): string => '{"vulnerability_found":"no"}\nFINDINGS=[]';
  const planned = await withStandIn(settings, shortestReply, (asking) => analyzeChains({ ...inputs, ...asking }));
  if (!planned) return 1;
  const { chains, diagnostics } = planned.analysis;
  printBriefly(diagnostics);
  const sentence = `${chains.length} chains ${describeCost(planned.cost)}`;
  await print(`${json ? JSON.stringify({ chains: chains.length, ...planned.cost }) : sentence}\n`);
  return Number(diagnostics.some(({ severity }) => severity === "error"));
}
