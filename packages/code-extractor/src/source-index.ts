import { capDiagnostics, createLineIndex, type Diagnostic, type LineIndex, ok, type Result } from "@kit/core";
import { type CallContext, type CallTarget, callContext } from "./call-context.js";
import { cutFunction, type ExtractedFunction, type FunctionTarget, type TokenBudget } from "./extract-function.js";
import {
  type Call,
  type CallSpan,
  type CodeCode,
  type FunctionRange,
  isNamed,
  type LimitOptions,
  MAX_LENGTH,
  type Outline,
  refuse,
  type Span,
} from "./outline.js";

/** A source that has been scanned once, for any number of questions. */
export interface SourceIndex {
  readonly source: string;
  listFunctions(): Result<FunctionRange[], CodeCode>;
  extractFunction(target: FunctionTarget & TokenBudget): Result<ExtractedFunction, CodeCode>;
  extractCallContext(target: CallTarget): Result<CallContext, CodeCode>;
  findCalls(callee?: string): Result<Call[], CodeCode>;
}

export interface Located extends FunctionRange, Span {}

/** What the answers are made from. */
export interface Scanned {
  readonly source: string;
  readonly lines: LineIndex;
  readonly functions: readonly Located[];
  readonly warnings: readonly Diagnostic<CodeCode>[];
}

export function createIndex(
  source: string,
  options: LimitOptions,
  scan: (source: string) => Outline,
): Result<SourceIndex, CodeCode> {
  const { maxLength = MAX_LENGTH, maxDiagnostics } = options;
  if (typeof source !== "string") return refuse("not-text", `Expected the source as text, got ${typeof source}.`);
  if (source.length > maxLength)
    return refuse("too-large", `The source is over the limit of ${maxLength} characters (option maxLength).`);
  const outline = scan(source);
  const lines = createLineIndex(source);
  const lineAt = (offset: number): number => lines.positionAt(offset).line;
  const functions = outline.functions.map(({ name, start, end }) => ({
    name,
    start,
    end,
    startLine: lineAt(start),
    endLine: lineAt(end - 1),
  }));
  const problems = outline.problems.map(
    ({ code, message, at }): Diagnostic<CodeCode> => ({ code, severity: "warning", message, ...lines.positionAt(at) }),
  );
  if (!source.includes("\n") && source.includes("\r")) {
    problems.push({
      code: "cr-line-ends",
      severity: "warning",
      message: "Lines end with CR alone, so all is read as one line. Save with LF or CRLF.",
    });
  }
  const warnings = capDiagnostics(problems, maxDiagnostics);
  const scanned: Scanned = { source, lines, functions, warnings };

  let calls: readonly Call[] | undefined;
  const allCalls = (): readonly Call[] => {
    calls ??= withCallers(outline.calls(), functions, lineAt);
    return calls;
  };
  const index: SourceIndex = {
    source,
    listFunctions: () =>
      ok(
        functions.map(({ name, startLine, endLine }) => ({ name, startLine, endLine })),
        warnings,
      ),
    extractFunction: (target) => cutFunction(scanned, target),
    extractCallContext: (target) => callContext(scanned, allCalls(), target),
    findCalls: (callee) =>
      ok(
        allCalls().filter((call) => callee === undefined || isNamed(call.callee, callee)),
        warnings,
      ),
  };
  return ok(index, warnings);
}

/** The caller is the innermost function around a call. */
function withCallers(
  calls: readonly CallSpan[],
  functions: readonly Span[],
  lineAt: (offset: number) => number,
): Call[] {
  const around: Span[] = [];
  let next = 0;
  return calls.map(({ name, start, end, member }) => {
    for (let span = functions[next]; span && span.start <= start; span = functions[++next]) around.push(span);
    while ((around.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= start) around.pop();
    const caller = around.at(-1)?.name;
    return {
      callee: name,
      line: lineAt(start),
      endLine: lineAt(end - 1),
      ...(caller !== undefined && { caller }),
      ...(member && { member }),
    };
  });
}

/** The four questions as functions of a source, which each scan it anew. */
export function questionsOf<Options>(
  indexOf: (source: string, options?: Options) => Result<SourceIndex, CodeCode>,
): Questions<Options> {
  function ask<T>(
    source: string,
    options: Options | undefined,
    question: (index: SourceIndex) => Result<T, CodeCode>,
  ): Result<T, CodeCode> {
    const index = indexOf(source, options);
    return index.ok ? question(index.value) : index;
  }
  return {
    listFunctions: (source, options) => ask(source, options, (index) => index.listFunctions()),
    extractFunction: (source, options) => ask(source, options, (index) => index.extractFunction(options)),
    extractCallContext: (source, options) => ask(source, options, (index) => index.extractCallContext(options)),
    findCalls: (source, callee, options) => ask(source, options, (index) => index.findCalls(callee)),
  };
}

export interface Questions<Options> {
  /** Every function definition, in the order of the source. */
  listFunctions(source: string, options?: Options): Result<FunctionRange[], CodeCode>;
  /** One function, by its name or by any of its lines. */
  extractFunction(source: string, options: FunctionTarget & TokenBudget & Options): Result<ExtractedFunction, CodeCode>;
  /** A call with the lines around it, numbered, and each of its own lines marked `>>>`. */
  extractCallContext(source: string, options: CallTarget & Options): Result<CallContext, CodeCode>;
  /** Every call, or those of one name, in the order of the source. */
  findCalls(source: string, callee?: string, options?: Options): Result<Call[], CodeCode>;
}
