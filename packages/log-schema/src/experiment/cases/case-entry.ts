import { ok, quote, type Result } from "@kit/core";
import { type LogCode, refuse } from "../../codes.js";
import type { ExperimentCase } from "../../node/plan.js";
import type { Document } from "./document.js";

export type Case = ExperimentCase<Document>;

/** A case or why there is none, with where it is. */
export interface CaseEntry {
  readonly file: string;
  readonly line?: number;
  /** Its document's own file, if it has one. */
  readonly documentFile?: string;
  readonly read: Result<Case, LogCode>;
}

export function caseOf(id: string, document: Result<Document, LogCode>, expected: unknown): Result<Case, LogCode> {
  if (!document.ok) return document;
  if (document.value === "") return refuse("bad-case", "The document is empty.");
  if (typeof expected !== "object" || expected === null)
    return refuse("bad-case", 'The right answer ("expected") must be an object or a list.');
  return ok({ id, input: document.value, expected });
}

export function withUniqueIds(entries: readonly CaseEntry[]): CaseEntry[] {
  const ids = new Set<string>();
  return entries.map((entry) => {
    const id = entry.read.ok ? entry.read.value.id : undefined;
    if (id === undefined) return entry;
    if (ids.has(id)) return { ...entry, read: refuse("bad-case", `The id ${quote(id, 80)} is taken.`) };
    ids.add(id);
    return entry;
  });
}

export function parseJson(text: Result<string, LogCode>): Result<unknown, LogCode> {
  try {
    return text.ok ? ok(JSON.parse(text.value)) : text;
  } catch (error) {
    // The engine's message can quote the text, and with it a secret.
    return refuse("not-json", `This is not JSON${/ at position \d+/.exec((error as Error).message)?.[0] ?? ""}.`);
  }
}
