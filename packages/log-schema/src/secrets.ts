// Keeps a log's secret values out of what is shown.
import { isCaseLog } from "./case-log.js";
import { isWithin, pathTo, withoutIndices } from "./fields/path.js";
import type { Log } from "./schema.js";
import { AITESTAPP_SUITE, type SuiteOption, suiteOf } from "./suite.js";

export interface SecretOptions extends SuiteOption {
  readonly showSecrets?: boolean;
}

export interface Secrets {
  /** Hides the secret values in any text, since a note may repeat the password. */
  readonly hide: (text: string) => string;
  /** Whether the raw reply, and what quotes it, may spell a secret in a way that `hide` does not know. */
  readonly isReplyUnsafe: boolean;
}

const HIDDEN = "[hidden]";

export function secretsOf(log: Log, options: SecretOptions): Secrets {
  const paths = (options.showSecrets ? [] : secretPathsOf(log, options)).map((path) => path.toLowerCase());
  if (paths.length === 0) return { hide: (text) => text, isReplyUnsafe: false };
  const isSecret = (name: string): boolean => paths.some((path) => isWithin(withoutIndices(name).toLowerCase(), path));
  const valuesIn = (document: unknown, path = ""): string[] => {
    if (typeof document !== "object") return document !== "" && isSecret(path) ? [String(document)] : [];
    return Object.entries(document ?? {}).flatMap(([key, value]) =>
      valuesIn(value, pathTo(path, Array.isArray(document) ? null : key)),
    );
  };
  // The documents also hold what a rule ignores.
  const got = isCaseLog(log)
    ? valuesIn(log.extracted)
    : [...log.expected_fields, ...log.unexpected_fields].flatMap(({ name, value }) =>
        value && isSecret(name) ? value : [],
      );
  const right = isCaseLog(log) ? valuesIn(log.expected) : [];
  const values = [...new Set([...got, ...right])].sort((a, b) => b.length - a.length);
  return {
    hide: (text) => values.reduce((rest, value) => rest.replaceAll(value, "\0"), text).replaceAll("\0", HIDDEN),
    isReplyUnsafe:
      typeof log.error === "string" ||
      got.length < right.length ||
      got.some((value) => !log.ai_response?.includes(value)),
  };
}

/** The built-in suite says nothing about the user's own documents. */
function secretPathsOf(log: Log, options: SuiteOption): readonly string[] {
  const suite = suiteOf(options);
  if (!isCaseLog(log)) return suite.secret ?? [];
  return [...(log.secret ?? []), ...((suite !== AITESTAPP_SUITE && suite.secret) || [])];
}
