// What a scanner or a grammar finds in a source, and what callers are told of it.
import { type Diagnostic, fail, type Result } from "@kit/core";

export type CodeCode =
  | "not-text"
  | "too-large"
  | "line-out-of-range"
  | "unknown-function"
  | "no-function"
  | "no-call"
  | "budget-too-small"
  | "defined-twice"
  | "unclosed"
  | "unbalanced-brace"
  | "cr-line-ends"
  | "syntax-error"
  | "shortened";

/** Lines count from 1, and the range includes both ends. */
export interface FunctionRange {
  /** With its namespaces and classes, as in `net::Socket::close` or `Cart.total`. */
  readonly name: string;
  /** Where the declaration begins, return type included. */
  readonly startLine: number;
  readonly endLine: number;
}

export interface Call {
  readonly callee: string;
  readonly line: number;
  readonly endLine: number;
  readonly caller?: string;
  /** Set for a call through an object or a pointer: `a.f()`, `p->f()`. */
  readonly member?: true;
}

/** `internal`: `static`, or in a namespace with no name. `weak`: another file's definition may take its place. */
export type Linkage = "internal" | "external" | "weak";

/** A function with what tells it from others of its name, and what it calls. */
export interface Definition extends FunctionRange {
  /** With `startLine`, where it starts. It counts UTF-16 code units from 1. */
  readonly startColumn: number;
  /** Always `external` outside C and C++. */
  readonly linkage: Linkage;
  /** Whether it stands under an `#if`. */
  readonly conditional: boolean;
  /** The macro that defines it: `PHP_FUNCTION` of `PHP_FUNCTION(strlen)`. No call has such a function's name. */
  readonly macro?: string;
  /** Without those of the functions defined inside it. */
  readonly calls: readonly Call[];
}

/** Offsets into the source; `end` is past the last character. */
export interface Span {
  readonly name: string;
  readonly start: number;
  end: number;
}

export interface FunctionSpan extends Span, Partial<Pick<Definition, "linkage" | "conditional" | "macro">> {}

export interface CallSpan extends Span {
  readonly member: boolean;
}

export interface Outline {
  /** By start. One may lie within another. */
  readonly functions: readonly FunctionSpan[];
  readonly problems: readonly { readonly code: CodeCode; readonly message: string; readonly at: number }[];
  /** By start. It is asked for once at most. */
  calls(): readonly CallSpan[];
}

export interface LimitOptions {
  /** In UTF-16 code units. Default 64 Mi. */
  readonly maxLength?: number;
  /** Per code; one more counts the rest. Default 100. */
  readonly maxDiagnostics?: number;
}

export const MAX_LENGTH: number = 64 * 2 ** 20;

export function refuse<Code extends string>(
  code: Code,
  message: string,
  place?: Partial<Diagnostic>,
): Result<never, Code> {
  return fail({ ...place, code, severity: "error", message });
}

/** `close` and `Socket::close` both name `net::Socket::close`. */
export function isNamed(full: string, name: string): boolean {
  return full === name || (full.endsWith(name) && /[:.]/.test(full.charAt(full.length - name.length - 1)));
}
