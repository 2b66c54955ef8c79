// Rates with 95% intervals in which a log is the unit. The fields of one log tend to be right or wrong together,
// so a rate's variance is taken between logs, turned into an effective sample size, and given to Wilson's interval.

export interface Rate {
  readonly value: number;
  readonly interval: readonly [low: number, high: number];
}

/** What each of correct, wrong, missing and unexpected adds to a metric's numerator, and to its denominator. */
const WEIGHTS = {
  accuracy: [
    [1, 0, 0, 0],
    [1, 1, 1, 1],
  ],
  precision: [
    [1, 0, 0, 0],
    [1, 1, 0, 1],
  ],
  recall: [
    [1, 0, 0, 0],
    [1, 1, 1, 0],
  ],
  f1: [
    [2, 0, 0, 0],
    [2, 2, 1, 1],
  ],
} as const;

export type Metric = keyof typeof WEIGHTS;
export const METRICS = Object.keys(WEIGHTS) as Metric[];

/** Over some logs: the sums of those four counts, and of their 16 products. All are integers, so they merge exactly. */
export interface Moments {
  readonly logs: number;
  readonly sums: readonly number[];
  readonly products: readonly number[];
}

export const Z = 1.959964;

/** The 97.5% point of Student's t, by its series in 1 / df. */
function studentT(df: number): number {
  return df < 2.99
    ? df < 1.99
      ? 12.706
      : 4.303
    : Z + 2.372272 / df + 2.8225 / df ** 2 + 2.5558 / df ** 3 + 1.5895 / df ** 4;
}

export function wilson(value: number, size: number): Rate {
  const pull = Z ** 2 / size;
  const centre = (value + pull / 2) / (1 + pull);
  const half = (Z * Math.sqrt((value * (1 - value)) / size + pull / (4 * size))) / (1 + pull);
  return { value, interval: [value === 0 ? 0 : centre - half, value === 1 ? 1 : centre + half] };
}

function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((sum, each, i) => sum + each * (b[i] as number), 0);
}

/** The metric of those four counts. Undefined when none counts towards it. */
export function shareOf(metric: Metric, sums: readonly number[]): number | undefined {
  const [above, below] = WEIGHTS[metric];
  return dot(below, sums) > 0 ? dot(above, sums) / dot(below, sums) : undefined;
}

/** The metric over strata whose logs each have a weight. Null when no field counts towards it. */
export function rateOf(metric: Metric, strata: readonly (Moments & { readonly weight: number })[]): Rate | null {
  const [above, below] = WEIGHTS[metric];
  const total = (part: (stratum: (typeof strata)[number]) => number): number =>
    strata.reduce((sum, stratum) => sum + part(stratum), 0);
  const denominator = total(({ weight, sums }) => weight * dot(below, sums));
  if (denominator === 0) return null;
  const value = total(({ weight, sums }) => weight * dot(above, sums)) / denominator;

  const residual = above.map((each, i) => each - value * (below[i] as number));
  const squares = residual.flatMap((a) => residual.map((b) => a * b));
  // A stratum of one log has no spread of its own, so its whole distance from the rate counts.
  const spread = total(
    ({ weight, logs, sums, products }) =>
      weight ** 2 *
      (logs > 1
        ? ((dot(squares, products) - dot(residual, sums) ** 2 / logs) * logs) / (logs - 1)
        : dot(squares, products)),
  );
  const [logs, fields] = [total((stratum) => stratum.logs), total(({ sums }) => dot(below.map(Math.sign), sums))];
  // With no spread to go by, as at 0 and 100%, a log counts as one observation.
  if (spread < 1e-9) return wilson(value, Math.min(logs, fields));
  // Satterthwaite's degrees of freedom: a few logs with a large weight make the whole spread uncertain.
  const share = (stratum: (typeof strata)[number]): number => stratum.weight ** 2 * stratum.logs;
  const freedom = total(share) ** 2 / total((stratum) => share(stratum) ** 2 / Math.max(1, stratum.logs - 1));
  return wilson(
    value,
    Math.min(fields, ((value * (1 - value) * denominator ** 2) / spread) * (Z / studentT(freedom)) ** 2),
  );
}
