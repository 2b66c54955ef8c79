// From flows as they were given to chains that can be shown.
import type { Diagnostic } from "@kit/core";
import { indexProgram, type Program } from "../../program/program.js";
import type { Sources } from "../../program/sources.js";
import { createFileLocator } from "./locate-files.js";
import { chainsOf, type FunctionPosition } from "./read-flows.js";
import { type ResolvedChain, resolveChains } from "./resolve-chains.js";

export interface PreparedChains {
  readonly program: Program;
  /** Every file that was given or named, whether or not it can be read. */
  readonly files: readonly string[];
  readonly chains: readonly ResolvedChain[];
  readonly diagnostics: readonly Diagnostic[];
}

/** `sources` must give the same text each time. A file that was scanned through it before is not scanned again. */
export function prepareChains(
  flows: unknown,
  sources: Sources,
  knownFiles: readonly string[],
  positions: readonly FunctionPosition[],
): PreparedChains {
  const read = chainsOf(flows);
  const { locate, diagnostics } = createFileLocator(sources, knownFiles);
  const chains = read.chains.map((chain) => locate({ ...chain, places: chain.places?.map(locate) }));
  const located = positions.map(locate);
  const named = [...chains, ...located, ...chains.flatMap(({ places = [] }) => places)].map(({ file }) => file);
  const files = [...new Set([...knownFiles, ...named])];
  const program = indexProgram(sources, files);
  return {
    program,
    files,
    chains: resolveChains(program, chains, located),
    diagnostics: [...read.diagnostics, ...diagnostics],
  };
}
