// A macro is not expanded. One that calls something is a link in a chain, as a function is.
import { type Call, type Definition, findCalls } from "@kit/code-extractor";
import type { SourceFile } from "../sources.js";

const DEFINE = /^[ \t\ufeff]*#[ \t]*define[ \t]+(\w+)((?:.*\\[ \t]*\r?\n)*.*)/gm;
const PARAMETERS = /^\(([^)]*)\)/;
const ALIAS = /^[ \t]+([A-Za-z_][\w:]*)[ \t]*(?:\/[/*].*)?$/;
const MAY_CALL = /[\w>][\s\\]*\(/;

export function macrosOf({ text, lines, language }: SourceFile): Definition[] {
  const macros: Definition[] = [];
  for (const { 0: whole, 1: name = "", 2: rest = "", index } of text.matchAll(DEFINE)) {
    const startLine = lines.positionAt(index).line;
    const calls = callsIn(rest, language).map((call) => ({
      ...call,
      caller: name,
      line: call.line + startLine - 1,
      endLine: call.endLine + startLine - 1,
    }));
    if (calls.length === 0) continue;
    const endLine = lines.positionAt(index + whole.length).line;
    macros.push({ name, startLine, startColumn: 1, endLine, linkage: "internal", conditional: false, calls });
  }
  return macros;
}

/** `rest` is what follows the macro's name. `#define copy strcpy` counts as a call. */
function callsIn(rest: string, language: SourceFile["language"]): Call[] {
  const [, alias] = ALIAS.exec(rest) ?? [];
  if (alias) return [{ callee: alias, line: 1, endLine: 1 }];
  if (!MAY_CALL.test(rest)) return [];
  const parameters = new Set(PARAMETERS.exec(rest)?.[1]?.match(/\w+/g));
  // As the body of a function, `#` would start a directive, and a macro's braces need not pair.
  const body = rest.replaceAll("#", " ").replace(/[{}]/g, ";");
  const calls = findCalls(`void macro() { ${body}\n}`, undefined, { language });
  return calls.ok ? calls.value.filter(({ callee }) => !parameters.has(callee)) : [];
}
