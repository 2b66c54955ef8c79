import type { Call, FunctionRange } from "@kit/code-extractor";
import { unwrap } from "@kit/core";
import { memo } from "./memo.js";
import { baseName, type SourceFile } from "./sources.js";

/** A file's functions and calls, by their unqualified names. */
export interface Outline {
  readonly functions: readonly FunctionRange[];
  readonly definitions: ReadonlyMap<string, readonly FunctionRange[]>;
  readonly calls: ReadonlyMap<string, readonly Call[]>;
}

const outlines = new WeakMap<SourceFile, Outline>();

export function outlineOf(file: SourceFile): Outline {
  return memo(outlines, file, (): Outline => {
    const code = file.code();
    const functions = code ? unwrap(code.listFunctions()) : [];
    const calls = code ? unwrap(code.findCalls()) : [];
    return {
      functions,
      definitions: groupBy(functions, ({ name }) => baseName(name)),
      calls: groupBy(calls, ({ callee }) => baseName(callee)),
    };
  });
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) memo(groups, keyOf(item), (): T[] => []).push(item);
  return groups;
}
