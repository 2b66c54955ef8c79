// The variants of a report, the best first, and the verdict on the best.
import type { Report } from "@kit/report";
import { counted } from "../counted.js";
import { caseRate } from "../stats/case-rate.js";
import { compareGroups } from "../stats/compare.js";
import { FEWEST_CASES, meanRate } from "../stats/paired.js";
import { METRICS, type Metric, type Rate } from "../stats/rates.js";
import { caseOf, groupsOf, type Stratum } from "../stats/shared-cases.js";
import { type Group, regroup } from "../stats/summarize.js";

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function shown(rate: Rate | null): string {
  return rate ? `${percent(rate.value)} (${rate.interval.map(percent).join(" to ")})` : "–";
}

/** Where each has enough cases, their rates are means over those, as in the verdict. */
export function variantsOf(
  strata: readonly Group[],
  by: readonly string[],
  metric: Metric,
): { variants: Group[]; isByCase: boolean } {
  const pooled = regroup(strata, by).groups;
  const cases = pooled.map(({ key }) => {
    const own = new Map<string, Stratum[]>();
    for (const group of groupsOf(key, strata))
      own.set(caseOf(group), [...(own.get(caseOf(group)) ?? []), { ...group, weight: 1 }]);
    return [...own.values()];
  });
  const isByCase = cases.every((own) => own.length >= FEWEST_CASES);
  const meanOf = (own: readonly Stratum[][], each: Metric): Rate | null => {
    const rates = own.flatMap((ofCase) => caseRate(each, ofCase) ?? []);
    return rates.length > 0 ? meanRate(rates) : null;
  };
  const variants = pooled.map(
    (group, i): Group => ({
      ...group,
      ...(isByCase && Object.fromEntries(METRICS.map((each) => [each, meanOf(cases[i] ?? [], each)]))),
    }),
  );
  return { variants: variants.sort((a, b) => (b[metric]?.value ?? -1) - (a[metric]?.value ?? -1)), isByCase };
}

/** The best is held against each of the others, and the verdict is on the one that it beats least surely. */
export function verdictOn(
  variants: readonly Group[],
  strata: readonly Group[],
  metric: Metric,
): NonNullable<Report["verdict"]> {
  const [best, ...others] = variants as [Group, ...Group[]];
  const results = others.map(({ key }) =>
    compareGroups(strata, { a: best.key, b: key, metric, among: variants.length }),
  );
  const refusal = results.find((result) => !result.ok)?.diagnostics[0];
  if (refusal) return { tone: "unsure", text: refusal.message };
  const comparisons = results.flatMap((result) => (result.ok ? result.value : []));
  const [closest] = comparisons.toSorted(
    (a, b) => Number(a.verdict === "a") - Number(b.verdict === "a") || a.difference.value - b.difference.value,
  );
  if (!closest) {
    const pending = best.counts.pending > 0 ? ` Not counted: ${counted(best.counts.pending, "pending field")}.` : "";
    return { tone: "unsure", text: `There is one variant, with ${metric} ${shown(best[metric])}.${pending}` };
  }
  const isSure = comparisons.every(
    ({ verdict, verdictIfPendingWrong = verdict }) =>
      verdict === verdictIfPendingWrong && (verdict === "a" || (verdict === "b" && others.length === 1)),
  );
  return { tone: isSure ? "good" : "unsure", text: closest.text };
}
