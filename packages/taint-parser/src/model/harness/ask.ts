// One step of a conversation, with its retries.
import type { Diagnostic, Result } from "@kit/core";
import { type Evidence, weighReply } from "../../findings/verdict.js";
import type { Sources } from "../../program/sources.js";
import { type ParsedReply, parseReply } from "../../reply/parse-reply.js";
import type { Conversation } from "./conversation.js";
import type { ModelReply } from "./model.js";
import type { Step } from "./plan-steps.js";
import { fill } from "./prompts.js";
import type { Replies } from "./replies.js";
import { findShortening, type Size } from "./shortening.js";

const RETRIES = 2;

export interface Answer {
  /** There when the step can be used. */
  readonly reply?: Pick<ParsedReply, "details" | "findings"> & { readonly text: string; readonly size?: Size };
  readonly evidence: Evidence;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Asker {
  readonly sources: Sources;
  readonly retryPrompt: string;
  readonly replies: Replies;
  readonly contextTokens?: number;
  /** Is told of each reply, with a refusal for one that cannot be used. */
  onReply(sent: Conversation, reply: ModelReply, result: Result<unknown>): void;
}

interface Round {
  readonly answer: Answer;
  /** Whether it is the log's record of a step that went wrong, which another try may repair. */
  readonly isStale: boolean;
}

/** What an earlier run could not use is asked for again, once per run. `before` is the size at the step before. */
export async function ask(asked: Conversation, step: Step, asker: Asker, before?: Size): Promise<Answer> {
  let best: Answer | undefined;
  for (let round = 0; ; round++) {
    const { answer, isStale } = await askRound(asked, step, asker, round, before);
    if (answer.reply || !best?.reply) best = answer;
    if (!isStale || !asker.replies.has(asked, round + 1)) return best;
  }
}

async function askRound(asked: Conversation, step: Step, asker: Asker, round: number, before?: Size): Promise<Round> {
  const { file, line } = step.sink;
  const diagnostics: Diagnostic[] = [];
  // Positions in a reply mean nothing beside source files, so a diagnostic points at the code that was asked about.
  const note = (code: string, severity: Diagnostic["severity"], message: string): void =>
    void diagnostics.push({ code, severity, message, file, line });
  const failed = (reason: string): Answer => ({ evidence: { problems: [reason], doubt: reason }, diagnostics });

  let conversation = asked;
  let isLogged = true;
  let size: Size | undefined;
  const discarded: string[] = [];
  for (let attempt = 0; ; attempt++) {
    const { from, reply } = await asker.replies.get(
      conversation,
      round,
      `${step.phase}: ${step.function} (${file}:${line})`,
    );
    isLogged &&= from === "log";
    if ("error" in reply) {
      const reason = `No reply about ${step.function}: ${reply.error}`;
      if (from !== "nowhere") note("model-failed", "error", reason);
      return { answer: failed(reason), isStale: false };
    }
    // Retries leave the conversation, so the next step grows from the first try.
    if (attempt === 0) size = reply.usage && { sent: asked.counts.tokens, counted: reply.usage.input };
    const result = step.read?.(reply.text) ?? parseReply(reply.text, { ...step, sources: asker.sources });
    const shortened = findShortening(conversation, reply, { contextTokens: asker.contextTokens, before });
    const evidence = weighReply(result, { ...reply, shortened, discarded });
    const { problems, verdict } = evidence;
    asker.onReply(conversation, reply, problems.length > 0 ? { ok: false, diagnostics: [] } : result);
    if (shortened) note("conversation-shortened", "warning", shortened);

    if (result.ok && problems.length === 0) {
      for (const { code, severity, message } of result.diagnostics) note(code, severity, message);
      const { details, findings } = result.value;
      const wentWrong = verdict !== "yes" && (reply.truncated === true || shortened !== undefined);
      const answer = { reply: { text: reply.text, details, findings, size }, evidence, diagnostics };
      return { answer, isStale: isLogged && wentWrong };
    }
    if (attempt === RETRIES) {
      const reason = `${RETRIES + 1} replies about ${step.function} could not be read. ${problems[0]}`;
      note("reply-unreadable", "error", reason);
      return { answer: failed(reason), isStale: isLogged };
    }
    discarded.push(reply.text);
    note("retried", "warning", `Asked again about ${step.function}. ${problems[0]}`);
    // Some servers refuse a message with no content.
    conversation = conversation
      .add("assistant", reply.text.trim() ? reply.text : "(no reply)")
      .add("user", fill(asker.retryPrompt, { problems: problems.map((problem) => `- ${problem}`).join("\n") }));
  }
}
