// Intervals that stay valid however often they are looked at: Waudby-Smith and Ramdas's confidence sequence by betting.
//
// To doubt that the mean of values in [0, 1] is m or less, stake a share of one's capital on each value beating m: the
// capital is multiplied by 1 - stake + stake * value / m. If the mean is m, then by Ville's inequality the capital ever
// reaches 1 / alpha with a chance of alpha at most. It is spread over fixed stakes, so the order of the values does not
// matter, and the interval can be worked out again from the logs.
import type { Rate } from "./rates.js";

/** The best stake is about a difference over its mean square. */
const STAKES = [0.04, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95];
const BISECTIONS = 40;

function isMeanAbove(values: readonly number[], mean: number, alpha: number): boolean {
  const capitalOf = (stake: number): number =>
    Math.exp(values.reduce((sum, value) => sum + Math.log1p(stake * (value / mean - 1)), 0));
  // Each side has half of alpha.
  return STAKES.reduce((sum, stake) => sum + capitalOf(stake), 0) / STAKES.length >= 2 / alpha;
}

function lowerEnd(values: readonly number[], alpha: number): number {
  let [low, high] = [0, 1];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (isMeanAbove(values, middle, alpha)) low = middle;
    else high = middle;
  }
  return low;
}

/** The mean of the cases' rates. */
export function anytimeRate(rates: readonly number[], alpha: number): Rate {
  const value = rates.reduce((sum, rate) => sum + rate, 0) / rates.length;
  return {
    value,
    interval: [
      lowerEnd(rates, alpha),
      1 -
        lowerEnd(
          rates.map((rate) => 1 - rate),
          alpha,
        ),
    ],
  };
}

const asRate = (difference: number): number => (difference + 1) / 2;
const asDifference = (rate: number): number => 2 * rate - 1;

export function anytimeDifference(differences: readonly number[], alpha: number): Rate {
  const {
    value,
    interval: [low, high],
  } = anytimeRate(differences.map(asRate), alpha);
  return { value: asDifference(value), interval: [asDifference(low), asDifference(high)] };
}

/** Whether the interval of `anytimeDifference` lies above zero. */
export function isSurelyAhead(differences: readonly number[], alpha: number): boolean {
  return isMeanAbove(differences.map(asRate), asRate(0), alpha);
}
