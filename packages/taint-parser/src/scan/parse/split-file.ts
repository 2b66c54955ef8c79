// Cuts a file's tokens into its functions, where the program index found them, and the declarations between those.
import type { Definition } from "../../program/outline.js";
import type { SourceFile } from "../../program/sources.js";
import { conditionalRole, type Token } from "./tokens.js";

export interface SplitFile {
  readonly functions: readonly { readonly definition: Definition; readonly tokens: Token[] }[];
  /** Each ends with its semicolon. */
  readonly declarations: readonly Token[][];
}

export function splitFile({ lines }: SourceFile, all: readonly Token[], definitions: readonly Definition[]): SplitFile {
  const tokens = all.filter((token) => !token.directive || conditionalRole(token));
  const startOf = ({ startLine, startColumn }: Definition): number => lines.lineStart(startLine) + startColumn - 1;
  const outside: Token[] = [];
  let done = 0;
  const functions = definitions.map((definition, index) => {
    const from = firstAt(tokens, startOf(definition));
    // The index gives the last line. Other code may follow on it.
    const lastLine = firstAt(tokens, lines.lineStart(definition.endLine));
    const next = definitions[index + 1];
    const limit = firstAt(
      tokens,
      next?.startLine === definition.endLine ? startOf(next) : lines.lineEnd(definition.endLine),
    );
    let to = limit;
    while (to > Math.max(from, lastLine) && tokens[to - 1]?.text !== "}") to--;
    if (definition.startLine === definition.endLine) to = Math.min(to, endOfBlock(tokens, from, limit));
    for (; done < from; done++) outside.push(tokens[done] as Token);
    done = Math.max(done, to);
    return { definition, tokens: tokens.slice(from, to) };
  });
  return { functions, declarations: splitDeclarations([...outside, ...tokens.slice(done)]) };
}

/** The index of the first token that starts at or after an offset. */
function firstAt(tokens: readonly Token[], offset: number): number {
  let [low, high] = [0, tokens.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((tokens[middle] as Token).start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

function endOfBlock(tokens: readonly Token[], from: number, limit: number): number {
  for (let at = from, depth = 0; at < limit; at++) {
    if (tokens[at]?.text === "{") depth++;
    else if (tokens[at]?.text === "}" && --depth === 0) return at + 1;
  }
  return limit;
}

/** The declarations of every branch of an `#if` are read. The blocks of `extern "C"` and `namespace` are entered. */
function splitDeclarations(tokens: readonly Token[]): Token[][] {
  const declarations: Token[][] = [];
  let current: Token[] = [];
  let depth = 0;
  let isInitial = false;
  let skippedFrom: number | undefined;
  const depthsAtIf: number[] = [];
  for (const token of tokens) {
    const { text } = token;
    const role = conditionalRole(token);
    if (role === "endif" && skippedFrom === depthsAtIf.length) skippedFrom = undefined;
    // In a table, the branches are alternatives for the same items, whose places must stay.
    else if (role && role !== "if" && role !== "endif" && depth > 0 && isInitial) skippedFrom ??= depthsAtIf.length;
    if (role === "if") depthsAtIf.push(depth);
    else if (role === "endif") depthsAtIf.pop();
    else if (role && skippedFrom === undefined) depth = depthsAtIf.at(-1) ?? depth;
    if (role || skippedFrom !== undefined) continue;
    if (depth === 0) isInitial = text === "=" || (isInitial && text !== ";");

    const opensScope = text === "{" && (current.at(-2)?.text === "extern" || current[0]?.text === "namespace");
    if (depth === 0 && (opensScope || text === "}")) current = [];
    else current.push(token);
    if (text === "{" && !opensScope) depth++;
    else if (text === "}" && depth > 0) depth--;
    else if (text === ";" && depth === 0) {
      declarations.push(current);
      current = [];
    }
  }
  return declarations;
}
