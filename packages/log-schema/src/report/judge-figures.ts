// What the judge decided, and what it cost.
import type { Section } from "@kit/report";
import type { CaseLog } from "../case-log.js";

const DIGITS = 4;

type Judged = NonNullable<CaseLog["expected_fields"][number]["judge"]>;

export function createJudgeFigures(): { add(log: CaseLog): void; sections(): Section[] } {
  /** By kept reply, as equal questions are paid for once. */
  const judged = new Map<string, Judged["usage"]>();
  const verdicts = { correct: 0, wrong: 0, pending: 0, missing: 0 };
  return {
    add(log): void {
      for (const { judge, status } of log.expected_fields) {
        if (!judge) continue;
        judged.set(judge.reply, judge.usage);
        if (!judge.unclear) verdicts[status]++;
      }
    },
    sections(): Section[] {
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
        ? [{ kind: "figures", title: "The judge", note: "These totals are not part of a variant's cost.", figures }]
        : [];
    },
  };
}
