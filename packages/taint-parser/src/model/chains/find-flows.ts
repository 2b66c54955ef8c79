import { capDiagnostics, type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { type Definition, outlineOf } from "../../program/outline.js";
import { indexProgram, type Program, placeOf } from "../../program/program.js";
import { buildCallGraph, definitionsOf, rootsOf, search } from "./call-graph.js";
import { createPathFinder, type Paths } from "./find-paths.js";
import { mayBeCalledByPointer, nameDefinitions, nameUnscannedCode, scanProblemsOf } from "./not-shown.js";
import type { Flow } from "./read-flows.js";
import { callsSink, checkSinks, findSinkCalls, type SinkCall } from "./sink-calls.js";

export interface FindFlowsOptions {
  readonly sinks: readonly string[];
  /** Default: the functions that nothing calls, and one of each cycle of recursion that nothing else calls. */
  readonly entries?: readonly string[];
  /** Every call of a sink gets its shortest chain before any gets a second. Default 1,000. */
  readonly maxChains?: number;
}

interface Search {
  readonly call: SinkCall;
  readonly paths: Paths;
  readonly found: Definition[][];
}

/**
 * The call chains from entry points to each call of a sink, in `files`: source text by path. Every definition on a
 * path to a sink is in a chain, or else named in a diagnostic. Function pointers are not followed.
 */
export function findFlows(
  files: Readonly<Record<string, string>> | ReadonlyMap<string, string>,
  options: FindFlowsOptions,
): Result<Flow[]> {
  const texts: ReadonlyMap<string, string> = files instanceof Map ? files : new Map(Object.entries(files));
  return findFlowsIn(
    indexProgram((file) => texts.get(file), texts.keys()),
    options,
  );
}

export function findFlowsIn(program: Program, { sinks, entries, maxChains = 1000 }: FindFlowsOptions): Result<Flow[]> {
  if (!(maxChains >= 1)) throw new RangeError(`findFlows: maxChains must be 1 or more, got ${maxChains}.`);
  const unknown = entries?.find((name) => program.named(name).length === 0);
  if (unknown !== undefined)
    return fail({
      code: "unknown-entry",
      severity: "error",
      message: `No file defines the entry point ${quote(unknown, 80)}.`,
    });

  const vertexOf = buildCallGraph(program);
  const sinkCalls = findSinkCalls(program, sinks);
  const toSinks = search(
    sinkCalls.map(({ holder }) => vertexOf(holder)),
    "callers",
  );
  const starts = entries?.flatMap((name) => program.named(name).map(vertexOf)) ?? rootsOf(toSinks.keys());
  const fromEntries = search(starts, "callees");
  const isReached = (definition: Definition): boolean => fromEntries.has(vertexOf(definition));

  const pathsTo = createPathFinder(fromEntries, entries !== undefined && starts.length > 1);
  const searches = sinkCalls
    .filter(({ holder }) => isReached(holder))
    .map((call): Search => ({ call, paths: pathsTo(vertexOf(call.holder)), found: [] }));
  const capped = takeInTurns(searches, maxChains);

  const onPath = definitionsOf(toSinks.keys());
  const shown = new Set(searches.flatMap(({ found }) => found.flat()));
  const unreached = onPath.filter((each) => !isReached(each));
  return ok(searches.filter(({ found }) => found.length > 0).map(flowOf), [
    ...capDiagnostics([
      ...program.files.flatMap(scanProblemsOf),
      ...checkSinks(program, sinks, sinkCalls),
      ...unreachedSinks(
        program,
        sinks,
        sinkCalls.filter(({ holder }) => !isReached(holder)),
      ),
      ...capped,
    ]),
    ...nameDefinitions(
      onPath.filter((each) => isReached(each) && !shown.has(each)),
      "Raise maxChains.",
    ),
    ...nameDefinitions(
      mayBeCalledByPointer(
        program,
        unreached.filter(({ macro }) => !macro),
      ),
      "It may be called through a pointer: make it an entry point.",
    ),
    ...nameDefinitions(
      unreached.filter(({ macro }) => macro),
      "A macro defines it, so its callers are not known: make it an entry point.",
    ),
    ...nameUnscannedCode(program, sinks, new Set(onPath)),
  ]);
}

/** Fills each search's `found`, and warns when some were left out. */
function takeInTurns(searches: readonly Search[], maxChains: number): Diagnostic[] {
  let count = 0;
  let incomplete = 0;
  for (let open = searches; open.length > 0; ) {
    open = open.filter(({ paths, found }) => {
      const next = paths.next();
      const isFull = count >= maxChains;
      if (next.done ? next.value === "gave up" : isFull) incomplete++;
      if (next.done || isFull) return false;
      count++;
      found.push(next.value);
      return true;
    });
  }
  if (incomplete === 0) return [];
  const empty = searches.filter(({ found }) => found.length === 0).length;
  const message = `Stopped at ${count} chains (option maxChains is ${maxChains}). ${incomplete} of ${searches.length} sink calls may have more, and ${empty} have none.`;
  return [{ code: "chains-capped", severity: "warning", message }];
}

function flowOf({ call: { holder, line, sink }, found }: Search): Flow {
  return {
    vd: { file: holder.source.file, line, sink },
    chains: found.map((path) => [...path.map(({ name }) => name), sink]),
    definitions: found.map((path) => path.map(placeOf)),
  };
}

function unreachedSinks(program: Program, sinks: readonly string[], unreached: readonly SinkCall[]): Diagnostic[] {
  const warning = (message: string, file: string, line: number): Diagnostic => ({
    code: "sink-unreached",
    severity: "warning",
    message,
    file,
    line,
  });
  return [
    ...program.files.flatMap((source) =>
      outlineOf(source)
        .looseCalls.filter((call) => sinks.some((sink) => callsSink(call, sink)))
        .map(({ callee, line }) =>
          warning(`This call of ${callee} is in no function, and was left out.`, source.file, line),
        ),
    ),
    ...unreached.map(({ holder, line, sink }) =>
      warning(
        `No entry point reaches this call of ${sink} in ${holder.name}, but for function pointers. It was left out.`,
        holder.source.file,
        line,
      ),
    ),
  ];
}
