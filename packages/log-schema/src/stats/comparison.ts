import type { Rate } from "./rates.js";

type Verdict = "a" | "b" | "too close to call";

export interface Comparison {
  readonly verdict: Verdict;
  /** The verdict in words. */
  readonly text: string;
  /** On the cases that both ran. When `paired`, it is the mean of their rates. */
  readonly a: Rate;
  readonly b: Rate;
  /** a − b. */
  readonly difference: Rate;
  readonly cases: number;
  /** Logs of cases that only one of the two ran. */
  readonly logsLeftOut: number;
  /** How many of a's cases b did not run. */
  readonly lackingInB?: number;
  /** A case is the unit, so the intervals speak of other documents. Otherwise they speak of more runs of these. */
  readonly paired?: boolean;
  /** For a paired one that is too close to call: about how many cases in all would settle it. */
  readonly casesNeeded?: number;
  /** For a paired one: the verdict if a judge were to reject every pending field. */
  readonly verdictIfPendingWrong?: Verdict;
  /** The verdict without the fields whose label their rule cannot read, or reads in several ways. Absent if none is. */
  readonly verdictWithoutOddLabels?: Verdict;
  /** The logs are of a run that may stop early, and the intervals allow for that. */
  readonly anytimeValid?: boolean;
  /** For such a run: how many of its cases the two did not both reach. */
  readonly casesNotReached?: number;
}

/** Whether the verdict stands, whatever becomes of pending fields and odd labels. */
export function isFirm({
  verdict,
  verdictIfPendingWrong = verdict,
  verdictWithoutOddLabels = verdict,
}: Comparison): boolean {
  return verdict === verdictIfPendingWrong && verdict === verdictWithoutOddLabels;
}
