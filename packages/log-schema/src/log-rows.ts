import { algoOf } from "./log-name.js";
import type { Log } from "./schema.js";
import { AITESTAPP_SUITE, type SuiteOption } from "./suite.js";

export type FieldRow = Readonly<Record<"pattern" | "algo" | "method" | "language" | "field" | "status", string>> & {
  readonly level: number;
  readonly iteration: number;
  readonly value: string | null;
  readonly error_type: string | null;
};

export interface SecretOptions extends SuiteOption {
  readonly showSecrets?: boolean;
}

const HIDDEN = "[hidden]";

/** Hides the log's secret values in any text, since a note may repeat the password. */
export function secretHider(
  log: Log,
  { suite = AITESTAPP_SUITE, showSecrets }: SecretOptions,
): (text: string) => string {
  const secret = new Set(showSecrets ? [] : suite.secret?.map((name) => name.toLowerCase()));
  const values = [...log.expected_fields, ...log.unexpected_fields].flatMap(({ name, value }) =>
    value && secret.has(name.toLowerCase()) ? value : [],
  );
  return (text) =>
    values
      .sort((a, b) => b.length - a.length)
      .reduce((rest, value) => rest.replaceAll(value, "\0"), text)
      .replaceAll("\0", HIDDEN);
}

/** One row per field, for a spreadsheet or a query engine. */
export function logRows(log: Log, options: SecretOptions = {}): FieldRow[] {
  const { pattern, level, method, language, iteration, error_type = null } = log;
  const hide = secretHider(log, options);
  return [...log.expected_fields, ...log.unexpected_fields].map(({ name, value, status }) => {
    return {
      pattern,
      level,
      algo: algoOf(log),
      method,
      language,
      iteration,
      field: name,
      value: value && hide(value),
      status,
      error_type,
    };
  });
}
