import { capDiagnostics, type Diagnostic, type Finding, type TokenCounter } from "@kit/core";
import { compareText } from "@tooling/text";
import pMap from "p-map";
import type { Analysis, ChainVerdict } from "../../findings/analysis.js";
import { frozen, type Sources } from "../../program/sources.js";
import { dedupeFindings } from "../../reply/dedupe-findings.js";
import { groundFindings } from "../../reply/ground-findings.js";
import { NOT_SHOWN } from "../chains/not-shown.js";
import { prepareChains } from "../chains/prepare-chains.js";
import type { Flow, FunctionPosition } from "../chains/read-flows.js";
import type { ResolvedChain } from "../chains/resolve-chains.js";
import { type Answer, ask } from "./ask.js";
import { createConversation, digest } from "./conversation.js";
import { createAsker, type ProgressEvent } from "./create-asker.js";
import { judgeChain } from "./judge-chain.js";
import type { ConversationLog } from "./log.js";
import type { Model } from "./model.js";
import { createPlanner } from "./plan-steps.js";
import { createPrefixCache } from "./prefix-cache.js";
import { DEFAULT_PROMPTS, fill, type Prompts } from "./prompts.js";
import { OPTEE_RULES } from "./rules.js";

export interface AnalyzeOptions {
  readonly flows: readonly Flow[];
  readonly model: Model;
  readonly sources: Sources;
  /** Where to look for functions, besides the files that the flows and `functions` name. */
  readonly files?: readonly string[];
  /** Where functions are defined: the `user_defined_functions` of another tool. */
  readonly functions?: readonly FunctionPosition[];
  readonly prompts?: Partial<Prompts>;
  /** Put into the system prompt as it is. Default `OPTEE_RULES`. */
  readonly rules?: object | string;
  /** Chains at a time. Default 4. */
  readonly concurrency?: number;
  /** `false` asks every chain from its start. Default: 64 MiB. */
  readonly cache?: false | { readonly maxBytes?: number };
  /** From `openLog`. Replies that it has are not asked for again. The caller closes it. */
  readonly log?: ConversationLog;
  /** Keeps the replies of one model apart from another's in a log. */
  readonly modelName?: string;
  /** What the caller noted before, such as the diagnostics of `findFlows`. They lead those of the analysis. */
  readonly diagnostics?: readonly Diagnostic[];
  /** The size of the model's context window. Without it, the server's token counts tell whether all was read. */
  readonly contextTokens?: number;
  readonly countTokens?: TokenCounter;
  /** Ends the run early. Chains that are not finished are inconclusive. */
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: ProgressEvent) => void;
}

interface Outcome {
  readonly verdict: ChainVerdict;
  readonly findings: readonly Finding[];
  /** By the conversation that they arose in, so that those of a shared step are told once. */
  readonly diagnostics: readonly (readonly [key: string, diagnostics: readonly Diagnostic[]])[];
}

/** Has the model follow each chain and judge it. It rejects only for invalid options, or when the log cannot be written. */
export function analyzeChains(options: AnalyzeOptions): Promise<Analysis> {
  return runChains(options);
}

/** Without a model, it replays the log. */
export async function runChains(
  options: Omit<AnalyzeOptions, "model"> & { readonly model?: Model },
): Promise<Analysis> {
  const { concurrency = 4, functions = [], rules = OPTEE_RULES, modelName = "", log, signal, countTokens } = options;
  if (!Number.isInteger(concurrency) || concurrency < 1)
    throw new RangeError(`analyzeChains: concurrency must be 1 or more, got ${concurrency}.`);
  const prompts = { ...DEFAULT_PROMPTS, ...options.prompts };
  const rulesText = typeof rules === "string" ? rules : JSON.stringify(rules, null, 2);
  const sources = frozen(options.sources);
  const {
    program,
    files,
    chains,
    diagnostics: flowProblems,
  } = prepareChains(options.flows, sources, options.files ?? [], functions);
  const earlier = options.diagnostics ?? [];
  await log?.write({
    type: "run",
    model: modelName,
    prompts,
    rules: rulesText,
    flows: options.flows,
    functions: [...functions],
    context_tokens: options.contextTokens,
    sources: files.map((file) => [file, hashOf(sources(file))]),
    diagnostics: earlier.map((each) => ({ ...each })),
  });

  const plan = createPlanner(program, prompts);
  const system = createConversation(fill(prompts.system, { rules: rulesText }), { countTokens });
  const cache = options.cache === false ? undefined : createPrefixCache<Answer>(options.cache);
  const asker = createAsker({ ...options, modelName, sources, retryPrompt: prompts.retry, total: chains.length });

  async function follow(chain: ResolvedChain): Promise<Outcome> {
    const { functions: resolved } = chain;
    const named = {
      chain: chain.names,
      sink: { file: chain.file, line: chain.lines[0], name: chain.sink },
      ...(resolved.ok && {
        definitions: resolved.value.map(({ source, startLine }) => ({ file: source.file, line: startLine })),
      }),
    };
    const planned = resolved.ok ? plan(chain, resolved.value) : resolved;
    if (!planned.ok) {
      const { diagnostics } = planned;
      return {
        verdict: { ...named, verdict: "inconclusive", reason: diagnostics[0]?.message },
        findings: [],
        diagnostics: [[JSON.stringify(diagnostics), diagnostics]],
      };
    }
    const answers: Answer[] = [];
    const diagnostics = resolved.diagnostics.map((each): [string, readonly Diagnostic[]] => [
      JSON.stringify(each),
      [each],
    ]);
    let conversation = system;
    for (const step of planned.value.steps) {
      if (signal?.aborted) break;
      const asked = conversation.add("user", step.prompt);
      const make = (): Promise<Answer> => ask(asked, step, asker, answers.at(-1)?.reply?.size);
      const answer = await (cache && step.phase !== "end"
        ? cache.get(`${asked.key} ${step.sink.line} ${step.sink.file}`, make)
        : make());
      answers.push(answer);
      diagnostics.push([asked.key, answer.diagnostics]);
      if (!answer.reply) break;
      conversation = asked.add("assistant", answer.reply.text);
    }
    const { findings, ...judged } = judgeChain(chain.names, planned.value, answers);
    return { verdict: { ...named, ...judged, conversation: conversation.counts }, findings, diagnostics };
  }

  // Chains that begin alike go one after another, so that even a small cache still has their shared part.
  const queue = chains
    .map((chain, index) => ({ chain, index, path: sortKeyOf(chain) }))
    .sort((a, b) => compareText(a.path, b.path));
  const outcomes = new Array<Outcome>(chains.length);
  await pMap(
    queue,
    async ({ chain, index }) => {
      outcomes[index] = await follow(chain);
      asker.finishOne();
    },
    { concurrency },
  );

  const ofSteps = [...new Map(outcomes.flatMap(({ diagnostics }) => diagnostics)).values()].flat();
  return {
    format: "kit-analysis",
    version: 1,
    chains: outcomes.map(({ verdict }) => verdict),
    findings: dedupeFindings(
      groundFindings(
        outcomes.flatMap(({ findings }) => findings),
        sources,
      ),
    ),
    diagnostics: [
      ...capDiagnostics([...earlier.filter((each) => !tellsOfUnseenCode(each)), ...flowProblems, ...ofSteps]),
      ...earlier.filter(tellsOfUnseenCode).map((each): Diagnostic => ({ ...each, severity: "error" })),
    ],
    statistics: { ...asker.statistics(), ...(cache && { cache: cache.statistics() }) },
  };
}

/** To `findFlows` these are warnings. An analysis that left code out is no all-clear, so there they are errors. */
function tellsOfUnseenCode({ code }: Diagnostic): boolean {
  return code === NOT_SHOWN || code === "chains-capped";
}

function sortKeyOf({ functions, sink }: ResolvedChain): string {
  const steps = functions.ok ? functions.value : [];
  return [...steps.map(({ name, source, startLine }) => `${name} ${source.file}:${startLine}`), sink].join(" ");
}

export function hashOf(text: string | undefined): string | null {
  return text === undefined ? null : digest(text.replaceAll("\r\n", "\n"));
}
