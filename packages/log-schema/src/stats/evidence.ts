// Logs, summed up so that any two variants can be compared.
import { type CaseLog, isCaseLog } from "../case-log.js";
import type { Log } from "../schema.js";
import type { Group } from "./groups.js";
import { createStrata } from "./summarize.js";

export interface Evidence {
  readonly groups: readonly Group[];
  /** The same without the fields whose label their rule cannot read, or reads in several ways. Absent if none is. */
  readonly withoutOddLabels?: readonly Group[];
  /** The run was free to stop early, and had planned this much. Only intervals that allow for that are valid. */
  readonly stopEarly?: CaseLog["stop_early"];
}

export function gatherEvidence(alsoBy: readonly string[] = []): { add(log: Log): void; evidence(): Evidence } {
  const [plain, odd, cleaned] = [createStrata(alsoBy), createStrata(alsoBy), createStrata(alsoBy)];
  let stopEarly: Evidence["stopEarly"];
  return {
    add(log): void {
      if (isCaseLog(log)) stopEarly ??= log.stop_early;
      if (!isCaseLog(log) || !log.expected_fields.some((field) => field.odd_label)) return void plain.add(log);
      odd.add(log);
      const rest = log.expected_fields.filter((field) => !field.odd_label);
      if (rest.length > 0) cleaned.add({ ...log, expected_fields: rest });
    },
    evidence(): Evidence {
      const [ofPlain, ofOdd] = [plain.groups(), odd.groups()];
      const withoutOddLabels = ofOdd.length > 0 ? [...ofPlain, ...cleaned.groups()] : undefined;
      return { groups: [...ofPlain, ...ofOdd], withoutOddLabels, stopEarly };
    },
  };
}
