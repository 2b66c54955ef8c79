// The index of a program: every definition with its place, from one scan of each file.
import type { Call } from "@kit/code-extractor";
import { groupBy } from "../group-by.js";
import { memo } from "../memo.js";
import { createHiddenCallFinder } from "./hidden-calls.js";
import { baseName, isNamed } from "./names.js";
import { type Definition, outlineOf } from "./outline.js";
import { createCallResolver, type ResolveCall } from "./resolve-call.js";
import { openSource, type SourceFile, type Sources } from "./sources.js";

/** Where a definition starts. Flows store it. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Program {
  /** The same scans serve whatever else reads through this. */
  readonly sources: Sources;
  /** Those that could be read. */
  readonly files: readonly SourceFile[];
  readonly definitions: readonly Definition[];
  /** By a name, or any tail of a qualified one. */
  named(name: string): Definition[];
  at(place: Place): Definition | undefined;
  /** Its own `calls`, and those that only the whole program shows. */
  callsOf(definition: Definition): readonly Call[];
  readonly resolve: ResolveCall;
}

export function indexProgram(sources: Sources, paths: Iterable<string>): Program {
  const files = [...new Set(paths)].flatMap((file) => openSource(sources, file) ?? []);
  const definitions = files.flatMap((file) => outlineOf(file).definitions);
  const byName = groupBy(definitions, ({ name }) => baseName(name));
  const keyOf = ({ file, line, column }: Place): string => `${line}:${column}:${file}`;
  const byPlace = new Map(definitions.map((each) => [keyOf(placeOf(each)), each]));
  const hiddenCallsOf = createHiddenCallFinder(definitions);
  const calls = new Map<Definition, Call[]>();
  return {
    sources,
    files,
    definitions,
    named: (name) => (byName.get(baseName(name)) ?? []).filter((each) => isNamed(each.name, name)),
    at: (place) => byPlace.get(keyOf(place)),
    callsOf: (definition) => memo(calls, definition, () => [...definition.calls, ...hiddenCallsOf(definition)]),
    resolve: createCallResolver(files, definitions),
  };
}

export function placeOf({ source, startLine, startColumn }: Definition): Place {
  return { file: source.file, line: startLine, column: startColumn };
}
