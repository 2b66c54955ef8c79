// What every run with a model keeps count of: replies, tokens and progress.

import type { TokenCounter } from "@kit/core";
import { mergeTallies, type Tally, tallyResults } from "@kit/json-repair";
import { compareText } from "@tooling/text";
import type { TokenTotals } from "../../findings/analysis.js";
import type { Sources } from "../../program/sources.js";
import type { Asker } from "./ask.js";
import { createReplies, type ReplySource } from "./replies.js";
import { createTokenTracker } from "./token-tracker.js";

export interface ProgressEvent {
  /** After each reply, and after each chain. In a review, a function counts as a chain. */
  readonly type: "reply" | "chain";
  readonly done: number;
  readonly total: number;
  readonly tokens: TokenTotals;
}

export interface AskerOptions extends ReplySource {
  readonly sources: Sources;
  readonly retryPrompt: string;
  readonly total: number;
  readonly contextTokens?: number;
  readonly countTokens?: TokenCounter;
  readonly onEvent?: (event: ProgressEvent) => void;
}

export interface CountingAsker extends Asker {
  /** One more of `total` is done. */
  finishOne(): void;
  statistics(): { readonly replies: Tally; readonly tokens: TokenTotals };
}

export function createAsker(options: AskerOptions): CountingAsker {
  const { sources, retryPrompt, total, contextTokens, countTokens, onEvent } = options;
  const tokens = createTokenTracker({ countTokens });
  let replies = tallyResults([]);
  let done = 0;
  const tell = (type: ProgressEvent["type"]): void => onEvent?.({ type, done, total, tokens: tokens.totals() });
  return {
    sources,
    retryPrompt,
    replies: createReplies(options),
    contextTokens,
    onReply(sent, reply, result): void {
      replies = mergeTallies(replies, tallyResults([result]));
      tokens.add(sent, reply);
      tell("reply");
    },
    finishOne(): void {
      done++;
      tell("chain");
    },
    statistics: () => ({ replies: sortedTally(replies), tokens: tokens.totals() }),
  };
}

/** Replies arrive in any order, which must not show in the analysis. */
function sortedTally(tally: Tally): Tally {
  const sorted = (counts: Tally["repairs"]): Tally["repairs"] =>
    Object.fromEntries(Object.entries(counts).sort(([a], [b]) => compareText(a, b)));
  return { ...tally, repairs: sorted(tally.repairs), places: sorted(tally.places) };
}
