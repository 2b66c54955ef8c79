import type { Call, CallSpan, Span } from "./outline.js";

export interface PlacedCalls {
  readonly all: readonly Call[];
  readonly byFunction: ReadonlyMap<Span, readonly Call[]>;
}

/** The caller is the innermost function around a call. Signatures that share one body all have its calls. */
export function placeCalls(
  calls: readonly CallSpan[],
  functions: readonly Span[],
  lineAt: (offset: number) => number,
): PlacedCalls {
  const byFunction = new Map(functions.map((span): [Span, Call[]] => [span, []]));
  const around: Span[] = [];
  let next = 0;
  const all = calls.map(({ name, start, end, member }) => {
    for (let span = functions[next]; span && span.start <= start; span = functions[++next]) around.push(span);
    while ((around.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= start) around.pop();
    const caller = around.at(-1);
    const call: Call = {
      callee: name,
      line: lineAt(start),
      endLine: lineAt(end - 1),
      ...(caller && { caller: caller.name }),
      ...(member && { member }),
    };
    for (let i = around.length - 1; caller && around[i]?.end === caller.end; i--)
      byFunction.get(around[i] as Span)?.push(call);
    return call;
  });
  return { all, byFunction };
}
