// One step of a conversation, with its retries.
import type { Diagnostic, Result } from "@kit/core";
import { type ParsedReply, parseReply } from "../reply/parse-reply.js";
import type { Sources } from "../sources.js";
import type { Conversation } from "./conversation.js";
import type { ModelReply } from "./model.js";
import type { Step } from "./plan-steps.js";
import { fill } from "./prompts.js";

const RETRIES = 2;

/** `reply` is there when the step can be used, and `failure` otherwise. */
export interface Answer {
  readonly reply?: Pick<ParsedReply, "verdict" | "details" | "findings"> & { readonly text: string };
  readonly failure?: string;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Asker {
  readonly sources: Sources;
  readonly retryPrompt: string;
  /** A reply, or why there is none. */
  call(conversation: Conversation, step: Step): Promise<ModelReply | { readonly error: string }>;
  count(result: Result<unknown>): void;
}

export async function ask(
  asked: Conversation,
  step: Step,
  { sources, retryPrompt, call, count }: Asker,
): Promise<Answer> {
  const diagnostics: Diagnostic[] = [];
  // Positions in a reply mean nothing beside source files, so a diagnostic points at the code that was asked about.
  const note = (code: string, severity: Diagnostic["severity"], message: string): void =>
    void diagnostics.push({ code, severity, message, file: step.sink.file, line: step.sink.line });
  const giveUp = (code: string, failure: string): Answer => {
    note(code, "error", failure);
    return { failure, diagnostics };
  };
  let conversation = asked;
  for (let attempt = 0; ; attempt++) {
    const reply = await call(conversation, step);
    if ("error" in reply) return giveUp("model-failed", `No reply about ${step.function}: ${reply.error}`);
    const result = parseReply(reply.text, { ...step, sources });
    const problems = problemsOf(result, reply);
    count(problems.length > 0 ? { ok: false, diagnostics: [] } : result);
    if (result.ok && problems.length === 0) {
      for (const { code, severity, message } of result.diagnostics) note(code, severity, message);
      const { verdict, details, findings } = result.value;
      return { reply: { text: reply.text, verdict, details, findings }, diagnostics };
    }
    if (attempt === RETRIES)
      return giveUp(
        "reply-unreadable",
        `${RETRIES + 1} replies about ${step.function} could not be read. ${problems[0]}`,
      );
    note("retried", "warning", `Asked again about ${step.function}. ${problems[0]}`);
    // Some servers refuse a message with no content.
    conversation = conversation
      .add("assistant", reply.text.trim() ? reply.text : "(no reply)")
      .add("user", fill(retryPrompt, { problems: problems.map((problem) => `- ${problem}`).join("\n") }));
  }
}

/** What keeps a reply from being used. One that is cut off may stand when it reports something, never as a clean result. */
function problemsOf(result: Result<ParsedReply>, { truncated }: ModelReply): string[] {
  const messages = result.diagnostics
    .filter(({ severity, code }) => severity === "error" || code === "verdict-missing")
    .map(({ message }) => message);
  if (!result.ok || messages.length > 0) return messages.slice(0, 5);
  const codes = result.diagnostics.map(({ code }) => code);
  if (result.value.findings.length > 0 || result.value.verdict === "yes") return [];
  if (codes.includes("template-item"))
    return ["The findings only repeat the template. Give real ones, or an empty list."];
  return codes.includes("marker-missing") && (truncated || codes.includes("truncated"))
    ? ["The reply was cut off before its findings. Be briefer."]
    : [];
}
