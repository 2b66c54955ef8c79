import { createHash } from "node:crypto";
import { estimateTokens, type TokenCounter } from "@kit/core";
import { LRUCache } from "lru-cache";
import type { ConversationCounts } from "../../findings/analysis.js";
import { memo } from "../../memo.js";

export interface Message {
  readonly role: "system" | "user" | "assistant";
  readonly content: string;
}

/** It never changes: `add` gives a longer one, so that chains can share a beginning. */
export interface Conversation {
  readonly messages: readonly Message[];
  /** A hash of every message, for a cache or a log. */
  readonly key: string;
  readonly counts: ConversationCounts;
  readonly tokensByMessage: readonly number[];
  add(role: Message["role"], content: string): Conversation;
}

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}

export function createConversation(
  system: string,
  { countTokens = estimateTokens }: { readonly countTokens?: TokenCounter } = {},
): Conversation {
  // Many chains add the same long prompt, which is measured once.
  const measured = new LRUCache<string, { hash: string; tokens: number }>({
    maxSize: 2 ** 23,
    sizeCalculation: (_, text) => text.length + 100,
  });
  function extend(
    { messages, key, counts, tokensByMessage }: Omit<Conversation, "add">,
    role: Message["role"],
    content: string,
  ): Conversation {
    const { hash, tokens } = memo(measured, content, () => ({ hash: digest(content), tokens: countTokens(content) }));
    const longer: Conversation = {
      messages: [...messages, { role, content }],
      key: digest(`${key} ${role} ${hash}`),
      counts: {
        messages: counts.messages + 1,
        characters: counts.characters + content.length,
        tokens: counts.tokens + tokens,
      },
      tokensByMessage: [...tokensByMessage, tokens],
      add: (nextRole, nextContent) => extend(longer, nextRole, nextContent),
    };
    return longer;
  }
  return extend(
    { messages: [], key: "", counts: { messages: 0, characters: 0, tokens: 0 }, tokensByMessage: [] },
    "system",
    system,
  );
}
