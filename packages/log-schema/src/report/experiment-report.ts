import type { Report, Section } from "@kit/report";
import { isCaseLog } from "../case-log.js";
import type { Log } from "../schema.js";
import { Secrets } from "../secrets/secrets.js";
import { labelOf, valueIn } from "../stats/dimensions.js";
import { gatherEvidence } from "../stats/evidence.js";
import { type Group, regroup } from "../stats/groups.js";
import { METRICS, type Metric } from "../stats/rates.js";
import { createSummarizer } from "../stats/summarize.js";
import type { LogFiles, ValueOptions } from "./attempt-detail.js";
import { createCaseMatrix } from "./case-matrix.js";
import { createCosts } from "./costs.js";
import { createDoubtfulLabels } from "./doubtful-labels.js";
import { createFitShare } from "./fit-share.js";
import { createJudgeFigures } from "./judge-figures.js";
import { shown, variantsOf, verdictOn } from "./variants.js";

export interface ReportOptions extends ValueOptions {
  /** The dimensions or labels that tell the variants apart. Default `["algo"]`. */
  readonly by?: readonly string[];
  /** Default `accuracy`. */
  readonly metric?: Metric;
  readonly title?: string;
}

/**
 * A report for `@kit/report`: the verdict on the best variant, bars, a heat map and a table; for case logs also
 * the matrix of cases, and costs. Without `values`, it holds no field's value.
 */
export function experimentReport(logs: Iterable<Log>, options: ReportOptions = {}): Report {
  return reportOn(logs, new Secrets(options), options);
}

/** `secrets` may hold those of cases that have no log here. */
export function reportOn(logs: Iterable<Log>, secrets: Secrets, options: ReportOptions, files?: LogFiles): Report {
  const { by = ["algo"], metric = "accuracy", title = "Extraction results", values } = options;
  const variantBy = by.filter((dimension) => dimension !== "field");
  const [byCase, byField] = [gatherEvidence(variantBy), createSummarizer([...variantBy, "field"], secrets)];
  const [matrix, costs] = [createCaseMatrix(variantBy, secrets, options, files), createCosts()];
  const [fits, judge, doubtful] = [createFitShare(), createJudgeFigures(), createDoubtfulLabels(secrets, options)];
  for (const log of logs) {
    secrets.addLog(log);
    byCase.add(log);
    byField.add(log);
    if (!values && !isCaseLog(log)) continue;
    const variant = JSON.stringify(Object.fromEntries(variantBy.map((name) => [name, valueIn(log, name)])));
    matrix.add(log, variant);
    if (isCaseLog(log)) for (const part of [costs, fits, judge, doubtful]) part.add(log, variant);
  }
  const evidence = byCase.evidence();
  const fieldGroups = byField.summary().groups;
  const [all] = regroup(evidence.groups, []).groups;
  if (!all) return { title, verdict: { tone: "unsure", text: "There is no log to sum up." }, sections: [] };

  const { variants, isByCase } = variantsOf(evidence, variantBy, metric);
  const name = metric.charAt(0).toUpperCase() + metric.slice(1);
  const ofCosts = costs.sections(variants, metric);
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
      kind: "bars",
      title: name,
      unit: "percent",
      note: isByCase
        ? "The mean over each variant's cases, with 95% intervals that take a case as the unit."
        : "Over all of each variant's logs, with 95% intervals that take a log as the unit.",
      bars: variants.flatMap(({ key, [metric]: rate }) => (rate ? { label: labelOf(key), ...rate } : [])),
    },
    ...fits.sections(variants),
    ...ofCosts.filter(({ kind }) => kind === "bars"),
    heatMapOf(`${name} by field`, variants, fieldGroups, metric),
    ...matrix.sections(variants, metric),
    tableOf(by.includes("field") ? fieldGroups : variants, all),
    ...ofCosts.filter(({ kind }) => kind !== "bars"),
    ...judge.sections(),
    ...doubtful.sections(),
  ];
  return { title, verdict: verdictOn(variants, evidence, metric), sections };
}

function heatMapOf(title: string, variants: readonly Group[], fieldGroups: readonly Group[], metric: Metric): Section {
  const cells = new Map(fieldGroups.map((group) => [JSON.stringify(group.key), group[metric]?.value ?? null]));
  const rows = [...new Set(fieldGroups.map(({ key }) => String(key.field)))].sort();
  return {
    kind: "heatmap",
    title,
    unit: "percent",
    higher_is_better: true,
    rows,
    columns: variants.map(({ key }) => labelOf(key)),
    values: rows.map((field) => variants.map(({ key }) => cells.get(JSON.stringify({ ...key, field })) ?? null)),
  };
}

function tableOf(groups: readonly Group[], all: Group): Section {
  const rates = [...METRICS, "errorRate", ...(all.categoryAccuracy ? (["categoryAccuracy"] as const) : [])] as const;
  const rateNames = rates.map((rate) => rate.replace(/[A-Z]/, (capital) => ` ${capital.toLowerCase()}`));
  const head = ["Group", "Logs", ...Object.keys(all.counts)];
  const countsOf = (group: Group): (string | number)[] => [
    labelOf(group.key),
    group.logs,
    ...Object.values(group.counts),
  ];
  return {
    kind: "table",
    title: "Counts and rates",
    columns: [...head, ...rateNames],
    rows: groups.map((group) => [...countsOf(group), ...rates.map((rate) => shown(group[rate]))]),
    csv: {
      columns: [...head, ...rateNames.flatMap((rate) => [rate, `${rate} low`, `${rate} high`])],
      rows: groups.map((group) => [
        ...countsOf(group),
        ...rates.flatMap((rate) => [group[rate]?.value ?? null, ...(group[rate]?.interval ?? [null, null])]),
      ]),
    },
  };
}
