import { type Diagnostic, estimateTokens, ok, quote, type Result, type TokenCounter } from "@kit/core";
import { checkLine, countUpTo, textStart } from "./lines.js";
import { nearestNames } from "./nearest-names.js";
import { type CodeCode, type FunctionRange, isNamed, refuse } from "./outline.js";
import type { Located, Scanned } from "./scanned.js";
import { type Excerpt, shorten } from "./shorten.js";

/**
 * `line` is any line of the function. With both, it chooses among the definitions of that name.
 * With `column`, the function is the one that starts just there.
 */
export type FunctionTarget =
  | { readonly name: string; readonly line?: number; readonly column?: number }
  | { readonly name?: string; readonly line: number; readonly column?: number };

export interface TokenBudget {
  /** Neither `text` nor `numbered` goes over it. What is kept is the signature, the end, and the lines around `line`. */
  readonly maxTokens?: number;
  /** Default: `estimateTokens` of `@kit/core`. */
  readonly countTokens?: TokenCounter;
}

export interface ExtractedFunction extends FunctionRange, Excerpt {}

export function cutFunction(
  scanned: Scanned,
  target: FunctionTarget & TokenBudget,
): Result<ExtractedFunction, CodeCode> {
  const { name, line, column, maxTokens, countTokens = estimateTokens } = target;
  if (name === undefined && line === undefined) throw new TypeError("extractFunction: give a name or a line.");
  if (maxTokens !== undefined && !(maxTokens >= 1))
    throw new RangeError(`extractFunction: maxTokens must be 1 or more, got ${maxTokens}.`);
  const found = line === undefined ? byName(scanned, name as string) : byLine(scanned, line, name, column);
  if (!found.ok) return found;
  const { startLine, endLine } = found.value;
  const diagnostics = [
    ...found.diagnostics,
    ...scanned.warnings.filter((each) => (each.line ?? startLine) >= startLine && (each.line ?? endLine) <= endLine),
  ];

  const excerpt = shorten(textOf(scanned, found.value), startLine, line ?? startLine, maxTokens, countTokens);
  if (!excerpt)
    return refuse(
      "budget-too-small",
      `Not even one line of ${quote(found.value.name)} fits in ${maxTokens} tokens (option maxTokens).`,
      { line: startLine },
    );
  for (const gap of excerpt.omitted ?? []) {
    diagnostics.push({
      code: "shortened",
      severity: "warning",
      message: `Left out lines ${gap.startLine}-${gap.endLine} to fit ${maxTokens} tokens.`,
      line: gap.startLine,
    });
  }
  return ok({ name: found.value.name, startLine, endLine, ...excerpt }, diagnostics);
}

/** `TEST(a,b)` also finds `TEST(a, b)`. */
function answersTo({ name: full, macro }: Located, name: string): boolean {
  return macro ? isNamed(full.replaceAll(" ", ""), name.replace(/\s/g, "")) : isNamed(full, name);
}

function byName(scanned: Scanned, name: string): Result<Located, CodeCode> {
  const named = scanned.functions.filter((each) => answersTo(each, name));
  const first = named.find((each) => each.name === name) ?? named[0];
  if (!first) {
    const nearest = nearestNames(
      name,
      scanned.functions.map((each) => each.name),
    );
    const hint =
      nearest.length > 0
        ? `The nearest: ${nearest.map((each) => quote(each, 80)).join(", ")}.`
        : "The source defines none.";
    return refuse("unknown-function", `There is no function ${quote(name, 80)}. ${hint}`);
  }
  const others = named.filter((each) => each !== first).map((each) => each.startLine);
  const message = `${quote(name, 80)} is also defined at line ${others.slice(0, 100).join(", ")}${others.length > 100 ? ", …" : ""}. Give a line to choose.`;
  const twice: Diagnostic<CodeCode> = { code: "defined-twice", severity: "warning", message, line: first.startLine };
  return ok(first, others.length > 0 ? [twice] : []);
}

/** The innermost function on the line or, of two side by side, the first. */
function byLine(
  scanned: Scanned,
  line: number,
  name: string | undefined,
  column: number | undefined,
): Result<Located, CodeCode> {
  const outside = checkLine(scanned, line);
  if (outside) return outside;
  const { functions } = scanned;
  const start = column === undefined ? undefined : scanned.lines.lineStart(line) + column - 1;
  let found: Located | undefined;
  for (let i = countUpTo(functions, line, (each) => each.startLine) - 1; i >= 0; i--) {
    const each = functions[i] as Located;
    if (found && each.startLine < found.startLine) break;
    if (start !== undefined && each.start !== start) continue;
    if (each.endLine >= line && (name === undefined || answersTo(each, name))) found = each;
  }
  return found
    ? ok(found)
    : refuse(
        "no-function",
        `Line ${line} is not in a function${name === undefined ? "" : ` named ${quote(name, 80)}`}.`,
        { line },
      );
}

/** The function's whole lines, without the part of them that belongs to a neighbour. */
function textOf(scanned: Scanned, { start, end, startLine, endLine }: Located): string {
  const { source, lines, functions } = scanned;
  const upToEnd = countUpTo(functions, endLine, (each) => each.startLine);
  const before = functions[countUpTo(functions, start - 1, (each) => each.start) - 1];
  const shares = {
    start: before?.endLine === startLine && before.end <= start,
    end: (functions[upToEnd - 1] as Located).start >= end,
  };
  return source.slice(shares.start ? start : textStart(scanned, startLine), shares.end ? end : lines.lineEnd(endLine));
}
