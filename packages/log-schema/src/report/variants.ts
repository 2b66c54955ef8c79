// The variants of a report, the best first, and the verdict on the best.

import type { Report } from "@kit/report";
import { counted, percentOf } from "@tooling/text";
import { caseRate } from "../stats/case-rate.js";
import { compareIn } from "../stats/compare.js";
import { type Comparison, isFirm } from "../stats/comparison.js";
import { labelOf } from "../stats/dimensions.js";
import type { Evidence } from "../stats/evidence.js";
import { type Group, regroup } from "../stats/groups.js";
import { ANYTIME, FIXED } from "../stats/intervals.js";
import { METRICS, type Metric, type Rate } from "../stats/rates.js";
import { caseOf, groupsOf, type Stratum } from "../stats/shared-cases.js";

const percent = (share: number): string => `${percentOf(share).toFixed(1)}%`;

export function shown(rate: Rate | null): string {
  return rate ? `${percent(rate.value)} (${rate.interval.map(percent).join(" to ")})` : "–";
}

export interface Ranked extends Group {
  readonly cases: number;
}

/** Where each has enough cases, their rates are means over those, as in the verdict. */
export function variantsOf(
  { groups: strata, stopEarly }: Evidence,
  by: readonly string[],
  metric: Metric,
): { variants: Ranked[]; isByCase: boolean } {
  const intervals = stopEarly ? ANYTIME : FIXED;
  const pooled = regroup(strata, by).groups;
  const cases = pooled.map(({ key }) => {
    const own = new Map<string, Stratum[]>();
    for (const group of groupsOf(key, strata))
      own.set(caseOf(group), [...(own.get(caseOf(group)) ?? []), { ...group, weight: 1 }]);
    return [...own.values()];
  });
  const isByCase = cases.every((own) => own.length >= intervals.fewestCases);
  const meanOf = (own: readonly Stratum[][], each: Metric): Rate | null => {
    const rates = own.flatMap((ofCase) => caseRate(each, ofCase) ?? []);
    return rates.length > 0 ? intervals.ofRate(rates) : null;
  };
  const variants = pooled.map(
    (group, i): Ranked => ({
      ...group,
      cases: cases[i]?.length ?? 0,
      ...(isByCase && Object.fromEntries(METRICS.map((each) => [each, meanOf(cases[i] ?? [], each)]))),
    }),
  );
  // A variant that was dropped may have met only easy cases.
  const byOutlasting = (a: Ranked, b: Ranked): number => (stopEarly ? b.cases - a.cases : 0);
  variants.sort((a, b) => byOutlasting(a, b) || (b[metric]?.value ?? -1) - (a[metric]?.value ?? -1));
  return { variants, isByCase };
}

type Verdict = NonNullable<Report["verdict"]>;

export function verdictOn(variants: readonly Ranked[], evidence: Evidence, metric: Metric): Verdict {
  const { tone, text } = verdictOnBest(variants, evidence, metric);
  const failing = variants
    .filter(({ errors, logs }) => errors === logs)
    .map(({ key }) => `${labelOf(key)} failed every case.`);
  return { tone, text: [text, ...failing, ...aboutStopping(variants, evidence)].join(" ") };
}

function aboutStopping(variants: readonly Ranked[], { stopEarly }: Evidence): string[] {
  if (!stopEarly) return [];
  const { cases, attempts } = stopEarly;
  const reached = variants[0]?.cases ?? 0;
  const saved = Math.max(0, attempts - variants.reduce((sum, { logs }) => sum + logs, 0));
  const dropped = variants
    .filter((each) => each.cases < reached)
    .map((each) => `${labelOf(each.key)} was dropped after ${each.cases} cases.`);
  return [
    `With --stop-early, it took ${reached} of ${cases} cases, which saved ${saved} of ${attempts} attempts.`,
    ...dropped,
  ];
}

/** The best is held against each of the others, and the verdict is on the one that it beats least surely. */
function verdictOnBest(variants: readonly Ranked[], evidence: Evidence, metric: Metric): Verdict {
  const [best, ...rest] = variants as [Ranked, ...Ranked[]];
  // One that was dropped before the runner-up has been beaten already.
  const others = rest.filter(({ cases }) => !evidence.stopEarly || cases === rest[0]?.cases);
  const results = others.map(({ key }) => compareIn(evidence, { a: best.key, b: key, metric, among: variants.length }));
  const refusal = results.find((result) => !result.ok)?.diagnostics[0];
  if (refusal) return { tone: "unsure", text: refusal.message };
  const comparisons = results.flatMap((result) => (result.ok ? result.value : []));
  const isWon = (each: Comparison): number =>
    Number(each.verdict === "a") + Number(each.verdict === "a" && isFirm(each));
  const [closest] = comparisons.toSorted((a, b) => isWon(a) - isWon(b) || a.difference.value - b.difference.value);
  if (!closest) {
    const pending = best.counts.pending > 0 ? ` Not counted: ${counted(best.counts.pending, "pending field")}.` : "";
    return { tone: "unsure", text: `There is one variant, with ${metric} ${shown(best[metric])}.${pending}` };
  }
  const isSure = comparisons.every(
    (each) => isFirm(each) && (each.verdict === "a" || (each.verdict === "b" && rest.length === 1)),
  );
  return { tone: isSure ? "good" : "unsure", text: closest.text };
}
