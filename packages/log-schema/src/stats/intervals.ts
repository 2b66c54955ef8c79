// The two kinds of interval in which a case is the unit.
import { anytimeDifference, anytimeRate } from "./anytime.js";
import { ALPHA, FEWEST_CASES, meanDifference, meanRate } from "./paired.js";
import type { Rate } from "./rates.js";

export interface Intervals {
  readonly fewestCases: number;
  ofRate(rates: readonly number[]): Rate;
  ofDifference(differences: readonly number[], alpha: number): Rate;
}

/** For a number of cases that was fixed beforehand. */
export const FIXED: Intervals = { fewestCases: FEWEST_CASES, ofRate: meanRate, ofDifference: meanDifference };

/** For a run that may stop when it is settled. */
export const ANYTIME: Intervals = {
  fewestCases: 1,
  ofRate: (rates) => anytimeRate(rates, ALPHA),
  ofDifference: anytimeDifference,
};
