// One case of a file that lists them.
import { dirname, isAbsolute, join } from "node:path";
import { fail, ok, quote } from "@kit/core";
import { asTyped } from "../prompt.js";
import { type CaseEntry, caseOf } from "./case-entry.js";
import { readDocument } from "./document.js";
import { idOf } from "./from-folders.js";

export interface Row {
  readonly id?: string;
  /** The document's text. Without it, `file` names the document, from the list's own folder. */
  readonly input?: string;
  readonly file?: string;
  readonly expected: unknown;
}

/** `index` counts the list's rows from 0. */
export function entryOfRow(row: Row, { file, line, index }: { file: string; line?: number; index: number }): CaseEntry {
  const { id, input, expected } = row;
  if (input !== undefined || !row.file)
    return { file, line, read: caseOf(id ?? `case-${index + 1}`, ok(asTyped(input ?? "")), expected) };
  const path = row.file.replaceAll("\\", "/");
  const documentFile = isAbsolute(path) ? path : join(dirname(file), path);
  const read = caseOf(id ?? idOf(path), readDocument(documentFile), expected);
  const named = read.diagnostics.map((each) => ({ ...each, message: `${quote(path, 200)}: ${each.message}` }));
  return { file, line, documentFile, read: read.ok ? read : fail(named) };
}
