// The project's own files that a file imports.
import { type Language, languageOf } from "./code-lines.js";
import { foldersAbove, joinPath, type Project } from "./project.js";

type Reader = (code: string, file: string, project: Project) => string[];

const READERS: Readonly<Record<Language, Reader>> = { javascript, python, go, rust };

const MOST_FILES = 3000;

/** These files, and all that they import, directly or not. */
export function withImports(files: readonly string[], project: Project): Set<string> {
  const found = new Set(files);
  for (const file of found) if (found.size < MOST_FILES) for (const next of importsOf(file, project)) found.add(next);
  return found;
}

export function importsOf(file: string, project: Project): ReadonlySet<string> {
  const language = languageOf(file);
  const found =
    project.imports.get(file) ??
    new Set(language && READERS[language](project.outline(file).lines.join("\n"), file, project));
  project.imports.set(file, found);
  return found;
}

const SPECIFIER = /\b(?:from|import|require)\s?\(?['"]([^'"\n]+)['"]/g;
const ENDINGS = [
  "",
  ".ts",
  ".js",
  ".tsx",
  ".jsx",
  ".mts",
  ".mjs",
  ".cts",
  ".cjs",
  ".json",
  "/index.ts",
  "/index.js",
  "/index.tsx",
];
/** By habit these stand for the source folder. */
const ALIAS = /^(?:[@~]\/|#\/?|src\/)/;

function javascript(code: string, file: string, project: Project): string[] {
  const sourceFolder = joinPath(project.folder, "src");
  return [...code.matchAll(SPECIFIER)].flatMap(([, specifier = ""]) => {
    const isRelative = specifier.startsWith(".");
    if (!isRelative && !ALIAS.test(specifier)) return [];
    const path = isRelative ? joinPath(file, "..", specifier) : joinPath(sourceFolder, specifier.replace(ALIAS, ""));
    // TypeScript is imported by the name of what it compiles to, and a package's folder by its `main`.
    const stems = [path, path.replace(/\.[cm]?jsx?$/, ""), joinPath(path, "src")];
    return stems.flatMap((stem) => ENDINGS.map((ending) => joinPath(stem + ending))).find(project.has) ?? [];
  });
}

const PYTHON_IMPORT = /^[ \t]*(?:from (\.*)([\w.]*) import (?:\(([^()]*)|(.*))|import ([\w., ]+))/gm;

function python(code: string, file: string, project: Project): string[] {
  const above = foldersAbove(file);
  const roots = [project.folder, joinPath(project.folder, "src"), ...above];
  const modules = [...code.matchAll(PYTHON_IMPORT)].flatMap(([, dots, from, several, few, plain]) => {
    const names = (several ?? few ?? plain ?? "").split(",").map((name) => name.trim().split(" ", 1)[0]);
    const dotted = from === undefined ? names : [from, ...names.map((name) => `${from}.${name}`)];
    return dotted.flatMap((name = "") => {
      const paths = (dots ? above.slice(dots.length - 1, dots.length) : roots).map((root) =>
        joinPath(root, ...name.split(".")),
      );
      return paths.flatMap((path) => [`${path}.py`, joinPath(path, "__init__.py")]).find(project.has) ?? [];
    });
  });
  const implied = above.flatMap((folder) => [joinPath(folder, "conftest.py"), joinPath(folder, "__init__.py")]);
  return [...modules, ...implied.filter(project.has)];
}

function go(code: string, file: string, project: Project): string[] {
  const imported = [...code.matchAll(/^(?:import)?[ \t]*(?:[\w.]+ )?"([^"\n]+)"\s?$/gm)].flatMap(
    ([, path = ""]) => project.goFolder(path) ?? [],
  );
  const others = imported
    .flatMap((folder) => goFilesIn(folder, project))
    .filter((other) => !other.endsWith("_test.go"));
  return [...goFilesIn(joinPath(file, ".."), project), ...others];
}

export function goFilesIn(folder: string, project: Project): string[] {
  const changed = project.changedFiles.filter((file) => joinPath(file, "..") === folder);
  return [...project.filesIn(folder).map((name) => joinPath(folder, name)), ...changed].filter((file) =>
    file.endsWith(".go"),
  );
}

/** Any file of a crate can name any other, from the crate's root. */
function rust(code: string, file: string, project: Project): string[] {
  const folders = [joinPath(file, ".."), file.replace(/\.rs$/, "")];
  const modules = [...code.matchAll(/\bmod (\w+);/g)].flatMap(([, name]) =>
    folders.flatMap((folder) => [joinPath(folder, `${name}.rs`), joinPath(folder, `${name}/mod.rs`)]),
  );
  return [...modules, ...foldersAbove(file).map((folder) => joinPath(folder, "src/lib.rs"))].filter(project.has);
}
