// What a compiler would be told: macros, and the headers that lie outside the folder.
import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { type Diagnostic, ok, type Result } from "@kit/core";
import { isInside, realPath, UsageError } from "@tooling/command";
import { parse } from "shell-quote";
import * as z from "zod";
import { includedPaths } from "../program/includes.js";
import { createPathMatcher } from "../program/paths.js";
import { frozen } from "../program/sources.js";
import type { Build } from "../scan/parse/read-program.js";
import { type Folder, readSource } from "./folder.js";
import { readJsonFile } from "./read-json.js";
import { repositoryOf } from "./repository.js";

export const BUILD_OPTIONS = {
  define: { type: "string", short: "D", multiple: true },
  include: { type: "string", short: "I", multiple: true },
} as const;

const DATABASE = "compile_commands.json";
const commandsShape = z.array(
  z.object({
    directory: z.string(),
    file: z.string(),
    arguments: z.array(z.string()).optional(),
    command: z.string().optional(),
  }),
);
const DEFINITION = /^([A-Za-z_]\w*(?:\([^)]*\))?)(?:=(.*))?$/s;

function definesOf(written: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    written.flatMap((each) => {
      const [, name, body = "1"] = DEFINITION.exec(each) ?? [];
      return name ? [[name, body]] : [];
    }),
  );
}

/** Of `-Dx` and `-D x`. */
function valuesOf(flag: string, words: readonly string[]): string[] {
  return words.flatMap((word, at) =>
    word === flag ? (words[at + 1] ?? []) : word.startsWith(flag) ? word.slice(flag.length) : [],
  );
}

/** Undefined for a command that is no valid shell. */
function wordsOf(command: string): string[] | undefined {
  try {
    return parse(command, (name) => `$${name}`).filter((word) => typeof word === "string");
  } catch {
    return undefined;
  }
}

const isA = (kind: "isFile" | "isDirectory", path: string): boolean => existsSync(path) && statSync(path)[kind]();

interface Commands {
  readonly definesByFile: NonNullable<Build["definesByFile"]>;
  readonly includes: readonly string[];
}

/** It may have been written on another machine, so its files are matched by their tails. */
async function readCommands(root: string, { files }: Folder): Promise<Result<Commands>> {
  const around = repositoryOf(root);
  const repository = existsSync(join(around, ".git")) ? around : realPath(root);
  const database = [root, repository]
    .flatMap((folder) => [join(folder, DATABASE), join(folder, "build", DATABASE)])
    .find(existsSync);
  if (database === undefined) return ok({ definesByFile: {}, includes: [] });
  const read = await readJsonFile(database, commandsShape);
  if (!read.ok) return read;
  const match = createPathMatcher(files.keys());
  const definesByFile = new Map<string, Record<string, string>>();
  const includes = new Set<string>();
  for (const { directory, file, command = "", arguments: given } of read.value.data) {
    const from = resolve(dirname(database), directory);
    const path = resolve(from, file);
    const [own, other] = existsSync(path) && !isInside(realPath(root), realPath(path)) ? [] : match(path);
    if (own === undefined || other !== undefined || definesByFile.has(own)) continue;
    const words = given ?? wordsOf(command);
    if (!words) continue;
    const undone = valuesOf("-U", words);
    definesByFile.set(
      own,
      definesOf(valuesOf("-D", words).filter((each) => !undone.includes(each.replace(/[(=].*/s, "")))),
    );
    for (const folder of ["-I", "-isystem", "-iquote"].flatMap((flag) => valuesOf(flag, words)))
      includes.add(resolve(from, folder));
  }
  const message = `Macros and include folders were taken from here for ${definesByFile.size} of the ${files.size} files. Your own -D overrides them.`;
  // A file of the project does not get to name others on this machine.
  const inside = [...includes].filter((folder) => existsSync(folder) && isInside(repository, realPath(folder)));
  return ok({ definesByFile: Object.fromEntries(definesByFile), includes: inside }, [
    { code: "compile-commands", severity: "info", message, file: database },
  ]);
}

/** With the headers that it includes and lacks, from the first of these folders that has each. */
function withHeaders(root: string, folder: Folder, includes: readonly string[]): Folder {
  const files = new Map(folder.files);
  const diagnostics: Diagnostic[] = [...folder.diagnostics];
  const match = createPathMatcher(folder.files.keys());
  for (const [includer, text] of files)
    for (const path of includedPaths(text)) {
      const isOutside = !folder.files.has(includer);
      const beside = isOutside ? [resolve(root, dirname(includer), path)] : [];
      const candidates =
        !isOutside && match(path).length > 0 ? [] : [...beside, ...includes.map((each) => resolve(each, path))];
      const found = candidates.find((each) => isA("isFile", each));
      const home = found && includes.find((each) => isInside(resolve(each), found));
      const file = found && relative(root, found).replaceAll(sep, "/");
      if (!found || !home || !file || files.has(file)) continue;
      const header = readSource(home, relative(home, found));
      diagnostics.push(...header.diagnostics.map((each) => ({ ...each, file })));
      if (header.ok) files.set(file, header.value);
    }
  return { files, diagnostics, sources: frozen((file) => files.get(file) ?? folder.sources(file)) };
}

/** Nobody asked for that file, so a broken one does not fail the scan. */
const atMostWarning = (each: Diagnostic): Diagnostic =>
  each.severity === "error"
    ? {
        ...each,
        severity: "warning",
        message: `${each.message} The scan went on without it: write it again, or give -D and -I.`,
      }
    : each;

export async function readBuild(
  root: string,
  folder: Folder,
  { define = [], include = [] }: { readonly define?: readonly string[]; readonly include?: readonly string[] },
): Promise<{ readonly folder: Folder; readonly build: Build }> {
  const wrong = define.find((each) => !DEFINITION.test(each));
  if (wrong !== undefined) throw new UsageError(`-D takes NAME or NAME=VALUE; got "${wrong}".`);
  const missing = include.find((each) => !isA("isDirectory", each));
  if (missing !== undefined) throw new UsageError(`-I takes a folder; got "${missing}".`);
  const commands = await readCommands(root, folder);
  const { definesByFile = {}, includes = [] } = commands.ok ? commands.value : {};
  const told = { ...folder, diagnostics: [...folder.diagnostics, ...commands.diagnostics.map(atMostWarning)] };
  const folders = [...include, ...includes];
  return {
    folder: folders.length > 0 ? withHeaders(root, told, folders) : told,
    build: { defines: definesOf(define), definesByFile },
  };
}
