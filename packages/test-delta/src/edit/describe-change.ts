// What a change does to the code, as far as its text tells.
import { append } from "../append.js";
import type { Change } from "./change.js";
import { codeLinesOf, languageOf, wordsIn } from "./code-lines.js";
import { type Definition, type Outline, outlineOf } from "./outline.js";
import { type Project, remembered, stemOf } from "./project.js";

export interface Described {
  readonly change: Change;
  /** Without its lines of comment, unless it has no others. */
  readonly shown: Change;
  /** Those that its lines are in. */
  readonly definitions: readonly Definition[];
  /** The names that it brings into its lines, and those that it takes out of them. */
  readonly brought: ReadonlySet<string>;
  readonly taken: ReadonlySet<string>;
  /** The names whose definitions start in its new lines, and in its old ones. */
  readonly defines: ReadonlySet<string>;
  readonly defined: ReadonlySet<string>;
  /** Those of both that it only imports. */
  readonly imports: ReadonlySet<string>;
  /** It changes only comments or spacing. */
  readonly isInert: boolean;
}

export function describeChanges(changes: readonly Change[], project: Project): Described[] {
  const byFile = new Map<string, Change[]>();
  for (const change of changes) append(byFile, change.file, change);
  const oldOutline = remembered((file) =>
    outlineOf(file, codeLinesOf(file, oldTextOf(project.read(file) ?? "", byFile.get(file) ?? []))),
  );
  return changes.map((change) => {
    const { kind, file, line, oldLine, added, removed } = change;
    const isReadable = kind === "deleted" || project.read(file) !== undefined;
    const side = (outline: Outline, first: number, lines: readonly string[]): Side =>
      isReadable
        ? sideOf(outline, first, lines.length)
        : sideOf(outlineOf(file, codeLinesOf(file, lines.join("\n"))), 1, lines.length);
    const outline = project.outline(file);
    const now = withPath(side(outline, line, added), kind === "new" || kind === "renamed" ? file : "");
    const old = withPath(
      side(oldOutline(file), oldLine, removed),
      kind === "deleted" || kind === "renamed" ? change.oldFile : "",
    );
    // Where lines were only removed, the line before them tells whose they were.
    const owners =
      added.length > 0
        ? outline.owners.slice(line - 1, line - 1 + added.length)
        : outline.owners.slice(Math.max(0, line - 2), line - 1);
    const isInert = kind === "lines" && now.code === old.code;
    const codeOf = (lines: readonly string[], { isCode }: Side): string[] => lines.filter((_, i) => isCode[i]);
    return {
      change,
      shown: isInert ? change : { ...change, added: codeOf(added, now), removed: codeOf(removed, old) },
      definitions: kind === "lines" ? [...new Set(owners)] : outline.definitions,
      brought: new Set([...now.names].filter((name) => !old.names.has(name))),
      taken: new Set([...old.names].filter((name) => !now.names.has(name))),
      defines: now.defines,
      defined: old.defines,
      imports: new Set([...now.imports, ...old.imports]),
      isInert,
    };
  });
}

interface Side {
  /** Without the space that has no meaning. */
  readonly code: string;
  /** By line. */
  readonly isCode: readonly boolean[];
  readonly names: ReadonlySet<string>;
  readonly defines: ReadonlySet<string>;
  readonly imports: readonly string[];
}

/** A file that comes or goes is a definition too, of the name that others import it by. */
function withPath(side: Side, file: string): Side {
  const words = wordsIn(stemOf(file));
  return { ...side, names: new Set([...side.names, ...words]), defines: new Set([...side.defines, ...words]) };
}

/** A string, which is kept, or the space between two tokens. */
const SPACE_OUTSIDE_STRINGS = /("[^"\n]*"?|'[^'\n]*'?|`[^`]*`?)|\s+/g;
const IMPORT = /^(?:import |from \S+ import |use )|\brequire\(/;

function sideOf({ file, lines, owners }: Outline, first: number, count: number): Side {
  const own = lines.slice(first - 1, first - 1 + count);
  const text = own
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join("\n");
  const language = languageOf(file);
  const started = own.flatMap((line, i) => {
    const owner = owners[first - 1 + i];
    return owner?.name && owner.line === first + i && !IMPORT.test(line) ? [owner.name] : [];
  });
  const imports = own.filter((line) => IMPORT.test(line)).flatMap(wordsIn);
  return {
    code: language === undefined || language === "python" ? text : text.replace(SPACE_OUTSIDE_STRINGS, "$1"),
    isCode: own.map((line) => line.trim() !== ""),
    names: new Set(wordsIn(text)),
    defines: new Set([...started, ...imports]),
    imports,
  };
}

function oldTextOf(text: string, changes: readonly Change[]): string {
  const lines = text.split("\n");
  let next = 0;
  const parts = changes
    .filter(({ added, removed }) => added.length + removed.length > 0)
    .flatMap(({ line, added, removed }) => {
      const kept = lines.slice(next, line - 1);
      next = line - 1 + added.length;
      return [kept, removed];
    });
  return [...parts, lines.slice(next)].flat().join("\n");
}
