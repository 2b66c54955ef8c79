// Checks outside data against a shape, and names the path of the first fault.
// This is not zod/mini, which takes five times as long on 100,000 findings, adds 7 KB to a bundle, and lists every
// fault, so that it overflows the stack when all of those findings are wrong (measured with zod 4.6).
import { fail, isDeeperThan, isRecord, ok, quote, type Result } from "@kit/core";

export type ReportCode = "not-json" | "invalid-input" | "newer-version" | "too-large" | "too-deep";

export interface ReadOptions {
  /** Of JSON text, in UTF-16 code units. Default 256 Mi. */
  readonly maxLength?: number;
}

export const MAX_LENGTH: number = 256 * 2 ** 20;
const MAX_DEPTH = 1000;

interface Fault {
  readonly path: (string | number)[];
  readonly expected: string;
  readonly got: unknown;
  readonly code?: ReportCode;
}

export type Shape = (value: unknown) => Fault | undefined;

export function such(expected: string, holds: (value: unknown) => boolean): Shape {
  return (got) => (holds(got) ? undefined : { path: [], expected, got });
}

export const text: Shape = such("a string", (value) => typeof value === "string");
export const number: Shape = such("a number", Number.isFinite);
export const lineNumber: Shape = such(
  "a line number from 1",
  (value) => Number.isSafeInteger(value) && (value as number) >= 1,
);

export function oneOf(...choices: readonly string[]): Shape {
  return such(choices.map((choice) => `"${choice}"`).join(" or "), (value) => choices.includes(value as string));
}

export function optional(shape: Shape): Shape {
  return (value) => (value === undefined ? undefined : shape(value));
}

export function list(shape: Shape, length?: number): Shape {
  return (got) => {
    if (!Array.isArray(got) || (length ?? got.length) !== got.length) {
      return { path: [], expected: length === undefined ? "an array" : `an array of ${length}`, got };
    }
    for (let i = 0; i < got.length; i++) {
      const fault = shape(got[i]);
      if (fault) return { ...fault, path: [i, ...fault.path] };
    }
    return undefined;
  };
}

export function record(required: Record<string, Shape>, optionals: Record<string, Shape> = {}): Shape {
  const fields = [
    ...Object.entries(required),
    ...Object.entries(optionals).map(([key, shape]) => [key, optional(shape)] as const),
  ];
  return (got) => {
    if (!isRecord(got)) return { path: [], expected: "an object", got };
    for (const [key, shape] of fields) {
      const fault = shape(got[key]);
      if (fault) return { ...fault, path: [key, ...fault.path] };
    }
    return undefined;
  };
}

export function versionUpTo(newest: number): Shape {
  return (got) => {
    if (typeof got === "number" && got > newest)
      return {
        path: [],
        expected: `format version ${newest}, the newest that this @kit/report reads`,
        got,
        code: "newer-version",
      };
    return lineNumber(got) && { path: [], expected: "a version number", got };
  };
}

export function check<T>(value: unknown, shape: Shape, what: string): Result<T, ReportCode> {
  const fault = shape(value);
  if (!fault) return ok(value as T);
  const { path, expected, got, code = "invalid-input" } = fault;
  return fail({
    code,
    severity: "error",
    message: `Cannot read this as ${what}: expected ${expected}, got ${describe(got)}.`,
    path,
  });
}

function describe(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  return isRecord(value) ? "an object" : value === undefined ? "nothing" : String(value);
}

/** Parses JSON text. Anything else is taken as parsed already. */
export function readInput(input: unknown, { maxLength = MAX_LENGTH }: ReadOptions): Result<unknown, ReportCode> {
  if (typeof input === "string" && input.length > maxLength) {
    return fail({
      code: "too-large",
      severity: "error",
      message: `The text is over the limit of ${maxLength} characters (option maxLength).`,
    });
  }
  let value = input;
  try {
    if (typeof input === "string") value = JSON.parse(input.replace(/^\ufeff/, ""));
  } catch (error) {
    return fail({ code: "not-json", severity: "error", message: `This is not JSON: ${(error as Error).message}.` });
  }
  if (!isDeeperThan(value, MAX_DEPTH)) return ok(value);
  return fail({
    code: "too-deep",
    severity: "error",
    message: `The input is nested over the limit of ${MAX_DEPTH} levels.`,
  });
}
