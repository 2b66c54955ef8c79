import { type FullIndex, indexSource } from "@kit/code-extractor";
import { createLineIndex, type LineIndex } from "@kit/core";
import { memo } from "../memo.js";

/** The text of a file, or undefined for one that is not known. The path may come from a model. */
export type Sources = (file: string) => string | undefined;

export interface SourceFile {
  readonly file: string;
  readonly text: string;
  readonly language: "c" | "cpp";
  readonly lines: LineIndex;
  /** Scanned on first use. Undefined for a file past the size limit. */
  code(): FullIndex | undefined;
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

export const C_FILE = /\.(?:c|cc|cpp|cxx|c\+\+|cu|ino|cppm|ixx|h|hh|hpp|hxx|h\+\+|cuh|ipp|tpp|tcc|inl)$/i;

function sourceFile(file: string, text: string): SourceFile {
  // A header may be either, and the C++ scanner reads C headers too.
  const language = C_FILE.test(file) && !/\.c$/i.test(file) ? "cpp" : "c";
  let index: ReturnType<typeof indexSource> | undefined;
  return {
    file,
    text,
    language,
    lines: createLineIndex(text),
    code(): FullIndex | undefined {
      index ??= indexSource(text, { language });
      return index.ok ? index.value : undefined;
    },
  };
}

const frozenSources = new WeakSet<Sources>();

/** Asks for each file once, so that one run sees one state of it. Freezing twice keeps the scans of the first. */
export function frozen(sources: Sources): Sources {
  if (frozenSources.has(sources)) return sources;
  const texts = new Map<string, { text: string | undefined }>();
  const once: Sources = (file) => memo(texts, file, () => ({ text: sources(file) })).text;
  frozenSources.add(once);
  return once;
}
