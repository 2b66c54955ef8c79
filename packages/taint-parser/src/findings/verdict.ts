// The one policy on what replies prove, for `parse`, the harness and `replay`.
import type { Result } from "@kit/core";
import { saysYes } from "../reply/find-conflict.js";
import type { ParsedReply } from "../reply/parse-reply.js";
import type { ChainVerdict } from "./analysis.js";

const MOST_PROBLEMS = 5;
// Problems go into the retry prompt, by whose hash a log finds the next reply. So their wording is fixed.
const ONLY_TEMPLATE = "The findings only repeat the template. Give real ones, or an empty list.";
const CUT_OFF = "The reply was cut off before its findings. Be briefer.";

/** What is known of a call besides the text of its reply. */
export interface Delivery {
  /** The server ended the reply, not the model. */
  readonly truncated?: boolean;
  /** Why there is no text, as when the model refused. */
  readonly withheld?: string;
  /** Why it seems that the model was not given the whole conversation. */
  readonly shortened?: string;
  /** The replies to the same question that could not be used. */
  readonly discarded?: readonly string[];
}

/** What one reply counts for. */
export interface Evidence {
  /** What keeps it from being used, in words for a retry prompt. */
  readonly problems: readonly string[];
  /** Why it cannot clear the code. What it reports still stands. */
  readonly doubt?: string;
  readonly verdict?: ParsedReply["verdict"];
}

/** A reply that is not whole may stand when it reports something, and never as a clean result. */
export function weighReply(
  result: Result<ParsedReply>,
  { truncated, withheld, shortened, discarded = [] }: Delivery = {},
): Evidence {
  const unusable = (problems: readonly string[]): Evidence => ({ problems, doubt: problems[0] });
  if (withheld) return unusable([withheld]);
  const errors = result.diagnostics.filter(({ severity, code }) => severity === "error" || code === "verdict-missing");
  if (!result.ok || errors.length > 0) return unusable(errors.slice(0, MOST_PROBLEMS).map(({ message }) => message));

  const { verdict, findings } = result.value;
  const told = (code: string): string | undefined => result.diagnostics.find((each) => each.code === code)?.message;
  if (findings.length === 0 && verdict !== "yes") {
    if (told("template-item")) return unusable([ONLY_TEMPLATE]);
    if (truncated || (told("marker-missing") && told("truncated"))) return unusable([CUT_OFF]);
  }
  const cut = truncated ? "The server cut a reply off, so the model may have had more to report." : undefined;
  const retracted =
    verdict === "no" && discarded.some(saysYes)
      ? 'The model said "yes" in a reply that could not be used, and "no" when asked again.'
      : undefined;
  return { problems: [], verdict, doubt: told("verdict-conflict") ?? shortened ?? cut ?? retracted };
}

/** The verdict of a chain from the evidence of its steps, in order. Safe takes a "no" at the end, and no doubt at all. */
export function decideVerdict(steps: readonly Evidence[]): Pick<ChainVerdict, "verdict" | "reason"> {
  const last = steps.at(-1);
  if (last?.verdict === "yes") return { verdict: "vulnerable" };
  const earlier = steps.find(({ doubt }) => doubt !== undefined)?.doubt;
  const reason = last?.doubt ?? (earlier && `Earlier in the chain: ${earlier}`);
  if (last?.verdict === "no" && reason === undefined) return { verdict: "safe" };
  return { verdict: "inconclusive", reason: reason ?? "The run was stopped before this chain ended." };
}
