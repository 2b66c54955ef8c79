import type { Report, Section } from "@kit/report";
import type { Log } from "./schema.js";
import { compareGroups, labelOf } from "./stats/compare.js";
import { METRICS, type Metric, type Rate } from "./stats/rates.js";
import { CASE_DIMENSIONS, createSummarizer, type Dimension, type Group, regroup } from "./stats/summarize.js";

export interface ReportOptions {
  /** What tells the variants apart. Default `["algo"]`. */
  readonly by?: readonly Dimension[];
  /** Default `accuracy`. */
  readonly metric?: Metric;
  readonly title?: string;
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const shown = (rate: Rate | null): string =>
  rate ? `${percent(rate.value)} (${rate.interval.map(percent).join(" to ")})` : "–";

/** A report for `@kit/report`: the verdict on the best two variants, bars, a heat map and a table. It holds no field's value. */
export function experimentReport(
  logs: Iterable<Log>,
  { by = ["algo"], metric = "accuracy", title = "Extraction results" }: ReportOptions = {},
): Report {
  const variantBy = by.filter((dimension) => dimension !== "field");
  const [byCase, byField] = [createSummarizer(CASE_DIMENSIONS), createSummarizer([...variantBy, "field"])];
  for (const log of logs) for (const summarizer of [byCase, byField]) summarizer.add(log);
  const cases = byCase.summary().groups;
  const [all] = regroup(cases, []).groups;
  if (!all) return { title, verdict: { tone: "unsure", text: "There is no log to sum up." }, sections: [] };

  const variants = regroup(cases, variantBy).groups.toSorted(
    (a, b) => (b[metric]?.value ?? -1) - (a[metric]?.value ?? -1),
  );
  const [best, second] = variants as [Group, Group?];
  const comparison = second && compareGroups(cases, { a: best.key, b: second.key, metric });
  const sentence = comparison
    ? comparison.ok
      ? comparison.value.text
      : comparison.diagnostics[0]?.message
    : `There is one variant, with ${metric} ${shown(best[metric])}.`;
  const pending =
    all.counts.pending > 0 ? ` ${all.counts.pending} pending fields count as neither right nor wrong.` : "";

  const fieldGroups = byField.summary().groups;
  const cells = new Map(fieldGroups.map((group) => [JSON.stringify(group.key), group[metric]?.value ?? null]));
  const fields = [...new Set(fieldGroups.map(({ key }) => String(key.field)))].sort();
  const rates = [...METRICS, "errorRate", ...(all.categoryAccuracy ? (["categoryAccuracy"] as const) : [])] as const;
  const name = metric.charAt(0).toUpperCase() + metric.slice(1);
  const sections: Section[] = [
    {
      kind: "figures",
      figures: [
        { label: "Logs", value: all.logs },
        { label: "Variants", value: variants.length },
        { label: "Error logs", value: all.errors },
        { label: "Pending fields", value: all.counts.pending },
      ],
    },
    {
      ...{
        kind: "bars",
        title: name,
        unit: "percent",
        note: "Over all of each variant's logs, with 95% intervals that take a log as the unit.",
      },
      bars: variants.flatMap((group) =>
        group[metric] ? { label: labelOf(group.key), ...(group[metric] as Rate) } : [],
      ),
    },
    {
      ...{
        kind: "heatmap",
        title: `${name} by field`,
        unit: "percent",
        rows: fields,
        columns: variants.map(({ key }) => labelOf(key)),
      },
      values: fields.map((field) => variants.map(({ key }) => cells.get(JSON.stringify({ ...key, field })) ?? null)),
    },
    {
      ...{ kind: "table", title: "Counts and rates" },
      columns: [
        "Group",
        "Logs",
        ...Object.keys(all.counts),
        ...rates.map((rate) => rate.replace(/[A-Z]/, (capital) => ` ${capital.toLowerCase()}`)),
      ],
      rows: (by.includes("field") ? fieldGroups : variants).map((group) => [
        labelOf(group.key),
        group.logs,
        ...Object.values(group.counts),
        ...rates.map((rate) => shown(group[rate])),
      ]),
    },
  ];
  return {
    title,
    verdict: {
      tone: comparison?.ok && comparison.value.verdict !== "too close to call" ? "good" : "unsure",
      text: sentence + pending,
    },
    sections,
  };
}
