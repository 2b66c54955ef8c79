// A macro is not expanded. One that calls something is a link in a chain, as a function is.
import { type Call, type Definition, findCalls } from "@kit/code-extractor";
import type { SourceFile } from "./sources.js";

const DEFINE = /^[ \t\ufeff]*#[ \t]*define[ \t]+(\w+)((?:.*\\[ \t]*\r?\n)*.*)/gm;
const PARAMETERS = /^\(([^)]*)\)/;
const ALIAS = /^[ \t]+(?:::)?([\w.>-]*[.>])?([A-Za-z_][\w:]*)[ \t]*(?:\/[/*].*)?$/;
const MAY_CALL = /[\w>][\s\\]*\(/;

export interface Macro extends Definition {
  /** Whether it is used with no brackets after it. */
  readonly isBare: boolean;
  /** As `#define APPLY(f, x) f(x)` does. */
  readonly callsArgument: boolean;
}

export function macrosOf({ text, lines, language }: SourceFile): Macro[] {
  const macros: Macro[] = [];
  for (const { 0: whole, 1: name = "", 2: rest = "", index } of text.matchAll(DEFINE)) {
    const all = callsIn(rest, language);
    if (all.length === 0) continue;
    const parameters = new Set(PARAMETERS.exec(rest)?.[1]?.match(/\w+/g));
    const startLine = lines.positionAt(index).line;
    const calls = all
      .filter(({ callee }) => !parameters.has(callee))
      .map((call) => ({
        ...call,
        caller: name,
        line: call.line + startLine - 1,
        endLine: call.endLine + startLine - 1,
      }));
    const endLine = lines.positionAt(index + whole.length).line;
    macros.push({
      name,
      startLine,
      startColumn: 1,
      endLine,
      linkage: "internal",
      conditional: false,
      calls,
      isBare: !rest.startsWith("("),
      callsArgument: calls.length < all.length,
    });
  }
  return macros;
}

/** `rest` is what follows the macro's name. `#define copy strcpy` counts as a call. */
function callsIn(rest: string, language: SourceFile["language"]): Call[] {
  const [, owner, alias] = ALIAS.exec(rest) ?? [];
  if (alias) return [{ callee: alias, line: 1, endLine: 1, ...(owner && { member: true }) }];
  if (!MAY_CALL.test(rest)) return [];
  // As the body of a function, `#` would start a directive, and a macro's braces need not pair.
  const body = rest.replaceAll("#", " ").replace(/[{}]/g, ";");
  const calls = findCalls(`void macro() { ${body}\n}`, undefined, { language });
  return calls.ok ? calls.value : [];
}
