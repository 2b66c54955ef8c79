import { type Diagnostic, formatDiagnostics } from "./diagnostic.js";

/** What a function that reads outside input returns. A success carries no diagnostic of severity `error`. */
export type Result<T, Code extends string = string> =
  | { readonly ok: true; readonly value: T; readonly diagnostics: readonly Diagnostic<Code>[] }
  | { readonly ok: false; readonly diagnostics: readonly Diagnostic<Code>[] };

/** A success. Throws if one of the diagnostics is an error. */
export function ok<T, Code extends string = never>(
  value: T,
  diagnostics: readonly Diagnostic<Code>[] = [],
): Extract<Result<T, Code>, { ok: true }> {
  const error = diagnostics.find((diagnostic) => diagnostic.severity === "error");
  if (error) throw new TypeError(`ok: a success cannot carry the error "${error.code}". Use fail.`);
  return { ok: true, value, diagnostics };
}

/** A refusal, with its reason or reasons. */
export function fail<Code extends string>(
  diagnostics: Diagnostic<Code> | readonly Diagnostic<Code>[],
): Extract<Result<never, Code>, { ok: false }> {
  return { ok: false, diagnostics: "code" in diagnostics ? [diagnostics] : diagnostics };
}

/** The value of a success. A refusal throws an `Error` that lists the diagnostics and has them as its `cause`. */
export function unwrap<T>(result: Result<T>): T {
  if (result.ok) return result.value;
  throw new Error(formatDiagnostics(result.diagnostics), { cause: result.diagnostics });
}
