import { isCaseLog } from "./case-log.js";
import { algoOf } from "./log-name.js";
import type { Log } from "./schema.js";
import { type SecretOptions, secretsOf } from "./secrets.js";

export type FieldRow = Readonly<Record<"pattern" | "algo" | "method" | "language" | "field" | "status", string>> & {
  readonly level: number;
  readonly iteration: number;
  readonly value: string | null;
  readonly error_type: string | null;
  /** These three are for a case log. `labels` is JSON. */
  readonly case?: string;
  readonly expected?: string | null;
  readonly labels?: string;
};

/** One row per field, for a spreadsheet or a query engine. */
export function logRows(log: Log, options: SecretOptions = {}): FieldRow[] {
  const { pattern, level, method, language, iteration, error_type = null } = log;
  const { hide, hideInName } = secretsOf(log, options);
  return [...log.expected_fields, ...log.unexpected_fields].map(({ name, value, status, expected }) => ({
    pattern,
    level,
    algo: algoOf(log),
    method,
    language,
    iteration,
    field: status === "unexpected" ? hideInName(name) : name,
    value: value && hide(value),
    status,
    error_type,
    ...(isCaseLog(log) && {
      case: log.case,
      expected: typeof expected === "string" ? hide(expected) : null,
      labels: JSON.stringify(log.labels ?? {}),
    }),
  }));
}
