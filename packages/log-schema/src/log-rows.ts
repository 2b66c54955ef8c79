import { isCaseLog } from "./case-log.js";
import { algoOf } from "./log-name.js";
import type { Log } from "./schema.js";
import { type SecretOptions, Secrets } from "./secrets/secrets.js";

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

/** One row per field, for a spreadsheet or a query engine. It knows the secrets of this log alone. */
export function logRows(log: Log, options: SecretOptions = {}): FieldRow[] {
  return rowsOf(log, new Secrets(options).addLog(log));
}

export function rowsOf(log: Log, secrets: Secrets): FieldRow[] {
  const { pattern, level, method, language, iteration, error_type = null } = log;
  const { hide, hideInName } = secrets.of(log);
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
