import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { type Diagnostic, fail, quote, type Result } from "@kit/core";
import { decodeUtf8, describeFileError, resolveInside } from "@tooling/command";
import { includedPaths } from "../program/includes.js";
import { C_FILE, frozen, type Sources } from "../program/sources.js";
import { exclude } from "./exclude.js";

const MAX_BYTES = 64 * 2 ** 20;
const LEFT_OUT = /(?:^|\/)(?:\.|node_modules\/)/;

export interface Folder {
  /** The text of each file of the program, by its path from the root. */
  readonly files: ReadonlyMap<string, string>;
  readonly sources: Sources;
  readonly diagnostics: readonly Diagnostic[];
}

export function readSource(root: string, file: string): Result<string> {
  const refuse = (code: string, message: string): Result<never> => fail({ code, severity: "error", message });
  try {
    const path = resolveInside(root, file);
    if (path === undefined)
      return refuse(
        "outside-root",
        `${quote(file, 200)} is outside the root folder. Scan a folder that holds it, or leave the link out.`,
      );
    const stats = statSync(path);
    if (!stats.isFile()) return refuse("unreadable-file", `${quote(file, 200)} is not a file. Leave it out.`);
    if (stats.size > MAX_BYTES)
      return refuse("too-large", `The file is over the limit of ${MAX_BYTES} bytes. Split it, or leave it out.`);
    const bytes = readFileSync(path);
    // English in UTF-16 is valid UTF-8 too, and would be read as a file with no code.
    if (bytes.subarray(0, 2).includes(0)) return refuse("not-utf8", "This is UTF-16, or not text. Save it as UTF-8.");
    return decodeUtf8(bytes, true);
  } catch (error) {
    const code = (error as NodeJS.ErrnoException).code === "ENOENT" ? "file-not-found" : "unreadable-file";
    return refuse(
      code,
      `Cannot read ${quote(file, 200)}: ${describeFileError(error)}. Check the path and its permissions, or leave it out.`,
    );
  }
}

/** Reads only inside `root`, whatever path is asked for. */
export function sourcesIn(root: string): Sources {
  return (file) => {
    const text = readSource(root, file);
    return text.ok ? text.value : undefined;
  };
}

/** The C and C++ files under `root`, and the others that they include. Hidden folders and node_modules are left out. */
export function readFolder(root: string, excluded: readonly string[] = []): Folder {
  const files = new Map<string, string>();
  const diagnostics: Diagnostic[] = [];
  function read(file: string): void {
    const text = readSource(root, file);
    diagnostics.push(...text.diagnostics.map((each) => ({ ...each, file })));
    if (text.ok) files.set(file, text.value);
  }
  try {
    const entries = readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory())
      .map((entry) => ({ entry, file: relative(root, join(entry.parentPath, entry.name)).replaceAll(sep, "/") }))
      .filter(({ file }) => !LEFT_OUT.test(file));
    const { kept: paths, diagnostics: unused } = exclude(entries.map(({ file }) => file).sort(), excluded, root);
    diagnostics.push(...unused);
    for (const file of paths) if (C_FILE.test(file)) read(file);
    // `<list>` has no extension, and is not a program of that name.
    const included = new Set(
      [...files.values()]
        .flatMap(includedPaths)
        .map((path) => basename(path))
        .filter((name) => name.includes(".")),
    );
    for (const file of paths) if (!C_FILE.test(file) && included.has(basename(file))) read(file);
    for (const { entry, file } of entries) {
      if (entry.isSymbolicLink() && isFolderOutside(root, file) && paths.includes(file))
        diagnostics.push({
          code: "outside-root",
          severity: "error",
          message:
            "This link leads to a folder outside the root, which was not read. Scan a folder that holds both, or leave the link out.",
          file,
        });
    }
  } catch (error) {
    diagnostics.push({
      code: "unreadable-file",
      severity: "error",
      message: `Cannot read the folder: ${describeFileError(error)}. Give a folder that you can read.`,
      file: root,
    });
  }
  const others = sourcesIn(root);
  return { files, sources: frozen((file) => files.get(file) ?? others(file)), diagnostics };
}

export function noSourceIn(root: string): Diagnostic {
  return {
    code: "source-missing",
    severity: "error",
    message: "This folder has no C or C++ file that is not left out. Give the folder of the source.",
    file: root,
  };
}

function isFolderOutside(root: string, link: string): boolean {
  try {
    return statSync(join(root, link)).isDirectory() && resolveInside(root, link) === undefined;
  } catch {
    return false;
  }
}
