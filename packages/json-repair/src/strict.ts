import type { Diagnostic } from "@kit/core";

export type Strict<Code extends string = string> = boolean | readonly Code[];

/** The diagnostics with those that `strict` names as errors, or undefined when it names none of them. */
export function refusedByStrict<Code extends string>(
  diagnostics: readonly Diagnostic<Code>[],
  strict: Strict | undefined,
): Diagnostic<Code>[] | undefined {
  if (!strict) return undefined;
  const isRefused = ({ code, severity }: Diagnostic): boolean =>
    strict === true ? severity === "warning" : strict.includes(code);
  if (!diagnostics.some(isRefused)) return undefined;
  return diagnostics.map((each) => (isRefused(each) ? { ...each, severity: "error" } : each));
}
