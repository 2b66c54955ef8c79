import { fail, ok, type Result } from "@kit/core";
import type { JsonCode, JsonDiagnostic } from "./codes.js";

type Step = PropertyKey | { readonly key: PropertyKey };
type Outcome<T> =
  | { readonly value: T; readonly issues?: undefined }
  | { readonly issues: readonly { readonly message: string; readonly path?: readonly Step[] | undefined }[] };

/** The part of Standard Schema that we use. The schemas of zod, valibot and arktype have it. */
export interface Schema<T> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Outcome<T> | Promise<Outcome<T>>;
    readonly types?: { readonly output: T } | undefined;
  };
}

export function validate<T>(schema: Schema<T>, value: unknown): Result<T, JsonCode> {
  const outcome = schema["~standard"].validate(value);
  if (outcome instanceof Promise)
    throw new TypeError("The schema must be synchronous. Run an async schema on the value instead.");
  if (!outcome.issues) return ok(outcome.value);
  return fail(
    outcome.issues.map((issue): JsonDiagnostic => {
      const path = Array.from(issue.path ?? [], (step) => {
        const key = typeof step === "object" ? step.key : step;
        return typeof key === "number" ? key : String(key);
      });
      const where = path.length > 0 ? `"${path.join(".").slice(0, 200)}"` : "The value";
      return {
        code: "schema",
        severity: "error",
        message: `${where} does not fit the schema: ${issue.message.slice(0, 300)}`,
        path,
      };
    }),
  );
}
