import { capDiagnostics, type Diagnostic, estimateTokens, type Finding } from "@kit/core";
import pMap from "p-map";
import type { Analysis, TraceCounts } from "../../findings/analysis.js";
import { primaryRule } from "../../findings/identity.js";
import { groupBy } from "../../group-by.js";
import { frozen, openSource } from "../../program/sources.js";
import { dedupeFindings } from "../../reply/dedupe-findings.js";
import { groundFindings } from "../../reply/ground-findings.js";
import { analysisOfTrace } from "../../scan/traced-analysis.js";
import type { AnalyzeOptions } from "../harness/analyze-chains.js";
import { ask } from "../harness/ask.js";
import { createConversation } from "../harness/conversation.js";
import { createAsker } from "../harness/create-asker.js";
import { DEFAULT_PROMPTS, fill } from "../harness/prompts.js";
import { C_RULES, OPTEE_RULES } from "../harness/rules.js";
import { asksTheSame, questionAbout, REVIEW_PROMPT } from "./question.js";
import { type Review, readReview } from "./read-review.js";

const DEFAULT_BUDGET = 2500;

type Shared =
  "model" | "sources" | "log" | "modelName" | "concurrency" | "contextTokens" | "countTokens" | "signal" | "onEvent";

export interface ReviewOptions extends Pick<AnalyzeOptions, Shared> {
  /** Those of `traceTaint`. */
  readonly findings: readonly Finding[];
  /** The diagnostics and counts of that trace. Without them, the analysis cannot say what was followed. */
  readonly diagnostics?: readonly Diagnostic[];
  readonly counts?: TraceCounts;
  /** Put into the system prompt. Default: `OPTEE_RULES` if a finding has one of them, or else `C_RULES`. */
  readonly rules?: object | string;
  /** For the findings and the code of one question. Default 2500. */
  readonly maxTokens?: number;
}

interface Reviewed {
  readonly reviews: ReadonlyMap<Finding, Review>;
  readonly added: readonly Finding[];
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * Asks a model once about each function that has findings. No finding is dropped: each is marked in `meta.review`.
 * It rejects only for invalid options, or when the log cannot be written.
 */
export async function reviewFindings(options: ReviewOptions): Promise<Analysis> {
  const {
    findings,
    concurrency = 4,
    maxTokens = DEFAULT_BUDGET,
    countTokens = estimateTokens,
    modelName = "",
  } = options;
  for (const [name, value] of Object.entries({ concurrency, maxTokens }))
    if (!Number.isInteger(value) || value < 1)
      throw new RangeError(`reviewFindings: ${name} must be 1 or more, got ${value}.`);
  const { rules = rulesFor(findings) } = options;
  const sources = frozen(options.sources);
  const functions = [...groupBy(findings, (finding) => JSON.stringify([finding.file, finding.function])).values()];
  const asker = createAsker({
    ...options,
    modelName,
    sources,
    retryPrompt: DEFAULT_PROMPTS.retry,
    total: functions.length,
  });
  const system = createConversation(
    fill(REVIEW_PROMPT, { rules: typeof rules === "string" ? rules : JSON.stringify(rules) }),
    { countTokens },
  );

  async function review(group: readonly Finding[]): Promise<Reviewed> {
    const { file, line, function: name } = group[0] as Finding;
    const source = openSource(sources, file);
    if (!source) return unreviewed(group, "source-missing", "The source of this file was not given.");
    const { prompt: worded, asked } = questionAbout(group, source, { sources, budget: maxTokens, countTokens });
    const rest = unreviewed(
      group.filter((each) => !asked.includes(each)),
      "over-budget",
      `This finding did not fit into a question of ${maxTokens} tokens. Raise maxTokens (--max-tokens).`,
    );
    if (asked.length === 0) return rest;

    // A reply that was paid for stays good when a later release words a finding anew.
    const isAnswered = (each: string): boolean =>
      asksTheSame(each, worded) && asker.replies.isLogged(system.add("user", each));
    const logged = options.log?.promptsUnder?.(worded.split("\n", 1)[0] as string) ?? [];
    const prompt = [worded, ...logged].find(isAnswered) ?? worded;
    const step = { phase: "middle", function: name, prompt, sink: { file, line, name: "" } } as const;
    const read = (text: string): ReturnType<typeof readReview> => readReview(text, asked.length, { ...step, sources });
    const { reply, evidence, diagnostics } = await ask(system.add("user", prompt), { ...step, read }, asker);
    const reviewAt = (index: number): Review => {
      const given = (reply?.details as Review[] | undefined)?.[index];
      // A model that was not given all of the code cannot clear it.
      const stands = given?.verdict === "confirmed" || (given && !evidence.doubt);
      return stands ? given : { verdict: "unreviewed", reason: evidence.doubt };
    };
    return {
      reviews: new Map([...rest.reviews, ...asked.map((finding, index) => [finding, reviewAt(index)] as const)]),
      added: reply?.findings ?? [],
      diagnostics: [...diagnostics, ...rest.diagnostics],
    };
  }

  const results = await pMap(functions, (group) => review(group).finally(() => asker.finishOne()), { concurrency });

  const reviews = new Map(results.flatMap((result) => [...result.reviews]));
  const placeOf = (finding: Finding): string => `${finding.line} ${primaryRule(finding)} ${finding.file}`;
  const traced = new Set(findings.map(placeOf));
  const added = dedupeFindings(
    groundFindings(
      results.flatMap((result) => result.added),
      sources,
    ),
  ).filter((each) => !traced.has(placeOf(each)));
  const marked = (finding: Finding, mark: Review | undefined): Finding => ({
    ...finding,
    meta: { ...finding.meta, review: mark },
  });
  const analysis = analysisOfTrace({
    ...options,
    findings: [
      ...findings.map((each) => marked(each, reviews.get(each))),
      ...added.map((each) => marked(sure(each), { verdict: "added" })),
    ],
  });
  return {
    ...analysis,
    diagnostics: [...analysis.diagnostics, ...capDiagnostics(results.flatMap((result) => result.diagnostics))],
    statistics: { ...analysis.statistics, ...asker.statistics() },
  };
}

function unreviewed(findings: readonly Finding[], code: string, reason: string): Reviewed {
  return {
    reviews: new Map(findings.map((finding) => [finding, { verdict: "unreviewed", reason }])),
    added: [],
    diagnostics: findings.map(({ file, line }) => ({ code, severity: "error", message: reason, file, line })),
  };
}

/** All of the source is at hand, so what could not be checked against it is not there. */
function sure(finding: Finding): Finding {
  return finding.meta.grounding === "unchecked"
    ? { ...finding, meta: { ...finding.meta, grounding: "not-found" } }
    : finding;
}

function rulesFor(findings: readonly Finding[]): object {
  const optee = JSON.stringify(OPTEE_RULES);
  return findings.some((finding) => optee.includes(`"id":"${primaryRule(finding)}"`)) ? OPTEE_RULES : C_RULES;
}
