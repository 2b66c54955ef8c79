import { type Metric, type Moments, shareOf } from "./rates.js";
import type { Stratum } from "./shared-cases.js";

export function momentsOf({ logs, products, counts, weight }: Stratum): Moments & { readonly weight: number } {
  return { logs, products, weight, sums: [counts.correct, counts.wrong, counts.missing, counts.unexpected] };
}

/** The rate of one case, with its repeats pooled. Undefined when no field counts towards it. */
export function caseRate(metric: Metric, strata: readonly Stratum[], isPendingWrong = false): number | undefined {
  const total = (status: keyof Stratum["counts"]): number =>
    strata.reduce((sum, { counts, weight }) => sum + weight * counts[status], 0);
  const pending = total("pending");
  const sums = [
    total("correct"),
    total("wrong") + (isPendingWrong ? pending : 0),
    total("missing"),
    total("unexpected"),
  ];
  // A document with nothing in it, of which nothing was made up, is all right. A failed attempt at it is not.
  if (pending === 0 && sums.every((sum) => sum === 0)) {
    const [errors, logs] = strata.reduce(([errors, logs], each) => [errors + each.errors, logs + each.logs], [0, 0]);
    return 1 - errors / logs;
  }
  return shareOf(metric, sums);
}
