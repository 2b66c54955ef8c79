import { fail, ok, type Result } from "@kit/core";
import type { JsonCode, JsonDiagnostic } from "./codes.js";

type Step = PropertyKey | { readonly key: PropertyKey };
export type Outcome<T> =
  | { readonly value: T; readonly issues?: undefined }
  | { readonly issues: readonly { readonly message: string; readonly path?: readonly Step[] | undefined }[] };

/** The part of Standard Schema that we use. The schemas of zod, valibot and arktype have it. */
export interface Schema<T> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Outcome<T> | Promise<Outcome<T>>;
    readonly types?: { readonly output: T } | undefined;
  };
}

export const ASYNC = "The schema must be synchronous. Run an async schema on the value instead.";

export function isStandardSchema(schema: unknown): schema is Schema<unknown> {
  return typeof (schema as Partial<Schema<unknown>> | null | undefined)?.["~standard"]?.validate === "function";
}

export function assertSchema(schema: unknown): void {
  if (isStandardSchema(schema)) return;
  throw new TypeError(
    "The option schema must be a Standard Schema, such as one of zod, valibot or arktype. For a JSON Schema, use fitJson.",
  );
}

/** A transform or refinement that throws has refused the value. */
function outcomeOf<T>(schema: Schema<T>, value: unknown): Outcome<T> {
  try {
    const outcome = schema["~standard"].validate(value);
    if (!(outcome instanceof Promise)) return outcome;
    // zod also gives a promise when a transform throws. Left alone, its rejection would end the process.
    outcome.catch(() => {});
    (schema as { safeParse?: (value: unknown) => unknown }).safeParse?.(value);
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    if (message !== ASYNC && !message.includes("synchronous parse")) return { issues: [{ message }] };
  }
  throw new TypeError(ASYNC);
}

export function validate<T>(schema: Schema<T>, value: unknown): Result<T, JsonCode> {
  const outcome = outcomeOf(schema, value);
  if (!outcome.issues) return ok(outcome.value);
  return fail(
    outcome.issues.map((issue): JsonDiagnostic => {
      const path = Array.from(issue.path ?? [], (step) => {
        const key = typeof step === "object" ? step.key : step;
        return typeof key === "number" ? key : String(key);
      });
      return {
        code: "schema",
        severity: "error",
        message: `${describePath(path)} does not fit the schema: ${issue.message.slice(0, 300)}`,
        path,
      };
    }),
  );
}

export function describePath(path: readonly (string | number)[]): string {
  return path.length > 0 ? `"${path.join(".").slice(0, 200)}"` : "The value";
}
