// Documents, each with a `.json` of the same name: beside it, or in another folder.
import { basename, extname, relative, resolve, sep } from "node:path";
import { fail } from "@kit/core";
import { listFiles, readFiles } from "@tooling/command";
import { refuse } from "../../codes.js";
import { MAX_LENGTH } from "../../limits.js";
import { type CaseEntry, caseOf, parseJson } from "./case-entry.js";
import { readDocument } from "./document.js";

const SYSTEM_FILE = /^(?:\.|thumbs\.db$|desktop\.ini$)/i;
const ANY_NAME = /./;
const isJson = (file: string): boolean => extname(file).toLowerCase() === ".json";

export interface Folders {
  readonly documents: string;
  readonly answers: string;
}

interface Files {
  readonly documents: string[];
  readonly answers: string[];
}

/** A path without its extension. */
export function idOf(path: string): string {
  return path.slice(0, -extname(path).length || undefined).replaceAll(sep, "/");
}

export function fromFolders(folders: Folders): CaseEntry[] {
  const isOneFolder = resolve(folders.documents) === resolve(folders.answers);
  const byId = new Map<string, Files>();
  const unlisted: CaseEntry[] = [];
  for (const side of isOneFolder ? (["documents"] as const) : (["documents", "answers"] as const))
    for (const { file, problem } of listFiles([folders[side]], ANY_NAME)) {
      if (SYSTEM_FILE.test(basename(file))) continue;
      const id = idOf(relative(folders[side], file));
      const files = byId.get(id) ?? { documents: [], answers: [] };
      files[isOneFolder && isJson(file) ? "answers" : side].push(file);
      if (problem) unlisted.push({ file, read: fail(problem) });
      else byId.set(id, files);
    }
  const all = [...byId.values()];
  if (
    isOneFolder &&
    all.length > 1 &&
    !all.some(({ documents, answers }) => documents.length > 0 && answers.length > 0)
  ) {
    const message =
      "No document here has a .json of its name beside it. For two folders, write cases: { documents: FOLDER, answers: FOLDER }.";
    return [{ file: folders.documents, read: refuse("bad-case", message) }];
  }
  return [...[...byId].map(([id, files]) => entryOf(id, files)), ...unlisted];
}

function entryOf(id: string, { documents, answers: [file, ...otherAnswers] }: Files): CaseEntry {
  const name = basename(id);
  if (!file)
    return { file: documents[0] as string, read: refuse("bad-case", `It has no right answer. Add ${name}.json.`) };
  const all = documents.map((documentFile) => ({ documentFile, document: readDocument(documentFile) }));
  const usable = all.filter(({ document }) => document.ok);
  // Of a scan and its text, the text is sent.
  const texts = usable.filter(({ document }) => document.ok && typeof document.value === "string");
  const [chosen, ...others] = [texts, usable, all.slice(0, 1)].find(({ length }) => length > 0) ?? [];
  if (!chosen) return { file, read: refuse("bad-case", `It has no document. Add one, such as ${name}.txt.`) };
  if (otherAnswers.length + others.length > 0)
    return { file, read: refuse("bad-case", `Several files are named ${name}. Keep one document and one answer.`) };
  const { documentFile, document } = chosen;
  if (!document.ok) return { file: documentFile, read: document };
  const expected = parseJson(
    [...readFiles([file], ANY_NAME, MAX_LENGTH)][0]?.text ?? refuse("unreadable-file", "Cannot read the file."),
  );
  return { file, documentFile, read: expected.ok ? caseOf(id, document, expected.value) : expected };
}
