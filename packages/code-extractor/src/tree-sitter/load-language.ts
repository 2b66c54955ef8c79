import { createRequire } from "node:module";
import type { Result } from "@kit/core";
import { parserFor } from "@tooling/command/tree-sitter";
import type * as TreeSitter from "web-tree-sitter";
import { GRAMMARS, type Grammar } from "../language-of.js";
import type { CodeCode, LimitOptions } from "../outline.js";
import { createIndex, type FullIndex, type Questions, questionsOf } from "../source-index.js";
import { outlineOf } from "./outline-of.js";
import { RULES } from "./rules.js";

export interface LoadedLanguage extends Questions<LimitOptions> {
  readonly name: Grammar;
  indexSource(source: string, options?: LimitOptions): Result<FullIndex, CodeCode>;
}

const parsers = new Map<string, Promise<TreeSitter.Parser>>();

async function loadParser(name: Grammar): Promise<TreeSitter.Parser> {
  let wasm: string;
  let runtime: typeof TreeSitter;
  try {
    wasm = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`);
    runtime = await import("web-tree-sitter");
  } catch (cause) {
    throw new Error(
      `Reading ${name} needs two more packages. Run: npm install web-tree-sitter @vscode/tree-sitter-wasm`,
      { cause },
    );
  }
  return parserFor(runtime, wasm);
}

/**
 * Loads a grammar, once, and gives the functions of the main entry for that language.
 * Rejects, saying what to install, when the optional peers are missing.
 */
export async function loadLanguage(name: Grammar): Promise<LoadedLanguage> {
  if (!GRAMMARS.includes(name))
    throw new RangeError(`loadLanguage: name must be one of ${GRAMMARS.join(", ")}, got "${name}".`);
  const loading = parsers.get(name) ?? loadParser(name);
  parsers.set(name, loading);
  const parser = await loading;
  const indexSource = (source: string, options: LimitOptions = {}): Result<FullIndex, CodeCode> =>
    createIndex(source, options, () => outlineOf(parser, source, RULES[name]));
  return { name, indexSource, ...questionsOf(indexSource) };
}
