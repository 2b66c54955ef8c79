import { readFileSync, statSync } from "node:fs";
import { ok, quote, type Result } from "@kit/core";
import { decodeUtf8, describeFileError, resolveInside } from "@tooling/command";
import { LRUCache } from "lru-cache";
import { indexSource } from "../c/index-source.js";
import { type Grammar, languageOf } from "../language-of.js";
import { type CodeCode, MAX_LENGTH, refuse } from "../outline.js";
import type { FullIndex, SourceIndex } from "../source-index.js";

export type FileCode = CodeCode | "outside-root" | "file-not-found" | "unreadable-file" | "not-utf8" | "no-grammar";

export interface ExtractorOptions {
  /** No file outside this folder is read, also not through a symbolic link. */
  readonly root: string;
  /** Of one file. Default 64 MiB. */
  readonly maxBytes?: number;
  /** Of the cache, which counts four times a file's size for its text and index. Default 256 MiB. */
  readonly maxCacheBytes?: number;
  /** What `loadLanguage` of `/tree-sitter` gave, for files in other languages than C and C++. */
  readonly languages?: readonly {
    readonly name: Grammar;
    indexSource(source: string, options: { maxLength: number }): Result<SourceIndex, CodeCode>;
  }[];
}

type Questions = Omit<SourceIndex, "source" | "listDefinitions">;
type OfFile<Question> = Question extends (...args: infer Args) => Result<infer T, CodeCode>
  ? (file: string, ...args: Args) => Result<T, FileCode>
  : never;

/** The four functions, with a path in place of the source. The extension tells the language. */
export type Extractor = { readonly [Name in keyof Questions]: OfFile<Questions[Name]> } & {
  /** The file's index, which has its text as `source`. One from a language of your own is given as you made it. */
  open(file: string): Result<FullIndex, FileCode>;
  stats(): { readonly hits: number; readonly misses: number; readonly files: number; readonly bytes: number };
};

export function createExtractor({
  root,
  maxBytes = MAX_LENGTH,
  maxCacheBytes = 4 * MAX_LENGTH,
  languages = [],
}: ExtractorOptions): Extractor {
  const cache = new LRUCache<string, { stamp: string; index: Result<FullIndex, FileCode> }>({
    maxSize: maxCacheBytes,
  });
  const counts = { hits: 0, misses: 0 };

  function scan(path: string): Result<FullIndex, FileCode> {
    const text = decodeUtf8(readFileSync(path), true);
    if (!text.ok) return text;
    const language = languageOf(path);
    const options = { maxLength: maxBytes };
    const index =
      language === "c" || language === "cpp"
        ? indexSource(text.value, { ...options, language })
        : languages.find(({ name }) => name === language)?.indexSource(text.value, options);
    if (!index)
      return refuse(
        "no-grammar",
        `This is ${language}. Pass the result of loadLanguage("${language}") in the option languages.`,
      );
    return index.ok ? ok(index.value as FullIndex, text.diagnostics) : index;
  }

  function open(file: string): Result<FullIndex, FileCode> {
    try {
      const path = resolveInside(root, file);
      if (path === undefined) return refuse("outside-root", `${quote(file, 200)} is outside the root folder.`);
      const stats = statSync(path, { bigint: true });
      if (!stats.isFile()) return refuse("unreadable-file", `${quote(file, 200)} is not a file.`);
      if (stats.size > maxBytes)
        return refuse("too-large", `The file is over the limit of ${maxBytes} bytes (option maxBytes).`);
      const stamp = `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}`;
      let entry = cache.get(path);
      counts[entry?.stamp === stamp ? "hits" : "misses"]++;
      if (entry?.stamp !== stamp) {
        entry = { stamp, index: scan(path) };
        cache.set(path, entry, { size: Math.max(1, 4 * Number(stats.size)) });
      }
      return entry.index;
    } catch (error) {
      const missing = /^(?:ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? "");
      return refuse(
        missing ? "file-not-found" : "unreadable-file",
        `Cannot read ${quote(file, 200)}: ${describeFileError(error)}.`,
      );
    }
  }

  function ask<T>(file: string, question: (index: SourceIndex) => Result<T, CodeCode>): Result<T, FileCode> {
    const index = open(file);
    const result = index.ok ? question(index.value) : index;
    const diagnostics = [...(index.ok ? index.diagnostics : []), ...result.diagnostics];
    return { ...result, diagnostics: diagnostics.map((each) => ({ ...each, file })) };
  }

  return {
    open,
    listFunctions: (file) => ask(file, (index) => index.listFunctions()),
    extractFunction: (file, target) => ask(file, (index) => index.extractFunction(target)),
    extractCallContext: (file, target) => ask(file, (index) => index.extractCallContext(target)),
    findCalls: (file, callee) => ask(file, (index) => index.findCalls(callee)),
    stats: () => ({ ...counts, files: cache.size, bytes: cache.calculatedSize }),
  };
}
