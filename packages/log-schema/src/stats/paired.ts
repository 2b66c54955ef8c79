// Rates and differences in which a case is the unit. Their intervals speak of other documents of the same kind.
import { type Rate, wilson, Z } from "./rates.js";
import { criticalT } from "./student.js";

export const FEWEST_CASES = 5;
export const ALPHA = 0.05;
/** With this added to the critical value, a true difference is found four times in five. */
const Z_OF_POWER = 0.8416;
const NO_SPREAD = 1e-9;

/** Bonferroni's rule: the best of this many variants must beat each of the others. */
export function alphaAmong(variants: number): number {
  return ALPHA / Math.max(1, variants - 1);
}

function meanAndSpread(values: readonly number[]): { mean: number; spread: number } {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, spread: Math.sqrt(squares / Math.max(1, values.length - 1)) };
}

/** The mean of the cases' rates. Their spread gives an effective sample size for Wilson's interval. */
export function meanRate(rates: readonly number[]): Rate {
  const { mean, spread } = meanAndSpread(rates);
  const count = rates.length;
  if (spread < NO_SPREAD) return wilson(mean, count);
  return wilson(mean, ((mean * (1 - mean) * count) / spread ** 2) * (Z / criticalT(ALPHA, count - 1)) ** 2);
}

/** The paired t interval. */
export function meanDifference(differences: readonly number[], alpha: number): Rate {
  const { mean, spread } = meanAndSpread(differences);
  const count = differences.length;
  // Where all are alike, this share of other cases could still be unlike them: the other way, or by all there is.
  const unseen = 1 - alpha ** (1 / count);
  const half =
    spread < NO_SPREAD
      ? unseen * (Math.abs(mean) < NO_SPREAD ? 1 : 2 * Math.abs(mean))
      : (criticalT(alpha, count - 1) * spread) / Math.sqrt(count);
  return { value: mean, interval: [Math.max(-1, mean - half), Math.min(1, mean + half)] };
}

/** About how many cases in all would tell a difference of this size. Undefined where there is none. */
export function casesToSettle(differences: readonly number[], alpha: number): number | undefined {
  const { mean, spread } = meanAndSpread(differences);
  if (Math.abs(mean) < NO_SPREAD) return undefined;
  const needed = (((criticalT(alpha) + Z_OF_POWER) * spread) / mean) ** 2;
  return Number(Math.max(Math.ceil(needed), 2 * differences.length).toPrecision(2));
}
