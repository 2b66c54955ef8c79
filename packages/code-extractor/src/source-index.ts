import { capDiagnostics, createLineIndex, type Diagnostic, ok, type Result } from "@kit/core";
import { type CallContext, type CallTarget, callContext } from "./call-context.js";
import { cutFunction, type ExtractedFunction, type FunctionTarget, type TokenBudget } from "./extract-function.js";
import {
  type Call,
  type CodeCode,
  type Definition,
  type FunctionRange,
  isNamed,
  type LimitOptions,
  MAX_LENGTH,
  type Outline,
  refuse,
} from "./outline.js";
import { type PlacedCalls, placeCalls } from "./place-calls.js";
import type { Located, Scanned } from "./scanned.js";

/** A source that has been scanned once, for any number of questions. */
export interface SourceIndex {
  readonly source: string;
  listFunctions(): Result<FunctionRange[], CodeCode>;
  /** The same functions and those that a macro defines, with what a call graph needs. An index of your own may lack it. */
  listDefinitions?(): Result<Definition[], CodeCode>;
  extractFunction(target: FunctionTarget & TokenBudget): Result<ExtractedFunction, CodeCode>;
  extractCallContext(target: CallTarget): Result<CallContext, CodeCode>;
  findCalls(callee?: string): Result<Call[], CodeCode>;
}

/** One that Kit made. */
export type FullIndex = Required<SourceIndex>;

export function createIndex(
  source: string,
  options: LimitOptions,
  scan: (source: string) => Outline,
): Result<FullIndex, CodeCode> {
  const { maxLength = MAX_LENGTH, maxDiagnostics } = options;
  if (typeof source !== "string") return refuse("not-text", `Expected the source as text, got ${typeof source}.`);
  if (source.length > maxLength)
    return refuse("too-large", `The source is over the limit of ${maxLength} characters (option maxLength).`);
  const outline = scan(source);
  const lines = createLineIndex(source);
  const lineAt = (offset: number): number => lines.positionAt(offset).line;
  const functions = outline.functions.map(({ name, start, end, linkage, conditional, macro }) => ({
    name,
    start,
    end,
    linkage,
    conditional,
    macro,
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

  let calls: PlacedCalls | undefined;
  const placedCalls = (): PlacedCalls => {
    calls ??= placeCalls(outline.calls(), functions, lineAt);
    return calls;
  };
  const definitionOf = (located: Located): Definition => {
    const { name, startLine, endLine, start, linkage = "external", conditional = false, macro } = located;
    const startColumn = lines.positionAt(start).column;
    return {
      name,
      startLine,
      startColumn,
      endLine,
      linkage,
      conditional,
      ...(macro && { macro }),
      calls: placedCalls().byFunction.get(located) ?? [],
    };
  };
  const index: FullIndex = {
    source,
    listFunctions: () =>
      ok(
        functions.filter(({ macro }) => !macro).map(({ name, startLine, endLine }) => ({ name, startLine, endLine })),
        warnings,
      ),
    listDefinitions: () => ok(functions.map(definitionOf), warnings),
    extractFunction: (target) => cutFunction(scanned, target),
    extractCallContext: (target) => callContext(scanned, placedCalls().all, target),
    findCalls: (callee) =>
      ok(
        placedCalls().all.filter((call) => callee === undefined || isNamed(call.callee, callee)),
        warnings,
      ),
  };
  return ok(index, warnings);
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
  /** Every function definition that has a signature, in the order of the source. */
  listFunctions(source: string, options?: Options): Result<FunctionRange[], CodeCode>;
  /** One function, by its name or by any of its lines. */
  extractFunction(source: string, options: FunctionTarget & TokenBudget & Options): Result<ExtractedFunction, CodeCode>;
  /** A call with the lines around it, numbered, and each of its own lines marked `>>>`. */
  extractCallContext(source: string, options: CallTarget & Options): Result<CallContext, CodeCode>;
  /** Every call, or those of one name, in the order of the source. */
  findCalls(source: string, callee?: string, options?: Options): Result<Call[], CodeCode>;
}
