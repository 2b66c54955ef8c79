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
  /** For the name of an unexpected field, as a model may put a secret into a key. */
  readonly hideInName: (name: string) => string;
  /** Whether the raw reply, and what quotes it, may spell a secret in a way that `hide` does not know. */
  readonly isReplyUnsafe: boolean;
}

const HIDDEN = "[hidden]";
/** A value with so many letters and digits is also known in another letter case, and with other marks between them. */
const RESPELLED = { shortest: 6, longest: 100, between: "[\\s._/-]{0,3}" } as const;
/** A shorter value would be found in ordinary names. */
const SHORTEST_IN_NAME = 4;

/** A list where an object was expected hides no secret from its path. */
const keysOf = (path: string): string => withoutIndices(path).replaceAll("[]", "").replace(/^\./, "").toLowerCase();

function isSecret(name: string, paths: readonly string[]): boolean {
  return paths.some((path) => isWithin(keysOf(name), keysOf(path)));
}

export function secretValuesIn(document: unknown, paths: readonly string[], path = ""): string[] {
  if (typeof document !== "object") return document !== "" && isSecret(path, paths) ? [String(document)] : [];
  return Object.entries(document ?? {}).flatMap(([key, value]) =>
    secretValuesIn(value, paths, pathTo(path, Array.isArray(document) ? null : key)),
  );
}

export function hiderOf(values: readonly string[]): (text: string) => string {
  const patterns = [...new Set(values)]
    .sort((a, b) => b.length - a.length)
    .flatMap((value): (string | RegExp)[] => {
      const signs = value.match(/[\p{L}\d]/gu) ?? [];
      const isRespelled = signs.length >= RESPELLED.shortest && signs.length <= RESPELLED.longest;
      return isRespelled ? [value, new RegExp(signs.join(RESPELLED.between), "giu")] : [value];
    });
  return (text) => patterns.reduce<string>((rest, each) => rest.replaceAll(each, "\0"), text).replaceAll("\0", HIDDEN);
}

export function secretsOf(log: Log, options: SecretOptions): Secrets {
  const paths = options.showSecrets ? [] : secretPathsOf(log, options);
  if (paths.length === 0) return { hide: (text) => text, hideInName: (name) => name, isReplyUnsafe: false };
  // The documents also hold what a rule ignores.
  const got = isCaseLog(log)
    ? secretValuesIn(log.extracted, paths)
    : [...log.expected_fields, ...log.unexpected_fields].flatMap(({ name, value }) =>
        value && isSecret(name, paths) ? value : [],
      );
  const right = isCaseLog(log) ? secretValuesIn(log.expected, paths) : [];
  const values = [...got, ...right];
  return {
    hide: hiderOf(values),
    hideInName: hiderOf(isCaseLog(log) ? values.filter(({ length }) => length >= SHORTEST_IN_NAME) : []),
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
