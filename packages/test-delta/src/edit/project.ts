// The project's files, as far as the caller lets us read them.
import { isSameFile } from "../paths.js";
import type { Change } from "./change.js";
import { codeLinesOf } from "./code-lines.js";
import { type Outline, outlineOf } from "./outline.js";

export interface Sources {
  /** The text of a file as it is after the edit, by its path from the repository's root. */
  readonly sources?: (file: string) => string | undefined;
  /** The names of the files in a folder. Go needs it, as the files of a package do not import each other. */
  readonly filesIn?: (folder: string) => readonly string[];
  /** Where the tests ran, from the repository's root. Default: there. */
  readonly folder?: string;
}

export interface Project {
  readonly folder: string;
  readonly changedFiles: readonly string[];
  readonly read: (file: string) => string | undefined;
  readonly filesIn: (folder: string) => readonly string[];
  readonly outline: (file: string) => Outline;
  /** What `importsOf` has found so far. */
  readonly imports: Map<string, ReadonlySet<string>>;
  /** Whether it is there, or was before the edit. */
  readonly has: (file: string) => boolean;
  /** The folder of a Go package, by its import path. */
  readonly goFolder: (importPath: string) => string | undefined;
  /** The file that a report means by a path. `module` is that of the test. */
  readonly locate: (path: string, module?: string) => string | undefined;
}

/** A longer file is generated, and its lines tell nothing. */
export const LONGEST_SOURCE: number = 2 ** 20;

export function projectOf(changes: readonly Change[], { sources, filesIn = () => [], folder = "" }: Sources): Project {
  const changed = new Set(changes.flatMap(({ file, oldFile }) => [file, oldFile]));
  const read = remembered((file) => {
    const text = /^(?:\.\.(?:\/|$)|\/|[a-z]:)/i.test(file) ? undefined : sources?.(file);
    return text !== undefined && text.length <= LONGEST_SOURCE ? text : undefined;
  });
  const has = (file: string): boolean => changed.has(file) || read(file) !== undefined;

  const goFolder = remembered((importPath): string | undefined => {
    // The innermost module first, as its path may start with that of one around it.
    const folders = [
      ...withFoldersAbove([joinPath(folder, "go.mod"), ...[...changed].filter((file) => file.endsWith(".go"))]),
    ];
    for (const above of folders.sort((a, b) => b.length - a.length)) {
      const module = /^module\s+"?([^\s"]+)/m.exec(read(joinPath(above, "go.mod")) ?? "")?.[1];
      if (module && `${importPath}/`.startsWith(`${module}/`)) return joinPath(above, importPath.slice(module.length));
    }
    return undefined;
  });
  const locatePath = remembered((path) => {
    // A report from another machine has other folders before the project's own.
    const parts = path.split("/");
    const tails = /^(?:\/|[a-z]:)/i.test(path) ? parts.map((_, i) => parts.slice(i + 1).join("/")) : [path];
    const guesses = tails.filter(Boolean).flatMap((tail) => [joinPath(folder, tail), joinPath(tail)]);
    return guesses.find(has) ?? [...changed].find((file) => isSameFile(file, path));
  });
  function locate(path: string, module = ""): string | undefined {
    // Go prints a test's file without its folder.
    const inPackage = /^[^/]+\.go$/.test(path) ? goFolder(module) : undefined;
    return inPackage !== undefined && has(joinPath(inPackage, path)) ? joinPath(inPackage, path) : locatePath(path);
  }
  const outline = remembered((file) => outlineOf(file, codeLinesOf(file, read(file) ?? "")));
  return {
    folder,
    changedFiles: [...changed],
    read,
    filesIn: remembered(filesIn),
    outline,
    imports: new Map(),
    has,
    goFolder,
    locate,
  };
}

export function remembered<Value, Key = string>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** Node's `posix.join` is not in a browser. The root is the empty path. */
export function joinPath(...paths: string[]): string {
  const parts: string[] = [];
  for (const part of paths.join("/").split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** The file's own folder first, and the root last. */
export function foldersAbove(file: string): string[] {
  const parts = file.split("/");
  return parts.map((_, i) => parts.slice(0, -1 - i).join("/"));
}

/** These files, the folders that hold them, and the root. */
export function withFoldersAbove(files: readonly string[]): Set<string> {
  return new Set(["", ...files.flatMap((file) => [file, ...foldersAbove(file)])]);
}

/** `cart`, for `src/cart.ts`, `cart/index.js`, `cart.test.js`, `test_cart.py` and `cart_test.go`. */
export function stemOf(file: string): string {
  const [name = "", folder = ""] = file.split("/").reverse();
  const stem = (name.split(".", 1)[0] as string).replace(/^test_|_test$/, "");
  return /^(?:index|__init__|mod)$/.test(stem) ? folder : stem;
}
