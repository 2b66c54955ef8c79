// Where a reply comes from: the log, or else the model.
import { isFatal } from "@tooling/model";
import { type Conversation, digest } from "./conversation.js";
import type { ConversationLog, LoggedReply } from "./log.js";
import type { Model, ModelReply } from "./model.js";

const LONGEST_ERROR = 300;

export type Delivered =
  | { readonly from: "log" | "model"; readonly reply: LoggedReply }
  /** The run has been ended, for a reason that is told once. */
  | { readonly from: "nowhere"; readonly reply: { readonly error: string } };

/** A round is a fresh start at a step whose logged replies were of no use. Each has keys of its own in the log. */
export interface Replies {
  get(conversation: Conversation, round: number, title: string): Promise<Delivered>;
  isLogged(conversation: Conversation): boolean;
  /** Whether that round is in the log, or could be asked for. */
  has(conversation: Conversation, round: number): boolean;
}

export interface ReplySource {
  /** Without one, the log is replayed, its failures too. */
  readonly model?: Model;
  readonly modelName: string;
  readonly log?: ConversationLog;
  readonly signal?: AbortSignal;
}

export function createReplies({ model, modelName, log, signal }: ReplySource): Replies {
  const keyOf = ({ key }: Conversation, round: number): string =>
    digest(round === 0 ? `${modelName} ${key}` : `${modelName} ${key} ${round}`);
  let fatal: string | undefined;
  const whyEnded = (): string | undefined => (signal?.aborted ? "the run was stopped." : fatal);

  return {
    isLogged: (conversation) => "text" in (log?.find(keyOf(conversation, 0)) ?? {}),
    has: (conversation, round) =>
      log?.find(keyOf(conversation, round)) !== undefined || (model !== undefined && whyEnded() === undefined),
    async get(conversation, round, title): Promise<Delivered> {
      const key = keyOf(conversation, round);
      const logged = log?.find(key);
      if (!model) return { from: "log", reply: logged ?? { error: "the log has none for this code." } };
      if (logged && !("error" in logged)) return { from: "log", reply: logged };

      let reply: LoggedReply;
      try {
        if (whyEnded() !== undefined) return { from: "nowhere", reply: { error: whyEnded() as string } };
        reply = toLogged(await model([...conversation.messages], { signal }));
      } catch (error) {
        const ended = signal?.aborted || isFatal(error) ? whyEnded() : undefined;
        if (ended !== undefined) return { from: "nowhere", reply: { error: ended } };
        reply = { error: String(error instanceof Error ? error.message : error).slice(0, LONGEST_ERROR) };
        if (isFatal(error)) {
          fatal = `the run ended after this failure: ${reply.error}`;
          reply = { error: `${reply.error} (no more calls were made)` };
        }
      }
      await log?.write({ type: "call", key, title, prompt: conversation.messages.at(-1)?.content ?? "", reply });
      return { from: "model", reply };
    },
  };
}

/** Only what the log can read back. */
function toLogged({ text, usage, truncated, withheld }: ModelReply): LoggedReply {
  const isCounted = usage && Number.isFinite(usage.input) && Number.isFinite(usage.output);
  const cached = Number.isFinite(usage?.cached) && { cached: usage?.cached };
  return {
    text: typeof text === "string" ? text : "",
    ...(isCounted && { usage: { input: usage.input, output: usage.output, ...cached } }),
    ...(truncated && { truncated: true }),
    ...(withheld && { withheld: String(withheld) }),
  };
}
