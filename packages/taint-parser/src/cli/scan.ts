import { type Diagnostic, type Finding, ok, type Result } from "@kit/core";
import {
  oneOf,
  parseOptions,
  print,
  printDiagnostics,
  progressOfLongJob,
  protectInputs,
  UsageError,
  wholeNumber,
} from "@tooling/command";
import { compareWith } from "../baseline/compare.js";
import type { Analysis, ScanScope } from "../findings/analysis.js";
import { confirmAll } from "../model/review/question.js";
import { reviewFindings } from "../model/review/review-findings.js";
import { CONFIDENCES, isAtLeast } from "../scan/findings.js";
import type { Build } from "../scan/parse/read-program.js";
import { isSuppressed } from "../scan/suppressions.js";
import { traceTaint } from "../scan/trace-taint.js";
import { analysisOfTrace, type Traced } from "../scan/traced-analysis.js";
import { BUILD_OPTIONS, readBuild } from "./build.js";
import { type Folder, noSourceIn, readFolder } from "./folder.js";
import { type Asking, describeCost, MODEL_OPTIONS, readModelSettings, withModel, withStandIn } from "./model-run.js";
import { OUTPUT_OPTIONS, prepareOutput, printBriefly } from "./output.js";
import { readBaseline } from "./read-baseline.js";
import { pathInRepository } from "./repository.js";
import { disabledIn, type GivenRules, readRules, withRuleLinks } from "./scan-rules.js";

const text = { type: "string" } as const;
const OPTIONS = {
  ...OUTPUT_OPTIONS,
  ...MODEL_OPTIONS,
  ...BUILD_OPTIONS,
  rules: text,
  exclude: { type: "string", multiple: true },
  baseline: text,
  "fail-on": text,
  "min-confidence": text,
  "max-tokens": text,
} as const;

export async function scan(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, OPTIONS, 1);
  const [root] = positionals;
  if (root === undefined) throw new UsageError("Give the folder to scan.");
  const asksModel = !values["dry-run"] && (values["base-url"] ?? values.model) !== undefined;
  const settings = readModelSettings(values, asksModel);
  const maxTokens = wholeNumber("--max-tokens", values["max-tokens"]);
  const failsOnFinding =
    values["fail-on"] !== undefined && oneOf("--fail-on", values["fail-on"], ["finding"]) === "finding";
  const least =
    values["min-confidence"] === undefined
      ? undefined
      : oneOf("--min-confidence", values["min-confidence"], CONFIDENCES);
  if (values.exclude?.includes("")) throw new UsageError("--exclude takes a glob, such as vendor or '*_test.c'.");
  const given = [values.rules, values.baseline];
  protectInputs([...given, settings.logPath], values.out);
  if (asksModel) protectInputs(given, [settings.logPath]);
  const finish = prepareOutput(values, (finding) => least === undefined && finding.meta.confidence === "low");

  const baseline = values.baseline === undefined ? ok(undefined) : await readBaseline(values.baseline);
  printDiagnostics(baseline.diagnostics);
  if (!baseline.ok) return 1;
  const { folder, build } = await readBuild(root, readFolder(root, values.exclude), values);
  const rules = await readRules(values.rules, folder);
  if (!rules.ok) return refused(rules);
  const traced = await trace(root, folder, rules.value, build);
  if (!traced.ok) return refused(traced);

  const found = {
    ...traced.value,
    findings: traced.value.findings.filter((each) => isAtLeast(each.meta.confidence, least ?? "low")),
  };
  const review = (asking: Asking): Promise<Analysis> =>
    reviewFindings({ ...found, ...asking, sources: folder.sources, maxTokens });
  if (values["dry-run"]) {
    const planned = await withStandIn(settings, (messages) => confirmAll(messages.at(-1)?.content ?? ""), review);
    if (!planned) return 1;
    const { findings, diagnostics } = planned.analysis;
    printBriefly(diagnostics);
    const sentence = `A review of ${findings.length} findings ${describeCost(planned.cost)}`;
    await print(`${values.json ? JSON.stringify({ findings: findings.length, ...planned.cost }) : sentence}\n`);
    return Number(diagnostics.some(({ severity }) => severity === "error"));
  }

  const whole = asksModel ? await withModel(settings, "functions", review) : analysisOfTrace(found);
  if (typeof whole === "number") return whole;
  const scope: ScanScope = {
    rules: rules.value.name,
    excluded: values.exclude,
    disabled: disabledIn(rules.value),
    ...(least && { min_confidence: least, below_minimum: traced.value.findings.length - found.findings.length }),
  };
  const own = { ...withRuleLinks(whole), source_folder: pathInRepository(root), scan_scope: scope };
  const analysis = baseline.value ? compareWith(baseline.value, own, folder.sources, least ?? "low") : own;
  const exitCode = await finish(analysis);
  const sawNothing = analysis.diagnostics.some(({ code }) => code === "no-source" || code === "no-sink");
  return exitCode || Number(failsOnFinding && (sawNothing || analysis.findings.some(isFailing)));
}

function refused({ diagnostics }: Result<unknown>): number {
  printDiagnostics(diagnostics);
  return 1;
}

const isFailing = (finding: Finding): boolean => !isSuppressed(finding) && finding.meta.baseline !== "known";

async function trace(
  root: string,
  { files, diagnostics }: Folder,
  rules: GivenRules,
  build: Build,
): Promise<Result<Traced>> {
  if (files.size === 0)
    return {
      ok: false,
      diagnostics: diagnostics.some(({ severity }) => severity === "error")
        ? diagnostics
        : [...diagnostics, noSourceIn(root)],
    };
  const showProgress = progressOfLongJob();
  const result = await traceTaint(files, {
    ...build,
    rules: rules.option,
    maxDiagnostics: Infinity,
    onProgress: ({ stage, done, total }) => showProgress(`${stage}: ${done} of ${total} functions`),
  });
  const placed = result.diagnostics.map((each): Diagnostic => (each.path ? { ...each, file: rules.name } : each));
  if (result.ok) return ok({ ...result.value, diagnostics: [...diagnostics, ...placed] });
  const missing = result.diagnostics.find(({ code }) => code === "missing-peer");
  if (missing) throw new UsageError(missing.message);
  return { ok: false, diagnostics: placed };
}
