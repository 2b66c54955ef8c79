import type { Message } from "./conversation.js";

export interface ModelReply {
  readonly text: string;
  /** `cached` is the prompt tokens that came from the server's cache, whether or not `input` counts them too. */
  readonly usage?: { readonly input: number; readonly output: number; readonly cached?: number };
  /** The server ended the reply: at its limit on output tokens, or by a content filter. */
  readonly truncated?: boolean;
  /** Why there is no text, as when the model refused. */
  readonly withheld?: string;
}

/**
 * Transport retries are the model's own business. When it rejects, the chain is inconclusive. An error with the
 * `status` or `code` of a wrong key, an empty quota or an unknown model also ends the run's calls.
 */
export type Model = (messages: Message[], options: { readonly signal?: AbortSignal }) => Promise<ModelReply>;
