export interface Diagnostic<Code extends string = string> {
  /** Stable: programs branch on it. */
  readonly code: Code;
  /** `info`: changed, and the meaning is plain. `warning`: guessed or left out. `error`: refused. */
  readonly severity: "error" | "warning" | "info";
  /** For people and retry prompts. The wording may change. */
  readonly message: string;
  /** Within the value: `["items", 0, "line"]`. */
  readonly path?: readonly (string | number)[];
  /** Given when a result covers several files. */
  readonly file?: string;
  /** Counts from 1, in the text that the caller gave. */
  readonly line?: number;
  /** Counts UTF-16 code units from 1. */
  readonly column?: number;
  /** On the diagnostic that stands for those past the limit: how many they are. */
  readonly omitted?: number;
}

/** One line per diagnostic, as `file:line:column code message`. Parts that are not known are left out. */
export function formatDiagnostics(
  diagnostics: readonly Diagnostic[],
  options: { readonly file?: string } = {},
): string {
  return diagnostics
    .map(({ file = options.file, line, column, code, message, path }) => {
      const place = [file, line, column].filter((part) => part !== undefined).join(":");
      const text = [place, code, message, path?.length ? `(at ${formatPath(path)})` : ""].filter(Boolean).join(" ");
      // Names and messages can hold outside text, which must not start a line or drive a terminal.
      return text.replace(/\p{Cc}/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
    })
    .join("\n");
}

function formatPath(path: readonly (string | number)[]): string {
  return path
    .map((step, index) => {
      if (typeof step === "number") return `[${step}]`;
      return /^[\p{L}_$][\p{L}\d_$]*$/u.test(step) ? `${index ? "." : ""}${step}` : `[${quote(step)}]`;
    })
    .join("");
}

/** Keeps the first `maxDiagnostics` of each code, and adds one per code that counts the rest. */
export function capDiagnostics<Code extends string>(
  diagnostics: readonly Diagnostic<Code>[],
  maxDiagnostics = 100,
): Diagnostic<Code>[] {
  const seen = new Map<Code, number>();
  const rest = new Map<Code, Diagnostic<Code>>();
  const kept = diagnostics.filter(({ code, severity, omitted }) => {
    const count = seen.get(code) ?? 0;
    if (omitted === undefined && count < maxDiagnostics) return seen.set(code, count + 1);
    const total = (rest.get(code)?.omitted ?? 0) + (omitted ?? 1);
    const message = `${total} more like this are not listed. Raise maxDiagnostics to see them.`;
    rest.set(code, { code, severity, message, omitted: total });
    return false;
  });
  return [...kept, ...rest.values()];
}

/** A short piece of outside text, on one line and in quotes, for a message. */
export function quote(text: string, maxLength = 40): string {
  return JSON.stringify(
    text.length > maxLength ? `${text.slice(0, maxLength).replace(/[\ud800-\udbff]$/, "")}…` : text,
  );
}
