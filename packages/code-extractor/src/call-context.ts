import { ok, quote, type Result } from "@kit/core";
import { checkLine, countUpTo, textStart } from "./lines.js";
import { type Call, type CodeCode, isNamed, refuse } from "./outline.js";
import type { Scanned } from "./scanned.js";

export interface CallTarget {
  /** Any line of the call. */
  readonly line: number;
  /** Chooses among the calls on that line. Without it, the one that reaches furthest is taken. */
  readonly callee?: string;
  /** Lines before and after the call. Default 2. */
  readonly context?: number;
}

export interface CallContext {
  /** Of `text`, with the context. */
  readonly startLine: number;
  readonly endLine: number;
  readonly text: string;
  readonly call: Call;
}

export function callContext(
  scanned: Scanned,
  calls: readonly Call[],
  { line, callee, context = 2 }: CallTarget,
): Result<CallContext, CodeCode> {
  if (!Number.isInteger(context) || context < 0)
    throw new RangeError(`extractCallContext: context must be 0 or more, got ${context}.`);
  const outside = checkLine(scanned, line);
  if (outside) return outside;
  let call: Call | undefined;
  for (let i = countUpTo(calls, line, (each) => each.line) - 1; i >= 0; i--) {
    const each = calls[i] as Call;
    if (call && each.line < call.line) break;
    if (each.endLine >= (call?.endLine ?? line) && (callee === undefined || isNamed(each.callee, callee))) call = each;
  }
  if (!call)
    return refuse("no-call", `There is no call${callee === undefined ? "" : ` of ${quote(callee)}`} on line ${line}.`, {
      line,
    });

  const { source, lines } = scanned;
  const [startLine, endLine] = [Math.max(1, call.line - context), Math.min(lines.lineCount(), call.endLine + context)];
  const shown: string[] = [];
  for (let n = startLine; n <= endLine; n++) {
    shown.push(
      `${n}: ${n >= call.line && n <= call.endLine ? ">>>" : "   "} ${source.slice(textStart(scanned, n), lines.lineEnd(n))}`,
    );
  }
  return ok({ startLine, endLine, text: shown.join("\n"), call });
}
