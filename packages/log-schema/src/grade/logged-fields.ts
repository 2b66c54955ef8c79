// What both formats of a log have in common.
import type { Scalar } from "../fields/compare.js";
import type { Field } from "../fields/grade-fields.js";

export interface Failure {
  readonly error: string;
  readonly error_type: string;
}

export function failureOf(error: unknown): Failure {
  const [type, message] = error instanceof Error ? [error.name, error.message] : ["Error", String(error)];
  return { error: message || type, error_type: type };
}

export function textOf(value: Scalar | null): string | null {
  return value === null ? null : String(value);
}

export function isUnexpected({ status }: Field): boolean {
  return status === "unexpected";
}

export function loggedField({ path, value, status }: Field): object {
  return { name: path, value: textOf(value), status };
}
