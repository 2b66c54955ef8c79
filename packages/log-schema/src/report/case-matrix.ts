// Cases by variants, the worst case first.
import type { Section } from "@kit/report";
import { isCaseLog } from "../case-log.js";
import type { Log } from "../schema.js";
import type { Secrets } from "../secrets/secrets.js";
import { caseRate } from "../stats/case-rate.js";
import { labelOf, valueIn } from "../stats/dimensions.js";
import type { Group } from "../stats/groups.js";
import type { Metric } from "../stats/rates.js";
import { createSummarizer } from "../stats/summarize.js";
import { detailColumns, detailOf, type LogFiles, type ValueOptions } from "./attempt-detail.js";

/** The worst of a cell's repeats. */
const ATTEMPTS_SHOWN = 3;

interface CaseMatrix {
  add(log: Log, variant: string): void;
  sections(variants: readonly Group[], metric: Metric): Section[];
}

const faultsIn = (log: Log): number =>
  log.expected_fields.filter(({ status }) => status !== "correct").length + log.unexpected_fields.length;
const worstFirst = (a: Log, b: Log): number => faultsIn(b) - faultsIn(a) || a.iteration - b.iteration;

export function createCaseMatrix(
  by: readonly string[],
  secrets: Secrets,
  options: ValueOptions,
  files?: LogFiles,
): CaseMatrix {
  const summarizer = createSummarizer([...new Set([...by, "case"])]);
  const worst = new Map<string, Log[]>();
  return {
    add(log, variant): void {
      summarizer.add(log);
      const id = variant + valueIn(log, "case");
      const kept = { ...log, request_content: undefined, ...(!options.values && { ai_response: undefined }) };
      worst.set(id, [...(worst.get(id) ?? []), kept].sort(worstFirst).slice(0, ATTEMPTS_SHOWN));
    },
    sections(variants, metric): Section[] {
      if (worst.size === 0) return [];
      const { groups } = summarizer.summary();
      const variantOf = ({ key }: Group): string =>
        JSON.stringify(Object.fromEntries(by.map((name) => [name, key[name]])));
      const byCell = new Map(groups.map((group) => [variantOf(group) + group.key.case, group]));
      const rows = [...new Set(groups.map(({ key }) => String(key.case)))].sort().map((name) => {
        const cells = variants.map((variant) => {
          const id = variantOf(variant) + name;
          const group = byCell.get(id);
          if (!group) return null;
          const mark = group.errors > 0 ? "failed" : group.counts.pending > 0 ? "pending" : undefined;
          return {
            value: caseRate(metric, [{ ...group, weight: 1 }]) ?? null,
            ...(mark && { mark }),
            details: worst.get(id)?.map((log) => detailOf(log, secrets, options, files)),
          };
        });
        const values = cells.flatMap((cell) => (cell ? (cell.value ?? 0) : []));
        const logs = variants.flatMap((variant) => worst.get(variantOf(variant) + name) ?? []);
        return { name, cells, logs, mean: values.reduce((sum, value) => sum + value, 0) / values.length };
      });
      rows.sort((a, b) => a.mean - b.mean);
      const documents = (options.values ? rows : []).map(({ logs }) => {
        const log = logs.filter(isCaseLog).find(({ document }) => document);
        return log && { log, isSecret: logs.some((each) => secrets.isInDocument(each)) };
      });
      const images = documents.map((each) => (each && !each.isSecret && files?.imageOf(each.log)) || null);
      const isHidden = files && documents.some((each) => each?.isSecret);
      const isCut = groups.some(({ logs }) => logs > ATTEMPTS_SHOWN);
      return [
        {
          kind: "matrix",
          title: "Cases",
          note: `The ${metric} of each, the worst first.${isHidden ? " An image with a secret in it is not shown." : ""}${isCut ? ` A cell holds its ${ATTEMPTS_SHOWN} worst runs.` : ""}`,
          unit: "percent",
          rows: rows.map(({ name }) => name),
          ...(images.some(Boolean) && { row_images: images }),
          columns: variants.map(({ key }) => labelOf(key)),
          cells: rows.map(({ cells }) => cells),
          detail_columns: detailColumns(options),
        },
      ];
    },
  };
}
