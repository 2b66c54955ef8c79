// From the chains of a flow to the definitions that they mean.
import type { Call } from "@kit/code-extractor";
import { type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { groupBy } from "../../group-by.js";
import { baseName, isNamed } from "../../program/names.js";
import { type Definition, holdsLine } from "../../program/outline.js";
import { type Program, placeOf } from "../../program/program.js";
import { openSource } from "../../program/sources.js";
import type { ChainToSink, FunctionPosition } from "./read-flows.js";

/** A chain of names that may mean more than this many chains of definitions is not followed further. */
const MOST_READINGS = 32;
const MOST_LISTED = 5;

export interface ResolvedChain extends ChainToSink {
  /** One for each name but the sink's. */
  readonly functions: Result<readonly Definition[]>;
}

type Reading = readonly Definition[];

/** A chain that has only names may mean several, and then each of them is one. */
export function resolveChains(
  program: Program,
  chains: readonly ChainToSink[],
  positions: readonly FunctionPosition[],
): ResolvedChain[] {
  const placesByName = groupBy(positions, ({ name }) => baseName(name));
  const taken = new Set<string>();

  /** What `names[i]` may be, when it calls `next` or else holds the sink. Each clue counts if some definition fits it. */
  function candidates({ names, callLines, file, lines }: ChainToSink, i: number, next?: Definition): Reading {
    const name = names[i] as string;
    const named = program.named(name);
    const stated = callLines[i];
    const clues: ((each: Definition) => boolean | undefined)[] = [
      (each) => each.kind === "function",
      (each) =>
        placesByName.get(baseName(name))?.some((at) => at.file === each.source.file && holdsLine(each, at.line)),
      (each) => next && findCallOf(program, each, next) !== undefined,
      (each) =>
        next && each.calls.some(({ callee, line }) => line === stated && baseName(callee) === baseName(next.name)),
    ];
    return clues.reduce(
      (left, fits) => (left.length > 1 && left.some(fits) ? left.filter(fits) : left),
      next ? named : named.filter((each) => each.source.file === file && holdsLine(each, lines[0])),
    );
  }

  /** The chain is followed back from the sink, whose place is known. */
  function readingsOf(chain: ChainToSink): Result<Reading>[] {
    const { names, file, lines } = chain;
    const at = { file, line: lines[0] };
    const refuse = (code: string, message: string): Result<never> => fail({ code, severity: "error", message, ...at });
    if (!openSource(program.sources, file)?.code())
      return [refuse("source-missing", `Cannot read ${quote(file, 200)}, which has the call of ${chain.sink}.`)];
    const stated = statedDefinitions(program, chain);
    if (stated) return [ok(stated)];

    let readings: Reading[] = [[]];
    let isCapped = false;
    const warnings = new Map<number, Diagnostic>();
    for (let i = names.length - 2; i >= 0; i--) {
      const name = quote(names[i] as string, 80);
      readings = readings.flatMap((rest) => {
        const found = candidates(chain, i, rest[0]);
        if (found.length > 1)
          warnings.set(i, {
            code: "ambiguous-function",
            severity: "warning",
            message: describeAmbiguity(name, found),
            ...at,
          });
        return found.map((each) => [each, ...rest]);
      });
      const where = i === names.length - 2 ? ` around line ${lines[0]}` : "";
      if (readings.length === 0) return [refuse("function-not-found", `No definition of ${name} was found${where}.`)];
      isCapped ||= readings.length > MOST_READINGS;
      readings = readings.slice(0, MOST_READINGS);
    }
    if (warnings.size === 0) return readings.map((reading) => ok(reading));
    // Tools list such a chain once for each of its meanings.
    const fresh = readings.filter((reading) => {
      const key = JSON.stringify([reading.map(placeOf), lines, chain.sink, chain.argument]);
      return !taken.has(key) && taken.add(key);
    });
    const tooMany = `This chain's names match over ${MOST_READINGS} chains of definitions, and the rest were left out. Give function_call_line, or the functions' places.`;
    return [
      ...fresh.map((reading) => ok(reading, [...warnings.values()])),
      ...(isCapped ? [refuse("ambiguous-chain", tooMany)] : []),
    ];
  }

  return chains.flatMap((chain) => readingsOf(chain).map((functions) => ({ ...chain, functions })));
}

/** Undefined when the flow states none, or the source has changed since. */
function statedDefinitions(program: Program, { places, names }: ChainToSink): Reading | undefined {
  if (places?.length !== names.length - 1) return undefined;
  const found = places.map(program.at);
  return found.every((each, i): each is Definition => each !== undefined && isNamed(each.name, names[i] as string))
    ? found
    : undefined;
}

/** The first call in `caller` that may mean `callee`. */
export function findCallOf(program: Program, caller: Definition, callee: Definition): Call | undefined {
  const name = baseName(callee.name);
  return program
    .callsOf(caller)
    .find(
      (call) =>
        isNamed(call.callee, name) && program.resolve(caller.source, call).some((targets) => targets.includes(callee)),
    );
}

function describeAmbiguity(name: string, found: Reading): string {
  const places = found.slice(0, MOST_LISTED).map(({ source, startLine }) => `${source.file}:${startLine}`);
  return `${name} may be any of ${found.length} definitions (${places.join(", ")}${found.length > MOST_LISTED ? ", …" : ""}), so each gets a chain.`;
}
