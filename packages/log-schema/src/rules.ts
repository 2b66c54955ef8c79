import { type Diagnostic, quote } from "@kit/core";
import type { LogCode } from "./codes.js";
import type { Suite } from "./suite.js";

/** The rules between a log's keys. They are checked on a log of any shape, so that all its errors are told at once. No message holds a value. A case log has no suite. */
export function breachesOf(log: Readonly<Record<string, unknown>>, suite: Suite | undefined): Diagnostic<LogCode>[] {
  const breaches: Diagnostic<LogCode>[] = [];
  const breach = (code: LogCode, message: string, ...path: (string | number)[]): void =>
    void breaches.push({ code, severity: "error", message, path });
  const levels = typeof log.pattern === "string" ? suite?.patterns[log.pattern]?.levels : undefined;
  if (levels && typeof log.level === "number" && !levels[log.level])
    breach("invalid-value", `The level must be one of ${Object.keys(levels).join(", ")}.`, "level");

  const failed = typeof log.error === "string";
  if (failed && log.error_type == null) breach("error-log", "An error log needs an error_type.", "error_type");
  for (const key of failed ? [] : suite ? ["error_type", "ai_response"] : ["error_type"])
    if (log[key] != null) breach("error-log", `Only an error log has ${key}.`, key);
  const seen = new Set<unknown>();
  for (const list of ["expected_fields", "unexpected_fields"]) {
    const fields = log[list];
    for (let i = 0; Array.isArray(fields) && i < fields.length; i++) {
      const { name, value, status } = fields[i] ?? {};
      if (typeof name === "string" && seen.has(name))
        breach("duplicate-field", `The field ${quote(name)} appears twice.`, list, i, "name");
      seen.add(name);
      if (failed && (status !== "missing" || value !== null))
        breach("error-log", "On an error log every field is expected, missing and null.", list, i);
      if (list !== "expected_fields") continue;
      if (status === "missing" && value)
        breach("status-mismatch", 'A missing field has the value null or "".', list, i, "value");
      if (!value && (status === "correct" || status === "wrong" || status === "pending"))
        breach("status-mismatch", "A field with no value is missing.", list, i, "status");
      if (status === "pending" && suite && !suite.free_text?.includes(name))
        breach(
          "status-mismatch",
          `Only free text can be pending: ${suite.free_text?.join(", ") || "no field here"}.`,
          list,
          i,
          "status",
        );
    }
  }
  return breaches;
}
