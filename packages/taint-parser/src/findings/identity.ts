import type { Finding } from "@kit/core";

/** The first rule or, for a finding that names none, its category. */
export function primaryRule(finding: Pick<Finding, "rule_matches" | "category">): string {
  return finding.rule_matches.rule_id[0] ?? finding.category;
}

export function withId(finding: Omit<Finding, "id">): Finding {
  const id = `${finding.file}:${finding.function}:${primaryRule(finding)}:${Math.floor(finding.line / 2)}`;
  return Object.assign({ id }, finding, { id });
}
