// What is left today of the functions that a baseline names.
import { memo } from "../memo.js";
import { outlineOf } from "../program/outline.js";
import { openSource, type Sources } from "../program/sources.js";
import { type Token, tokenize } from "../scan/parse/tokens.js";
import { spell, splitStatements } from "../scan/statements.js";

export interface FunctionCode {
  /** Other than members. */
  readonly names: ReadonlySet<string>;
  readonly statements: ReadonlySet<string>;
}

/** Null for a function that is gone. */
export type TodaysCode = (place: { readonly file: string; readonly function: string }) => FunctionCode | null;

export const isMember = (before: Token | undefined): boolean => before?.text === "." || before?.text === "->";

export function todaysCode(sources: Sources): TodaysCode {
  const known = new Map<string, FunctionCode | null>();
  return ({ file, function: name }) =>
    memo(known, `${name} ${file}`, (): FunctionCode | null => {
      const source = openSource(sources, file);
      const definitions = source ? outlineOf(source).definitions.filter((each) => each.name === name) : [];
      if (!source || definitions.length === 0) return null;
      const tokens = definitions.flatMap(({ startLine, endLine }) =>
        tokenize(source.text.slice(source.lines.lineStart(startLine), source.lines.lineEnd(endLine))),
      );
      return {
        names: new Set(tokens.flatMap((token, at) => (isMember(tokens[at - 1]) ? [] : token.text))),
        statements: new Set(splitStatements(tokens).map(spell)),
      };
    });
}
