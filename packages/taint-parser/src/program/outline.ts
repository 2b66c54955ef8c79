// What one file defines and calls.
import type { Call, Definition as Scanned } from "@kit/code-extractor";
import { unwrap } from "@kit/core";
import { groupBy } from "../group-by.js";
import { memo } from "../memo.js";
import { type Macro, macrosOf } from "./macros.js";
import { baseName } from "./names.js";
import type { SourceFile } from "./sources.js";

/** A function, or a macro that calls something. Each is one object for as long as its file is. */
export interface Definition extends Scanned, Partial<Pick<Macro, "isBare" | "callsArgument">> {
  readonly kind: "function" | "macro";
  readonly source: SourceFile;
}

export interface Outline {
  /** Macros, then functions, each in the order of the file. */
  readonly definitions: readonly Definition[];
  /** Both by their unqualified names. */
  readonly named: ReadonlyMap<string, readonly Definition[]>;
  readonly calls: ReadonlyMap<string, readonly Call[]>;
  /** The calls in no definition: in an initialiser, or in a type or namespace that a macro opens. */
  readonly looseCalls: readonly Call[];
}

const outlines = new WeakMap<SourceFile, Outline>();

export function outlineOf(source: SourceFile): Outline {
  return memo(outlines, source, (): Outline => {
    const code = source.code();
    const macros = code ? macrosOf(source) : [];
    const functions = code ? unwrap(code.listDefinitions()) : [];
    const calls = code ? unwrap(code.findCalls()) : [];
    const definitions = [
      ...macros.map((macro): Definition => ({ ...macro, kind: "macro", source })),
      ...functions.map((each): Definition => ({ ...each, kind: "function", source })),
    ];
    return {
      definitions,
      named: groupBy(definitions, ({ name }) => baseName(name)),
      calls: groupBy([...calls, ...macros.flatMap((macro) => macro.calls)], ({ callee }) => baseName(callee)),
      looseCalls: calls.filter(({ caller }) => caller === undefined),
    };
  });
}

export function holdsLine({ startLine, endLine }: Definition, line: number): boolean {
  return startLine <= line && line <= endLine;
}
