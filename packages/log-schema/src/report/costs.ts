// What the variants' accuracy costs, in money, tokens and time.
import type { Section } from "@kit/report";
import type { CaseLog } from "../case-log.js";
import { labelOf } from "../stats/dimensions.js";
import type { Group } from "../stats/groups.js";
import type { Metric } from "../stats/rates.js";
import { shown } from "./variants.js";

const MEASURES = [
  { key: "cost", title: "Cost of 1,000 documents", factor: 1000, hasBars: true },
  { key: "latency_ms", title: "Seconds for one", factor: 0.001, hasBars: true },
  { key: "input_tokens", title: "Tokens in", factor: 1, hasBars: false },
  { key: "output_tokens", title: "Tokens out", factor: 1, hasBars: false },
] as const;
const DIGITS = 4;

interface Costs {
  add(log: CaseLog, variant: string): void;
  /** Bars, and then a table. None where no log has a usage. */
  sections(variants: readonly Group[], metric: Metric): Section[];
}

/** Each figure is a mean over the attempts that have it. */
export function createCosts(): Costs {
  const totals = new Map<string, { sum: number; count: number }>();
  function meanOf({ key }: Group, measure: (typeof MEASURES)[number]): number | null {
    const total = totals.get(measure.key + JSON.stringify(key));
    return total ? Number(((measure.factor * total.sum) / total.count).toPrecision(DIGITS)) : null;
  }
  return {
    add({ usage }, variant): void {
      for (const { key } of MEASURES) {
        const { sum = 0, count = 0 } = totals.get(key + variant) ?? {};
        if (usage?.[key] !== undefined) totals.set(key + variant, { sum: sum + usage[key], count: count + 1 });
      }
    },
    sections(variants, metric): Section[] {
      const known = MEASURES.filter((measure) => variants.some((group) => meanOf(group, measure) !== null));
      if (known.length === 0) return [];
      const bars = known
        .filter(({ hasBars }) => hasBars)
        .map(
          (measure): Section => ({
            kind: "bars",
            title: measure.title,
            bars: variants.flatMap((group) => {
              const value = meanOf(group, measure);
              return value === null ? [] : { label: labelOf(group.key), value };
            }),
          }),
        );
      const columns = ["Variant", metric, ...known.map(({ title }) => title)];
      const rows = variants.map((group) => [
        labelOf(group.key),
        shown(group[metric]),
        ...known.map((each) => meanOf(group, each)),
      ]);
      return [...bars, { kind: "table", title: "Cost and latency", columns, rows }];
    },
  };
}
