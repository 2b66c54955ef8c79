// Some servers drop what does not fit their context window, and say nothing. Their count of prompt tokens shows it.
import type { Conversation } from "./conversation.js";
import type { ModelReply } from "./model.js";

/** With fewer tokens than this after its system prompt, a conversation fits any window. */
const ALWAYS_FITS = 600;
/** How far a server's count may be from ours for the same text, since tokenizers differ. */
const LEAST_SHARE = 0.7;
const MOST_SHARE = 1.6;
/** What a chat template may add to the newest messages. */
const TEMPLATE_TOKENS = 50;
/** Of what a step adds to a conversation, at least this share shows in the count. */
const LEAST_GROWTH = 0.5;

/** The size of a conversation as we count it, and as the server did. */
export interface Size {
  readonly sent: number;
  readonly counted: number;
}

export interface ShorteningCheck {
  /** The server's window, when the user knows it. The counts are then not held against each other. */
  readonly contextTokens?: number;
  /** At the step before. */
  readonly before?: Size;
}

/** Why it seems that the model was not given all of `sent`, or undefined. */
export function findShortening(
  sent: Conversation,
  { usage }: ModelReply,
  { contextTokens, before }: ShorteningCheck,
): string | undefined {
  const whole = sent.counts.tokens;
  if (contextTokens !== undefined)
    return whole > contextTokens
      ? `The conversation has about ${whole} tokens, and the model's context holds ${contextTokens}.`
      : undefined;

  const counted = (usage?.input ?? 0) + (usage?.cached ?? 0);
  // Any earlier call may have put the system prompt into the server's cache.
  const own = whole - (sent.tokensByMessage[0] ?? 0);
  // Servers that do not count say 0.
  if (counted === 0 || own < ALWAYS_FITS) return undefined;
  const hasGrown = !before || counted - before.counted >= LEAST_GROWTH * (whole - before.sent);
  if (counted >= LEAST_SHARE * own && hasGrown) return undefined;

  // A server that leaves cached tokens out counts the new prompt, and perhaps the reply before it.
  const [prompt = 0, reply = 0] = sent.tokensByMessage.slice(1).reverse();
  const fresh = usage?.input ?? 0;
  if (fresh >= LEAST_SHARE * prompt && fresh <= MOST_SHARE * (prompt + reply) + TEMPLATE_TOKENS) return undefined;
  return `The server counted ${counted} prompt tokens where about ${whole} were sent, so it seems to have dropped some. Raise its context size (num_ctx in Ollama) or, if that is large enough, state it as --context-tokens.`;
}
