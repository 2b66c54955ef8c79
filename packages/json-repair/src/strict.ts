import type { JsonDiagnostic } from "./codes.js";
import type { RepairOptions } from "./options.js";

/** The diagnostics with those that `strict` names as errors, or undefined when it names none of them. */
export function refusedByStrict(
  diagnostics: readonly JsonDiagnostic[],
  strict: RepairOptions["strict"],
): JsonDiagnostic[] | undefined {
  if (!strict) return undefined;
  const isRefused = ({ code, severity }: JsonDiagnostic): boolean =>
    strict === true ? severity === "warning" : strict.includes(code);
  if (!diagnostics.some(isRefused)) return undefined;
  return diagnostics.map((each) => (isRefused(each) ? { ...each, severity: "error" } : each));
}
