import type { Result } from "@kit/core";
import { NOTICES, REPAIRS } from "./codes.js";
import type { JsonLocation } from "./pipeline.js";

/** Counts over many results. `clean + repaired + refused` is `calls`. */
export interface Tally {
  readonly calls: number;
  readonly clean: number;
  readonly repaired: number;
  readonly refused: number;
  /** How often each repair was made, by code. */
  readonly repairs: Readonly<Record<string, number>>;
  /** How many values were found in each place. */
  readonly places: Readonly<Record<string, number>>;
}

/** Counts the results of this package, and of packages that pass its diagnostics on. */
export function tallyResults(results: Iterable<Result<unknown> & { readonly found?: JsonLocation }>): Tally {
  const repairs: Record<string, number> = {};
  const places: Record<string, number> = {};
  const totals = { calls: 0, clean: 0, repaired: 0, refused: 0 };
  for (const result of results) {
    const made = result.ok
      ? result.diagnostics.filter(({ code }) => Object.hasOwn(REPAIRS, code) && !NOTICES.includes(code))
      : [];
    totals.calls++;
    totals[result.ok ? (made.length > 0 ? "repaired" : "clean") : "refused"]++;
    for (const { code, omitted = 1 } of made) add(repairs, code, omitted);
    if (result.found) add(places, result.found.place, 1);
  }
  return { ...totals, repairs, places };
}

/** The tally of all the results behind the given tallies. */
export function mergeTallies(...tallies: readonly Tally[]): Tally {
  const repairs: Record<string, number> = {};
  const places: Record<string, number> = {};
  const totals = { calls: 0, clean: 0, repaired: 0, refused: 0 };
  for (const tally of tallies) {
    for (const key of ["calls", "clean", "repaired", "refused"] as const) totals[key] += tally[key];
    for (const [code, count] of Object.entries(tally.repairs)) add(repairs, code, count);
    for (const [place, count] of Object.entries(tally.places)) add(places, place, count);
  }
  return { ...totals, repairs, places };
}

function add(counts: Record<string, number>, key: string, count: number): void {
  counts[key] = (counts[key] ?? 0) + count;
}
