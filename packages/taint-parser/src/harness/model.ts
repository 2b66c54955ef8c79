import type { Message } from "./conversation.js";

export interface ModelReply {
  readonly text: string;
  readonly usage?: { readonly input: number; readonly output: number };
  /** The reply hit the limit on output tokens. */
  readonly truncated?: boolean;
}

/** Transport retries are the model's own business. When it rejects, the chain is inconclusive. */
export type Model = (messages: Message[], options: { readonly signal?: AbortSignal }) => Promise<ModelReply>;
