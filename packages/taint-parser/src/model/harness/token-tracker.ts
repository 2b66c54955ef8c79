import { estimateTokens, type TokenCounter } from "@kit/core";
import type { TokenTotals } from "../../findings/analysis.js";
import type { Conversation } from "./conversation.js";
import type { ModelReply } from "./model.js";

export interface TokenTracker {
  /** Counts one call: by the reply's `usage`, or else by the conversation that was sent and the reply's text. */
  add(sent: Conversation, reply: ModelReply): void;
  totals(): TokenTotals;
}

export function createTokenTracker({
  countTokens = estimateTokens,
}: {
  readonly countTokens?: TokenCounter;
} = {}): TokenTracker {
  let [calls, input, output, estimated] = [0, 0, 0, false];
  return {
    add(sent, { text, usage }): void {
      calls++;
      input += usage?.input ?? sent.counts.tokens;
      output += usage?.output ?? countTokens(text);
      estimated ||= !usage;
    },
    totals: () => ({ calls, input, output, total: input + output, mean: (input + output) / (calls || 1), estimated }),
  };
}
