import { existsSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";
import { type Diagnostic, estimateTokens, fail, isRecord, ok, type Result } from "@kit/core";
import {
  isInside,
  parseOptions,
  print,
  printDiagnostics,
  protectInputs,
  readText,
  showProgress,
  UsageError,
  unwritable,
  wholeNumber,
} from "@tooling/command";
import { connectModel } from "@tooling/model";
import * as z from "zod";
import { defaultRules } from "../default-rules.js";
import { findFlowsIn } from "../flows/find-flows.js";
import { type Flow, positionsShape } from "../flows/read-flows.js";
import { type AnalyzeOptions, analyzeChains } from "../harness/analyze-chains.js";
import { type ConversationLog, openLog, readLog } from "../harness/log.js";
import { C_RULES, OPTEE_RULES } from "../harness/rules.js";
import { indexProgram } from "../program/program.js";
import { readFolder } from "./folder.js";
import { OUTPUT_OPTIONS, prepareOutput, printBriefly } from "./output.js";
import { pathInRepository } from "./repository.js";

const [flag, text, list] = [{ type: "boolean" }, { type: "string" }, { type: "string", multiple: true }] as const;
const OPTIONS = {
  ...OUTPUT_OPTIONS,
  sink: list,
  entry: list,
  "max-chains": text,
  flows: text,
  functions: text,
  rules: text,
  prompts: text,
  "base-url": text,
  model: text,
  concurrency: text,
  timeout: text,
  "context-tokens": text,
  log: text,
  "dry-run": flag,
} as const;
/** A shorter wait for a retry is not worth a line. */
const LONG_WAIT_SECONDS = 10;
type Values = ReturnType<typeof parseOptions<typeof OPTIONS>>["values"];
type Inputs = Omit<AnalyzeOptions, "model">;

export async function analyze(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, OPTIONS, 1);
  const [root] = positionals;
  const { "base-url": baseUrl = "", model: modelName = "", log: logPath = "kit-taint.log.jsonl" } = values;
  if (root === undefined) throw new UsageError("Give the folder to analyse.");
  if (!values.sink === !values.flows) throw new UsageError("Give either --sink or --flows.");
  if (!values["dry-run"] && !(/^https?:/.test(baseUrl) && URL.canParse(baseUrl) && modelName))
    throw new UsageError("Give --base-url, an http or https address, and --model.");
  const given = [values.flows, values.functions, values.prompts, values.rules];
  protectInputs([...given, logPath], values.out);
  protectInputs(given, [logPath]);
  const finish = prepareOutput(values);
  const concurrency = wholeNumber("--concurrency", values.concurrency);
  const timeoutSeconds = wholeNumber("--timeout", values.timeout);
  const contextTokens = wholeNumber("--context-tokens", values["context-tokens"]);

  const inputs = await readInputs(root, values);
  printDiagnostics(inputs.diagnostics);
  if (!inputs.ok) return 1;
  if (values["dry-run"]) return dryRun({ ...inputs.value, modelName, contextTokens }, logPath, values.json);

  const model = await connectModel({ baseUrl, model: modelName, timeoutSeconds, onWait: tellOfWait });
  if (!model) throw new UsageError("analyze needs the openai package. Run: npm install openai");
  const opened = await openLog(logPath);
  printDiagnostics(opened.diagnostics);
  if (!opened.ok) return 1;
  const sourceFolder = pathInRepository(root);
  const log: ConversationLog = {
    ...opened.value,
    write: (entry) =>
      opened.value.write(
        entry.type === "run"
          ? { ...entry, root: relative(dirname(logPath), root), source_folder: sourceFolder }
          : entry,
      ),
  };
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort());
  try {
    const analysis = await analyzeChains({
      ...inputs.value,
      model,
      modelName,
      log,
      concurrency,
      contextTokens,
      signal: stop.signal,
      onEvent: ({ done, total, tokens }) =>
        showProgress(
          `${done} of ${total} chains, ${tokens.calls} calls, ${tokens.estimated ? "about " : ""}${tokens.total} tokens`,
        ),
    });
    if (!stop.signal.aborted) return await finish({ ...analysis, source_folder: sourceFolder });
    printDiagnostics(
      [{ code: "stopped", severity: "error", message: "Stopped. Run the same command to go on from this log." }],
      logPath,
    );
    return 130;
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    printDiagnostics([unwritable("write the log", logPath, error)]);
    return 1;
  } finally {
    await log.close();
  }
}

function tellOfWait(seconds: number, reason: string): void {
  if (seconds < LONG_WAIT_SECONDS) return;
  printDiagnostics([
    { code: "waiting", severity: "info", message: `Asking again in ${Math.round(seconds)} s: ${reason}` },
  ]);
}

async function readInputs(root: string, values: Values): Promise<Result<Inputs>> {
  const problems: Diagnostic[] = [];
  async function readJson<T>(file: string | undefined, shape: z.ZodType<T>): Promise<{ data?: T; text?: string }> {
    if (file === undefined) return {};
    const input = await readText(file, 256 * 2 ** 20);
    problems.push(...input.diagnostics.map((each) => ({ ...each, file })));
    try {
      return input.ok
        ? { data: shape.parse(JSON.parse(input.value)), text: input.value.replaceAll("\r\n", "\n").trim() }
        : {};
    } catch (error) {
      const { message, path } = ((error instanceof z.ZodError && error.issues[0]) || error) as Pick<
        Diagnostic,
        "message" | "path"
      >;
      problems.push({
        code: "invalid-input",
        severity: "error",
        message: `Cannot read this file: ${message}.`,
        file,
        path,
      });
      return {};
    }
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
  if (files.size === 0)
    problems.push(
      diagnostics[0] ?? {
        code: "source-missing",
        severity: "error",
        message: "This folder has no C or C++ file.",
        file: root,
      },
    );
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

/** Runs the analysis against a stand-in that gives the shortest valid reply, and counts what it was sent. */
async function dryRun(inputs: Inputs, logPath: string, json: boolean | undefined): Promise<number> {
  const logged = existsSync(logPath) ? await readLog(logPath) : undefined;
  printDiagnostics(logged?.diagnostics ?? []);
  if (logged?.ok === false) return 1;
  const planned = { calls: 0, input_tokens: 0 };
  const { chains, diagnostics } = await analyzeChains({
    ...inputs,
    log: logged?.value.log,
    async model(messages) {
      planned.calls++;
      for (const { content } of messages) planned.input_tokens += estimateTokens(content);
      return { text: '{"vulnerability_found":"no"}\nFINDINGS=[]' };
    },
  });
  printBriefly(diagnostics);
  const sentence = `${chains.length} chains would take ${planned.calls} calls and about ${planned.input_tokens} input tokens, without retries and the model's own replies.`;
  await print(`${json ? JSON.stringify({ chains: chains.length, ...planned }) : sentence}\n`);
  return Number(diagnostics.some(({ severity }) => severity === "error"));
}
