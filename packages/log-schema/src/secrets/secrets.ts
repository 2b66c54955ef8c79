// Keeps the secret values of logs out of what is shown. A model may put one case's secret into another's reply, so
// all logs that are shown together share theirs, and nothing is shown before the last is known.
import { isCaseLog } from "../case-log.js";
import { isWithin, pathTo, stepsOf, withoutIndices } from "../fields/path.js";
import type { Log } from "../schema.js";
import { AITESTAPP_SUITE, type SuiteOption, suiteOf } from "../suite.js";
import { hidePartsOf, spansAfterKeys } from "./in-reply.js";
import { hideIn, hideSpans, SecretValues } from "./secret-values.js";

export interface SecretOptions extends SuiteOption {
  readonly showSecrets?: boolean;
}

/** For what is shown of one log. */
export interface LogSecrets {
  /** Hides the secret values in any text, since a note may repeat the password. */
  readonly hide: (text: string) => string;
  /** For the name of an unexpected field, as a model may put a secret into a key. */
  readonly hideInName: (name: string) => string;
  /** The raw reply, and the texts that may quote it. `reply` is absent if it may spell a secret in a way that is not known. */
  readonly hideInReply: (reasons: string) => { readonly reply?: string; readonly reasons: string };
}

/** A shorter value would be found in ordinary names and numbers, so it is hidden only in its own log's values. */
const SHORTEST_SHARED = 4;
const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const JSON_ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;

export class Secrets {
  private readonly shared = new SecretValues();

  constructor(private readonly options: SecretOptions) {}

  addLog(log: Log): this {
    const { got, right } = this.valuesOf(log);
    // A wrong value may be the secret misread, or just "unknown". A log of format 2.0 has no other.
    return this.share([...right, ...got.filter((value) => !isCaseLog(log) || /\d/.test(value))]);
  }

  addDocument(document: unknown, paths: readonly string[]): this {
    return this.share(this.options.showSecrets ? [] : secretValuesIn(document, paths));
  }

  /** For a text about one document, whose short secrets are hidden too. */
  hideAbout(document: unknown, paths: readonly string[], text: string): string {
    return hideIn(text, this.shared, new SecretValues(secretValuesIn(document, paths)));
  }

  hide(text: string): string {
    return hideIn(text, this.shared);
  }

  /** For a log that has been added. */
  of(log: Log): LogSecrets {
    const { got, right, paths } = this.valuesOf(log);
    const own = [...got, ...right];
    const inNames = new SecretValues(own.filter(({ length }) => length >= SHORTEST_SHARED));
    const inValues = new SecretValues(own);
    const hideInReply: LogSecrets["hideInReply"] = (reasons) => {
      const text = log.ai_response ?? "";
      const afterKeys = spansAfterKeys(text, paths.map(lastKeyOf));
      const found = afterKeys.map((span) => text.slice(...span));
      const all = [...own, ...found];
      const inReasons = new SecretValues(all);
      const reply = hidePartsOf(
        hideSpans(text, [...afterKeys, ...this.shared.spansIn(text), ...inValues.spansIn(text)]),
        all,
      );
      // A value that was read from the reply must be found in it. A failed log of format 2.0 knows no value at all.
      const isLost = (value: string): boolean =>
        found.length === 0 && [...new SecretValues([value]).spansIn(text)].length === 0;
      const isUnsafe =
        got.some(isLost) || (paths.length > 0 && !isCaseLog(log) && !!log.error) || this.holdsEscaped(reply);
      // A quotation is escaped and cut, so it stays only if the reply shows the same.
      const quoted = reasons.replace(QUOTED, (whole) =>
        !isUnsafe && (reply === text || reply.includes(unquoted(whole))) ? whole : '"[hidden]"',
      );
      return { reasons: hidePartsOf(hideIn(quoted, this.shared, inReasons), all), ...(!isUnsafe && { reply }) };
    };
    return {
      hide: (text) => hideIn(text, this.shared, inValues),
      hideInName: (name) => (isCaseLog(log) ? hideIn(name, this.shared, inNames) : name),
      hideInReply,
    };
  }

  /** Whether its label or its reply tells of a secret in its document, which an image of it would show. */
  isInDocument(log: Log): boolean {
    const { got, right } = this.valuesOf(log);
    return got.length + right.length > 0;
  }

  private holdsEscaped(reply: string): boolean {
    if (!reply.includes("\\")) return false;
    const unescaped = reply.replace(JSON_ESCAPE, (written) => JSON.parse(`"${written}"`));
    return this.hide(unescaped) !== unescaped;
  }

  private share(values: readonly string[]): this {
    for (const value of values) if (value.length >= SHORTEST_SHARED) this.shared.add(value);
    return this;
  }

  private valuesOf(log: Log): { got: string[]; right: string[]; paths: readonly string[] } {
    const paths = this.options.showSecrets ? [] : secretPathsOf(log, this.options);
    if (paths.length === 0) return { got: [], right: [], paths };
    // The documents also hold what a rule ignores.
    if (isCaseLog(log)) {
      const written = (log.as_written ?? []).filter(({ path }) => isSecret(path.reduce<string>(pathTo, ""), paths));
      const got = [...secretValuesIn(log.extracted, paths), ...written.map(({ text }) => text)];
      return { got, right: secretValuesIn(log.expected, paths), paths };
    }
    const got = [...log.expected_fields, ...log.unexpected_fields].flatMap(({ name, value }) =>
      value && isSecret(name, paths) ? value : [],
    );
    return { got, right: [], paths };
  }
}

const unquoted = (quotation: string): string =>
  quotation
    .slice(1, -1)
    .replace(/…$/, "")
    .replace(JSON_ESCAPE, (written) => JSON.parse(`"${written}"`));
const lastKeyOf = (path: string): string => String(stepsOf(path)?.findLast((step) => step !== null) ?? path);

/** A list where an object was expected hides no secret from its path. */
const keysOf = (path: string): string => withoutIndices(path).replaceAll("[]", "").replace(/^\./, "").toLowerCase();

function isSecret(name: string, paths: readonly string[]): boolean {
  return paths.some((path) => isWithin(keysOf(name), keysOf(path)));
}

function secretValuesIn(document: unknown, paths: readonly string[], path = ""): string[] {
  if (typeof document !== "object") return document !== "" && isSecret(path, paths) ? [String(document)] : [];
  return Object.entries(document ?? {}).flatMap(([key, value]) =>
    secretValuesIn(value, paths, pathTo(path, Array.isArray(document) ? null : key)),
  );
}

/** The built-in suite says nothing about the user's own documents. */
function secretPathsOf(log: Log, options: SuiteOption): readonly string[] {
  const suite = suiteOf(options);
  if (!isCaseLog(log)) return suite.secret ?? [];
  return [...(log.secret ?? []), ...((suite !== AITESTAPP_SUITE && suite.secret) || [])];
}
