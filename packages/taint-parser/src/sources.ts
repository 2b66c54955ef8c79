import { createLineIndex, type LineIndex } from "@kit/core";

/** The text of a file, or undefined for one that is not known. The path may come from a model. */
export type Sources = (file: string) => string | undefined;

export interface SourceFile {
  readonly text: string;
  readonly lines: LineIndex;
}

const indexes = new WeakMap<Sources, Map<string, SourceFile>>();

/** A file with its line index, which is kept for as long as `sources` lives and gives the same text. */
export function openSource(sources: Sources, file: string): SourceFile | undefined {
  const text = sources(file);
  if (typeof text !== "string") return undefined;
  const known = indexes.get(sources) ?? new Map<string, SourceFile>();
  indexes.set(sources, known);
  if (known.get(file)?.text !== text) known.set(file, { text, lines: createLineIndex(text) });
  return known.get(file);
}
