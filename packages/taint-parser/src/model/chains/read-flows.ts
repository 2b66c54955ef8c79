import type { Diagnostic } from "@kit/core";
import * as z from "zod";
import type { Place } from "../../program/program.js";

const line = z.int().min(1);
const lines = z.union([line, z.array(line).min(1)]);
const names = z.array(z.string().min(1)).min(1);
const detailed = z.object({
  function_chain: names,
  function_call_line: z.array(z.union([z.number(), z.array(z.number())]).nullable()).optional(),
});
const flowShape = z.object({
  vd: z.object({ file: z.string(), line: lines, sink: z.string().min(1), param_index: z.int().nullish() }),
  chains: z.union([z.array(z.union([names, detailed])), detailed]),
  // Another tool may have a key of this name, for something else.
  definitions: z
    .array(z.array(z.object({ file: z.string(), line, column: line })))
    .optional()
    .catch(undefined),
});

export const positionsShape = z.array(z.object({ name: z.string(), file: z.string(), line }));
export type FunctionPosition = z.infer<typeof positionsShape>[number];

type Chain =
  | readonly string[]
  | {
      readonly function_chain: readonly string[];
      readonly function_call_line?: readonly (number | readonly number[] | null)[];
    };

/** One dangerous call, and the chains of functions that reach it. */
export interface Flow {
  readonly vd: {
    readonly file: string;
    readonly line: number | readonly number[];
    readonly sink: string;
    readonly param_index?: number | null;
  };
  readonly chains: readonly Chain[] | Exclude<Chain, readonly string[]>;
  /** For each chain, where each of its functions is defined. `findFlows` gives it, since names repeat. */
  readonly definitions?: readonly (readonly Place[])[];
}

export interface ChainToSink {
  /** It ends with the sink. */
  readonly names: readonly string[];
  readonly places: readonly Place[] | undefined;
  /** The line on which each function calls the next, where the flow says. */
  readonly callLines: readonly (number | undefined)[];
  readonly file: string;
  readonly lines: readonly [number, ...number[]];
  readonly sink: string;
  readonly argument: number | undefined;
}

/** A flow that cannot be read is an error, and the others still count. */
export function chainsOf(flows: unknown): { chains: ChainToSink[]; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const refuse = (message: string, path: (string | number)[]): [] => {
    diagnostics.push({
      code: "bad-flow",
      severity: "error",
      message: `Expected flows as [{ vd: { file, line, sink }, chains }]. ${message}.`,
      path,
    });
    return [];
  };
  const chains = (Array.isArray(flows) ? flows : refuse("This is not an array", [])).flatMap(
    (flow: unknown, i): ChainToSink[] => {
      const { data, error } = flowShape.safeParse(flow);
      if (!data)
        return refuse(error.issues[0]?.message ?? "", [i, ...((error.issues[0]?.path ?? []) as (string | number)[])]);
      const { file, sink, line: given, param_index: index } = data.vd;
      const all = Array.isArray(data.chains) ? data.chains : [data.chains];
      if (all.length === 0) return refuse("This flow has no chain", [i, "chains"]);
      return all.map((chain, at) => {
        const { function_chain: listed, function_call_line: callLines = [] } = Array.isArray(chain)
          ? { function_chain: chain }
          : chain;
        return {
          names: listed.at(-1) === sink ? listed : [...listed, sink],
          places: data.definitions?.[at],
          callLines: callLines.map((each) => [each].flat()[0] ?? undefined),
          file,
          lines: [given].flat() as [number],
          sink,
          argument: index ?? undefined,
        };
      });
    },
  );
  return { chains, diagnostics };
}
