// The first stage: every function of a program as a `Body`, or as the reason why it has none.
import { includedPaths } from "../../program/includes.js";
import { type Definition, outlineOf } from "../../program/outline.js";
import { createPathMatcher } from "../../program/paths.js";
import type { Program } from "../../program/program.js";
import type { SourceFile } from "../../program/sources.js";
import type { OnProgress } from "../progress.js";
import { type Definition as MacroBody, withoutDeadBranches } from "./conditionals.js";
import { childrenOf, type Parse } from "./grammar.js";
import { Macros } from "./macros.js";
import { PRELUDE, TEE_PARAMETER } from "./prelude.js";
import { headOf, readBody } from "./read-body.js";
import { readExpression } from "./read-expression.js";
import { readStatement } from "./read-statement.js";
import { Declared, Scope } from "./scope.js";
import { splitFile } from "./split-file.js";
import type { Body, Variable } from "./syntax.js";
import { guessDeclaration, withoutDecorations } from "./tidy.js";
import { type Token, tokenize } from "./tokens.js";
import { Unreadable } from "./unreadable.js";

const READERS = { expression: readExpression, statement: readStatement };
const DECLARES = /^(?:declaration|type_definition|(?:struct|union|enum)_specifier)$/;
const PACKED = /^(?:_*packed_*|[A-Z_]*PACKED[A-Z_]*)$/;
const MAIN_FILE = /\.(?:c|cc|cpp|cxx|c\+\+|cu|ino)$/i;

export interface UnknownMacro {
  readonly name: string;
  readonly file: string;
  readonly line: number;
}

/** What a compiler would be told. */
export interface Build {
  /** As `-D` gives them, for all files and by file. */
  readonly defines?: Readonly<Record<string, string>>;
  readonly definesByFile?: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

export interface ParsedProgram {
  /** The branches of an `#if` that were left out of a body, since they do not parse. */
  readonly lostBranches: ParsedProgram["unread"];
  readonly bodies: ReadonlyMap<Definition, Body>;
  readonly unread: readonly { readonly definition: Definition; readonly problem: Unreadable }[];
  /** Macros that the program does not define, and whose meaning was guessed. */
  readonly guessed: readonly UnknownMacro[];
  /** The globals that have an initial value, and the file of each. */
  readonly initialised: ReadonlyMap<Variable, string>;
}

/** `hasRule`: a macro of that name is not expanded. */
export function readProgram(
  program: Program,
  parse: Parse,
  hasRule: (name: string) => boolean,
  build: Build = {},
  onProgress?: OnProgress,
): ParsedProgram {
  const functionsOf = (source: SourceFile): Definition[] =>
    outlineOf(source).definitions.filter(({ kind }) => kind === "function");
  const names = new Set(program.files.flatMap(functionsOf).map(({ name }) => name));
  const declared = new Declared((name) => names.has(name));
  const macros = new Macros((name) => names.has(name) || hasRule(name));
  const { order, included } = orderByIncludes(program.files.filter((source) => source.code()));

  // A header is read once, with the macros that all files are built with.
  const [first = {}, ...others] = Object.values(build.definesByFile ?? {});
  const common = Object.fromEntries(
    Object.entries(first).filter(([name, body]) => others.every((each) => each[name] === body)),
  );
  const ofHeaders = new Map<string, MacroBody>();
  const spelled = (body: MacroBody): string | undefined => (body ? body.map(({ text }) => text).join(" ") : undefined);
  const files = order.map((source) => {
    const isShared = included.has(source) || !MAIN_FILE.test(source.file);
    const given = new Map(
      Object.entries({ ...(isShared && common), ...build.definesByFile?.[source.file], ...build.defines }),
    );
    // The command line's macros stand at the head of each file.
    const head = [...given]
      .flatMap(([name, body]) => tokenize(`#define ${name} ${body.replace(/[\r\n]/g, " ")}`))
      .map((token) => ({ ...token, start: -1 }));
    const { tokens, macros: known } = withoutDeadBranches(
      [...head, ...tokenize(source.text)],
      (name) => ofHeaders.get(name),
      new Set(given.keys()),
    );
    // Two headers that differ on a macro leave it open.
    for (const [name, body] of isShared ? known : [])
      ofHeaders.set(
        name,
        !body || (ofHeaders.has(name) && spelled(ofHeaders.get(name)) !== spelled(body)) ? undefined : body,
      );
    macros.read(source.file, tokens, isShared);
    const scopeFor = (result?: Variable): Scope => new Scope(declared, source.file, isShared, READERS, result);
    return { ...splitFile(source, tokens, functionsOf(source)), scopeFor, packings: packingsIn(tokens) };
  });
  declare(tokenize(PRELUDE), new Scope(declared, "", true, READERS), macros, parse, false);
  for (const { declarations, functions, scopeFor, packings } of files)
    for (const tokens of [...declarations, ...functions.map((each) => headOf(each.tokens))]) {
      const isPacked = packings.findLast(({ start }) => start < (tokens[0]?.start ?? 0))?.isPacked ?? false;
      if (tokens.at(-2)?.text !== TEE_PARAMETER) declare(tokens, scopeFor(), macros, parse, isPacked);
    }

  const bodies = new Map<Definition, Body>();
  const unread: ParsedProgram["unread"][number][] = [];
  const lostBranches: typeof unread = [];
  const guessed: UnknownMacro[] = declared.unknownLengths;
  const total = files.reduce((sum, { functions }) => sum + functions.length, 0);
  let done = 0;
  for (const { functions, scopeFor } of files) {
    for (const { definition, tokens } of functions) {
      onProgress?.(done++, total);
      // It lies in a branch that is not built.
      if (tokens.length === 0) continue;
      try {
        const read = readBody(definition, tokens, { parse, macros, scopeFor });
        bodies.set(definition, read.body);
        if (read.lost) lostBranches.push({ definition, problem: read.lost });
        for (const { text: name, line } of read.guessed)
          if (!hasRule(name)) guessed.push({ name, file: definition.source.file, line });
      } catch (problem) {
        if (!(problem instanceof Unreadable)) throw problem;
        unread.push({ definition, problem });
      }
    }
  }
  return { bodies, unread, lostBranches, guessed, initialised: declared.initialised };
}

/** Each `#pragma pack`. */
function packingsIn(tokens: readonly Token[]): { start: number; isPacked: boolean }[] {
  return tokens.flatMap(({ directive, start }) =>
    directive?.[1]?.text === "pack" ? { start, isPacked: directive.some(({ text }) => text === "1") } : [],
  );
}

/** What can be read of a declaration is kept. The names of the rest count as unknown. */
function declare(written: Token[], scope: Scope, macros: Macros, parse: Parse, isPacked: boolean): void {
  const read = (tokens: Token[], isLastTry: boolean): boolean =>
    parse(tokens, (parsed) => {
      if (!parsed || (parsed.root.hasError && !isLastTry)) return false;
      scope.use(parsed);
      for (const node of childrenOf(parsed.root)) if (DECLARES.test(node.type)) scope.statement(node);
      return true;
    });
  try {
    const expanded = macros.expand(written, scope.file);
    scope.isPacked = isPacked || expanded.some(({ text }) => PACKED.test(text));
    const tokens = withoutDecorations(expanded);
    if (!read(tokens, false)) read(guessDeclaration(tokens), true);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
  }
}

/** Each file comes after those that it includes, so that their types and constants are known. */
function orderByIncludes(files: readonly SourceFile[]): { order: SourceFile[]; included: Set<SourceFile> } {
  const byPath = new Map(files.map((source) => [source.file, source]));
  const match = createPathMatcher(byPath.keys());
  const order: SourceFile[] = [];
  const included = new Set<SourceFile>();
  const seen = new Set<SourceFile>();
  // A header that nothing seems to include may come in by a compiler's flag.
  const pending = files
    .toSorted((a, b) => Number(MAIN_FILE.test(a.file)) - Number(MAIN_FILE.test(b.file)))
    .map((source) => ({ source, isReady: false }))
    .reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { source, isReady } = next;
    if (isReady) order.push(source);
    if (seen.has(source)) continue;
    seen.add(source);
    pending.push({ source, isReady: true });
    for (const path of includedPaths(source.text).flatMap(match).reverse()) {
      included.add(byPath.get(path) as SourceFile);
      pending.push({ source: byPath.get(path) as SourceFile, isReady: false });
    }
  }
  return { order, included };
}
