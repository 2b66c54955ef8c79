import { type Diagnostic, isRecord, quote } from "@kit/core";
import type { LogCode } from "../codes.js";
import { PATH_EXAMPLES, type RuleNode, readRules } from "./field-rules.js";

/** A warning for each rule that matches nothing in these documents. What an empty part would hold cannot be told. */
export function unusedRules(rule: RuleNode, documents: readonly unknown[]): Diagnostic<LogCode>[] {
  const filled = documents.filter(
    (each) => each !== null && each !== "" && !(Array.isArray(each) && each.length === 0),
  );
  if (documents.length > 0 && filled.length === 0) return [];
  const inner = [...rule.inner].flatMap(([step, node]) =>
    unusedRules(
      node,
      filled.flatMap((each) => {
        if (step === null) return Array.isArray(each) ? each : [];
        return isRecord(each) && Object.hasOwn(each, step as string) ? [each[step as string]] : [];
      }),
    ),
  );
  const { path, effect } = rule;
  if (path === undefined || (effect?.isOrdered ? filled.some(Array.isArray) : filled.length > 0)) return inner;
  const message = `The rule for ${quote(path, 80)} matches no ${effect?.isOrdered ? "list" : "field"}. ${PATH_EXAMPLES}`;
  return [{ code: "unused-rule", severity: "warning", message, path: [path] }, ...inner];
}

/** A secret with a slip in its path would be shown. */
export function unusedSecrets(
  paths: readonly string[] | undefined,
  documents: readonly unknown[],
): Diagnostic<LogCode>[] {
  if (!paths?.length) return [];
  const tree = readRules(Object.fromEntries(paths.map((path) => [path, "exact"])));
  return (tree.ok ? unusedRules(tree.value, documents) : []).map((each) => ({
    ...each,
    message: `The secret ${quote(String(each.path?.[0]), 80)} matches no field, so it hides nothing. ${PATH_EXAMPLES}`,
  }));
}
