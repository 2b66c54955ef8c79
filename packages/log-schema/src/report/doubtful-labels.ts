// The fields where all variants give one value, and the label another. Often it is the label that is wrong.

import type { Section } from "@kit/report";
import { compareText } from "@tooling/text";
import type { CaseLog } from "../case-log.js";
import { type Comparator, datesIn, numbersWithin, TEXT } from "../fields/compare.js";
import type { Secrets } from "../secrets/secrets.js";
import { clipped, type ValueOptions } from "./attempt-detail.js";

const MOST_ROWS = 1000;

const NUMBERS = numbersWithin(0);

/** Variants agree though they spell a number or a date in their own ways. Null is no value. */
function areAlike(a: string | null, b: string | null | undefined): boolean {
  if (!a || !b) return a === b;
  return [NUMBERS, datesIn(), TEXT].some((comparator: Comparator) => {
    const [one, other] = [comparator.read(a), comparator.read(b)];
    return one !== undefined && other !== undefined && comparator.compare(one, other) === "correct";
  });
}

interface Agreement {
  readonly variants: Set<string>;
  /** One of the logs, for its secrets. */
  readonly log: CaseLog;
  /** Of the fields that every log so far has against the label alike. */
  fields: readonly { readonly name: string; readonly value: string | null; readonly expected: string | null }[];
}

function againstLabel({ expected_fields: expected, unexpected_fields: unexpected }: CaseLog): Agreement["fields"] {
  return [...expected, ...unexpected.map((field) => ({ ...field, expected: null }))].flatMap(
    ({ name, value, status, expected: label }) =>
      (value || label) && status !== "correct" ? { name, value: value || null, expected: label } : [],
  );
}

export function createDoubtfulLabels(
  secrets: Secrets,
  { values }: ValueOptions,
): { add(log: CaseLog, variant: string): void; sections(): Section[] } {
  /** Null once no field is left. */
  const byCase = new Map<string, Agreement | null>();
  return {
    add(log, variant): void {
      const known = byCase.get(log.case);
      // A failed attempt says nothing of the label.
      if (known === null || log.error) return;
      const own = againstLabel(log);
      const ownValues = new Map(known && own.map(({ name, value }) => [name, value]));
      const fields = known ? known.fields.filter(({ name, value }) => areAlike(value, ownValues.get(name))) : own;
      const kept = known?.log ?? { ...log, request_content: undefined, ai_response: undefined };
      byCase.set(
        log.case,
        fields.length > 0 ? { variants: (known?.variants ?? new Set<string>()).add(variant), log: kept, fields } : null,
      );
    },
    sections(): Section[] {
      const rows = [...byCase]
        .sort(([a], [b]) => compareText(a, b))
        .flatMap(([name, agreement]) => {
          if (!agreement || agreement.variants.size < 2) return [];
          const { hide, hideInName } = secrets.of(agreement.log);
          return agreement.fields.map(({ name: field, value, expected }) => [
            name,
            expected === null ? hideInName(field) : field,
            ...(values ? [clipped(expected && hide(expected)), clipped(value && hide(value))] : []),
          ]);
        });
      const rest = rows.length > MOST_ROWS ? ` These are the first ${MOST_ROWS} of ${rows.length}.` : "";
      const note = `All variants that gave an answer agree on another value than the label's. Check the label.${rest}`;
      const columns = ["Case", "Field", ...(values ? ["Label", "All variants"] : [])];
      return rows.length > 0
        ? [{ kind: "table", title: "Doubtful labels", note, columns, rows: rows.slice(0, MOST_ROWS) }]
        : [];
    },
  };
}
