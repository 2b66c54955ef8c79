import { indexSource, type SourceIndex } from "@kit/code-extractor";
import { createLineIndex, type LineIndex } from "@kit/core";
import { memo } from "./memo.js";

/** The text of a file, or undefined for one that is not known. The path may come from a model. */
export type Sources = (file: string) => string | undefined;

export interface SourceFile {
  readonly text: string;
  readonly lines: LineIndex;
  /** Scanned on first use. Undefined for a file past the size limit. */
  code(): SourceIndex | undefined;
}

const indexes = new WeakMap<Sources, Map<string, SourceFile>>();

/** A file with its line index, which is kept for as long as `sources` lives and gives the same text. */
export function openSource(sources: Sources, file: string): SourceFile | undefined {
  const text = sources(file);
  if (typeof text !== "string") return undefined;
  const known = memo(indexes, sources, () => new Map<string, SourceFile>());
  if (known.get(file)?.text !== text) known.set(file, sourceFile(file, text));
  return known.get(file);
}

export const C_FILE = /\.(?:c|h|cc|cpp|cxx|hh|hpp|hxx)$/i;

export function sourceFile(file: string, text: string): SourceFile {
  let index: ReturnType<typeof indexSource> | undefined;
  return {
    text,
    lines: createLineIndex(text),
    code(): SourceIndex | undefined {
      index ??= indexSource(text, { language: C_FILE.test(file) && !/\.c$/i.test(file) ? "cpp" : "c" });
      return index.ok ? index.value : undefined;
    },
  };
}

/** `close` of `net::Socket::close`. */
export function baseName(name: string): string {
  return name.slice(name.lastIndexOf(":") + 1);
}
