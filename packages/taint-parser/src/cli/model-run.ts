// What the subcommands that ask a model share: its options, its log, progress, and Ctrl-C.
import { existsSync } from "node:fs";
import { estimateTokens } from "@kit/core";
import {
  EXIT_INTERRUPTED,
  printDiagnostics,
  progressOfLongJob,
  UsageError,
  unwritable,
  wholeNumber,
} from "@tooling/command";
import { BASE_URL_IS, connectModel, isBaseUrl } from "@tooling/model";
import type { Analysis } from "../findings/analysis.js";
import type { AnalyzeOptions } from "../model/harness/analyze-chains.js";
import type { Message } from "../model/harness/conversation.js";
import { openLog, readLog } from "../model/harness/log.js";

const text = { type: "string" } as const;
export const MODEL_OPTIONS = {
  "base-url": text,
  model: text,
  concurrency: text,
  timeout: text,
  "context-tokens": text,
  log: text,
  "dry-run": { type: "boolean" },
} as const;

/** A shorter wait for a retry is not worth a line. */
const LONG_WAIT_SECONDS = 10;

type Values = { readonly [Key in Exclude<keyof typeof MODEL_OPTIONS, "dry-run">]?: string } & {
  readonly "dry-run"?: boolean;
};

export interface ModelSettings {
  readonly baseUrl: string;
  readonly modelName: string;
  readonly logPath: string;
  readonly concurrency?: number;
  readonly timeoutSeconds?: number;
  readonly contextTokens?: number;
}

export type Asking = Pick<
  AnalyzeOptions,
  "model" | "modelName" | "log" | "concurrency" | "contextTokens" | "signal" | "onEvent"
>;

/** `needsModel`: it is a usage error to name none. */
export function readModelSettings(values: Values, needsModel: boolean): ModelSettings {
  const { "base-url": baseUrl = "", model: modelName = "", log: logPath = "kit-taint.log.jsonl" } = values;
  if (needsModel && !(isBaseUrl(baseUrl) && modelName))
    throw new UsageError(`Give --base-url, ${BASE_URL_IS}, and --model.`);
  return {
    baseUrl,
    modelName,
    logPath,
    concurrency: wholeNumber("--concurrency", values.concurrency),
    timeoutSeconds: wholeNumber("--timeout", values.timeout),
    contextTokens: wholeNumber("--context-tokens", values["context-tokens"]),
  };
}

/** Gives the analysis or, when there is none, the exit code. `unit` is what progress counts. */
export async function withModel(
  { baseUrl, modelName, logPath, concurrency, timeoutSeconds, contextTokens }: ModelSettings,
  unit: string,
  run: (asking: Required<Pick<Asking, "log">> & Asking) => Promise<Analysis>,
): Promise<Analysis | number> {
  const model = await connectModel({ baseUrl, model: modelName, timeoutSeconds, onWait: tellOfWait });
  if (!model) throw new UsageError("Asking a model needs the openai package. Run: npm install openai");
  const opened = await openLog(logPath);
  printDiagnostics(opened.diagnostics);
  if (!opened.ok) return 1;
  const log = opened.value;
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort());
  const showProgress = progressOfLongJob();
  const onEvent: Asking["onEvent"] = ({ done, total, tokens }) =>
    showProgress(
      `${done} of ${total} ${unit}, ${tokens.calls} calls, ${tokens.estimated ? "about " : ""}${tokens.total} tokens`,
    );
  try {
    const analysis = await run({ model, modelName, log, concurrency, contextTokens, signal: stop.signal, onEvent });
    if (!stop.signal.aborted) return analysis;
    printDiagnostics(
      [{ code: "stopped", severity: "error", message: "Stopped. Run the same command to go on from this log." }],
      logPath,
    );
    return EXIT_INTERRUPTED;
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

export interface Planned {
  readonly analysis: Analysis;
  readonly cost: { readonly calls: number; readonly input_tokens: number };
}

/** Runs against a stand-in that gives the shortest valid reply, and counts what it was sent. Undefined for a bad log. */
export async function withStandIn(
  { modelName, logPath, contextTokens }: ModelSettings,
  replyTo: (messages: readonly Message[]) => string,
  run: (asking: Asking) => Promise<Analysis>,
): Promise<Planned | undefined> {
  const logged = existsSync(logPath) ? await readLog(logPath) : undefined;
  printDiagnostics(logged?.diagnostics ?? []);
  if (logged?.ok === false) return undefined;
  const cost = { calls: 0, input_tokens: 0 };
  const analysis = await run({
    modelName,
    contextTokens,
    log: logged?.value.log,
    async model(messages) {
      cost.calls++;
      for (const { content } of messages) cost.input_tokens += estimateTokens(content);
      return { text: replyTo(messages) };
    },
  });
  return { analysis, cost };
}

export function describeCost({ calls, input_tokens: tokens }: Planned["cost"]): string {
  return `would take ${calls} calls and about ${tokens} input tokens, without retries and the model's own replies.`;
}
