// How many of each variant's replies fit the schema.
import type { Section } from "@kit/report";
import type { CaseLog } from "../case-log.js";
import { labelOf } from "../stats/dimensions.js";
import type { Group } from "../stats/groups.js";

export function createFitShare(): {
  add(log: CaseLog, variant: string): void;
  sections(variants: readonly Group[]): Section[];
} {
  const fits = new Map<string, { all: number; fit: number }>();
  return {
    add(log, variant): void {
      // Only an experiment's logs know how their reply was read.
      if (!log.request || typeof log.ai_response !== "string") return;
      const { all, fit } = fits.get(variant) ?? { all: 0, fit: 0 };
      fits.set(variant, { all: all + 1, fit: fit + Number(!log.error && !log.misfits) });
    },
    sections(variants): Section[] {
      const bars = variants.flatMap(({ key }) => {
        const counts = fits.get(JSON.stringify(key));
        return counts ? { label: labelOf(key), value: counts.fit / counts.all } : [];
      });
      const note = "In the others, a part that does not fit is one wrong field.";
      return bars.length > 0
        ? [{ kind: "bars", title: "Replies that fit the schema", note, unit: "percent", bars }]
        : [];
    },
  };
}
