// What the report says of the replies themselves: how many fit the schema, and what the judge's cost.
import type { Section } from "@kit/report";
import type { CaseLog } from "../case-log.js";
import { labelOf } from "../stats/dimensions.js";
import type { Group } from "../stats/summarize.js";

const DIGITS = 4;

type Judged = NonNullable<CaseLog["expected_fields"][number]["judge"]>;

interface Replies {
  add(log: CaseLog, variant: string): void;
  fitSections(variants: readonly Group[]): Section[];
  judgeSections(): Section[];
}

export function createReplies(): Replies {
  const fits = new Map<string, { all: number; fit: number }>();
  /** By kept reply, as equal questions are paid for once. */
  const judged = new Map<string, Judged["usage"]>();
  const verdicts = { correct: 0, wrong: 0, pending: 0, missing: 0 };
  return {
    add(log, variant): void {
      for (const { judge, status } of log.expected_fields) {
        if (!judge) continue;
        judged.set(judge.reply, judge.usage);
        verdicts[status]++;
      }
      // Only an experiment's logs know how their reply was read.
      if (!log.request || typeof log.ai_response !== "string") return;
      const { all, fit } = fits.get(variant) ?? { all: 0, fit: 0 };
      fits.set(variant, { all: all + 1, fit: fit + Number(!log.error && !log.misfits) });
    },
    fitSections(variants): Section[] {
      const bars = variants.flatMap(({ key }) => {
        const counts = fits.get(JSON.stringify(key));
        return counts ? { label: labelOf(key), value: counts.fit / counts.all } : [];
      });
      const note = "In the others, a part that does not fit is one wrong field.";
      return bars.length > 0
        ? [{ kind: "bars", title: "Replies that fit the schema", note, unit: "percent", bars }]
        : [];
    },
    judgeSections(): Section[] {
      const total = (label: string, key: keyof Judged["usage"]): { label: string; value: number }[] => {
        const known = [...judged.values()].flatMap((usage) => usage[key] ?? []);
        const sum = known.reduce((a, b) => a + b, 0);
        return known.length > 0 ? [{ label, value: key === "cost" ? Number(sum.toPrecision(DIGITS)) : sum }] : [];
      };
      const figures = [
        { label: "Fields accepted", value: verdicts.correct },
        { label: "Fields rejected", value: verdicts.wrong },
        { label: "Calls", value: judged.size },
        ...total("Tokens in", "input_tokens"),
        ...total("Tokens out", "output_tokens"),
        ...total("Cost", "cost"),
      ];
      return judged.size > 0
        ? [{ kind: "figures", title: "The judge", note: "In all. It is no part of a variant's cost.", figures }]
        : [];
    },
  };
}
