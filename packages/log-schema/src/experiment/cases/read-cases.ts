// The documents and their right answers: a folder of texts with a `.json` each, or JSON Lines.
import { stat } from "node:fs/promises";
import { basename, extname, relative, sep } from "node:path";
import { type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { readFiles, readLines } from "@tooling/command";
import * as z from "zod";
import { type LogCode, refuse } from "../codes.js";
import { MAX_LENGTH } from "../limits.js";
import type { ExperimentCase } from "../node/plan.js";
import { asTyped } from "./prompt.js";

/** A case or why there is none, with where it is. */
export interface CaseEntry {
  readonly file: string;
  readonly line?: number;
  readonly read: Result<ExperimentCase, LogCode>;
}

const SYSTEM_FILE = /^(?:\.|thumbs\.db$|desktop\.ini$)/i;

export async function readCases(path: string): Promise<CaseEntry[]> {
  const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
  return isFolder ? fromFolder(path) : fromLines(path);
}

function fromFolder(folder: string): CaseEntry[] {
  type File = { file: string; text: Result<string, LogCode> };
  const byId = new Map<string, { answers: File[]; texts: File[] }>();
  for (const each of readFiles([folder], /./, MAX_LENGTH)) {
    if (SYSTEM_FILE.test(basename(each.file))) continue;
    const extension = extname(each.file);
    const id = relative(folder, each.file)
      .slice(0, -extension.length || undefined)
      .replaceAll(sep, "/");
    const files = byId.get(id) ?? { answers: [], texts: [] };
    files[extension.toLowerCase() === ".json" ? "answers" : "texts"].push(each);
    byId.set(id, files);
  }
  return [...byId].map(([id, { answers, texts }]): CaseEntry => {
    // A scan may lie beside its text.
    const readable = texts.filter(({ text }) => text.ok);
    const [answer, document] = [answers[0], readable[0] ?? texts[0]];
    const name = basename(id);
    if (!answer)
      return { file: (document as File).file, read: refuse("bad-case", `It has no right answer. Add ${name}.json.`) };
    const { file } = answer;
    if (!document) return { file, read: refuse("bad-case", `It has no document. Add one, such as ${name}.txt.`) };
    if (answers.length > 1 || readable.length > 1)
      return { file, read: refuse("bad-case", `Several files are named ${name}. Keep one text and one .json.`) };
    if (!document.text.ok) return { file: document.file, read: document.text };
    const expected = answer.text.ok ? parseJson(answer.text.value) : answer.text;
    return {
      file,
      read: expected.ok ? caseOf({ id, input: document.text.value, expected: expected.value }) : expected,
    };
  });
}

async function fromLines(file: string): Promise<CaseEntry[]> {
  const entries: CaseEntry[] = [];
  const ids = new Set<string>();
  for await (const { line, text } of readLines(file, MAX_LENGTH)) {
    const parsed = text.ok ? parseJson(text.value) : text;
    if (!parsed.ok && text.ok && entries.length === 0 && /^\s*[[{]\s*$|\r./.test(text.value))
      return [
        {
          file,
          line,
          read: refuse("bad-case", "This is not JSON Lines: put each case on a line, ended by LF or CRLF."),
        },
      ];
    let read = parsed.ok ? caseOf(parsed.value, `case-${entries.length + 1}`) : parsed;
    if (read.ok && ids.has(read.value.id)) read = refuse("bad-case", `The id ${quote(read.value.id, 80)} is taken.`);
    if (read.ok) ids.add(read.value.id);
    entries.push({ file, line, read });
  }
  return entries;
}

function parseJson(text: string): Result<unknown, LogCode> {
  try {
    return ok(JSON.parse(text));
  } catch (error) {
    // The engine's message can quote the text, and with it a secret.
    return refuse("not-json", `This is not JSON${/ at position \d+/.exec((error as Error).message)?.[0] ?? ""}.`);
  }
}

const caseShape = z.object(
  {
    id: z.union([z.string().min(1), z.number()], "The id must be a text or a number").optional(),
    input: z.string('Give the document\'s text as "input"').regex(/\S/, "The document is empty"),
    expected: z.custom<object>(
      (value) => typeof value === "object" && value !== null,
      'The right answer ("expected") must be an object or a list',
    ),
  },
  'A line must be { "id": …, "input": …, "expected": … }',
);

function caseOf(given: unknown, defaultId = ""): Result<ExperimentCase, LogCode> {
  const { data, error } = caseShape.safeParse(given);
  if (data) return ok({ id: String(data.id ?? defaultId), input: asTyped(data.input), expected: data.expected });
  return fail(
    error.issues.map(
      ({ message }): Diagnostic<LogCode> => ({ code: "bad-case", severity: "error", message: `${message}.` }),
    ),
  );
}
