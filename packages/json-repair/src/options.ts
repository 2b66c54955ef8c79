import { fail, type Result } from "@kit/core";
import type { JsonCode } from "./codes.js";
import type { Strict } from "./strict.js";

export interface LimitOptions {
  /** In UTF-16 code units. Default 64 Mi. */
  readonly maxLength?: number;
  /** Levels of nesting. Default 1,000. */
  readonly maxDepth?: number;
  /** Per code; one more counts the rest. Default 100. */
  readonly maxDiagnostics?: number;
}

export interface RepairOptions<Code extends string = JsonCode> extends LimitOptions {
  /** The model stopped by itself. Text that ends inside the value then lacks a quote or a bracket, and is not `truncated`. */
  readonly finished?: boolean;
  /** Refuses a value that comes with any warning, or with one of these codes. */
  readonly strict?: Strict<Code>;
}

export type Limits = Required<LimitOptions>;

export const MAX_LENGTH: number = 64 * 2 ** 20;

export function limitsOf({ maxLength = MAX_LENGTH, maxDepth = 1000, maxDiagnostics = 100 }: LimitOptions): Limits {
  if (maxLength >= 1 && maxDepth >= 1 && maxDiagnostics >= 1) return { maxLength, maxDepth, maxDiagnostics };
  throw new RangeError("maxLength, maxDepth and maxDiagnostics must be 1 or more.");
}

export function refuse(code: JsonCode, message: string): Extract<Result<never, JsonCode>, { ok: false }> {
  return fail({ code, severity: "error", message });
}

export function tooLarge({ maxLength }: Limits): ReturnType<typeof refuse> {
  return refuse("too-large", `The text is over the limit of ${maxLength} characters (option maxLength).`);
}

export function tooDeepMessage({ maxDepth }: Limits): string {
  return `The value is nested over the limit of ${maxDepth} levels (option maxDepth).`;
}

/** The refusal for input that cannot be read as text, if it is such. */
export function checkText(text: unknown, limits: Limits): ReturnType<typeof refuse> | undefined {
  if (typeof text !== "string")
    return refuse("not-text", `Expected text, got ${text === null ? "null" : typeof text}.`);
  return text.length > limits.maxLength ? tooLarge(limits) : undefined;
}
