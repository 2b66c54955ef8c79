import type { Finding } from "@kit/core";
import { compareText } from "@tooling/text";
import { primaryRule } from "../findings/identity.js";

/**
 * Merges the findings of one file, function and primary rule that lie within `window` lines of the first of them.
 * The one from the verdict is kept, and its `meta` records the lines, chains and messages of all.
 * The result is sorted by file and line, and does not depend on the order of the input.
 */
export function dedupeFindings(
  findings: readonly Finding[],
  { window = 2 }: { readonly window?: number } = {},
): Finding[] {
  if (!(window >= 0)) throw new RangeError(`dedupeFindings: window must be 0 or more, got ${window}.`);
  const open = new Map<string, Finding[]>();
  const groups: Finding[][] = [];
  for (const finding of findings.toSorted((a, b) => a.line - b.line)) {
    const key = JSON.stringify([finding.file, finding.function, primaryRule(finding)]);
    const group = open.get(key);
    if (group && finding.line - (group[0] as Finding).line <= window) group.push(finding);
    else {
      groups.push([finding]);
      open.set(key, groups.at(-1) as Finding[]);
    }
  }
  return groups
    .map(merge)
    .sort(
      (a, b) =>
        compareText(a.file, b.file) ||
        a.line - b.line ||
        compareText(a.function, b.function) ||
        compareText(primaryRule(a), primaryRule(b)),
    );
}

/** The lower, the better a finding stands for its group. */
function doubtOf({ phase, meta }: Finding): number {
  return (phase === "end" ? 0 : 4) + (meta.grounding === "not-found" ? 2 : 0) + (meta.line_coerced ? 1 : 0);
}

function merge(group: readonly Finding[]): Finding {
  if (group.length === 1) return group[0] as Finding;
  const ranked = group
    .map((finding) => ({ finding, doubt: doubtOf(finding), text: JSON.stringify(finding) }))
    .sort((a, b) => a.doubt - b.doubt || a.finding.line - b.finding.line || compareText(a.text, b.text))
    .map(({ finding }) => finding);
  const kept = ranked[0] as Finding;
  const gather = <T>(part: (finding: Finding) => readonly T[]): T[] => [...new Set(ranked.flatMap(part))];
  const chains = gather(({ meta, chain }) =>
    (meta.merged_chains ?? [chain]).filter((each) => each.length > 0).map((each) => JSON.stringify(each)),
  );
  const messages = gather(({ meta, message }) => [message, ...(meta.merged_messages ?? [])]).filter(
    (message) => message && message !== kept.message,
  );
  const severity = ranked.find(({ meta }) => meta.severity)?.meta.severity;
  return {
    ...kept,
    rule_matches: {
      rule_id: gather((each) => each.rule_matches.rule_id),
      others: gather((each) => each.rule_matches.others),
    },
    meta: {
      ...kept.meta,
      ...(severity && { severity }),
      merged_count: group.reduce((sum, { meta }) => sum + (meta.merged_count ?? 1), 0),
      merged_lines: gather(({ meta, line }) => meta.merged_lines ?? [line]).sort((a, b) => a - b),
      merged_chains: chains.sort().map((chain): string[] => JSON.parse(chain)),
      ...(messages.length > 0 && { merged_messages: messages }),
    },
  };
}
