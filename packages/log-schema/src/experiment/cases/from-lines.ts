// JSON Lines of `{ id?, input, expected }`, or with `file` in place of `input`.
import { fail } from "@kit/core";
import { readLines } from "@tooling/command";
import * as z from "zod";
import { refuse } from "../../codes.js";
import { MAX_LENGTH } from "../../limits.js";
import { type CaseEntry, parseJson, withUniqueIds } from "./case-entry.js";
import { entryOfRow } from "./row.js";

const STARTS_WHOLE_JSON = /^\s*[[{]\s*$|\r./;

const lineShape = z
  .object(
    {
      id: z.union([z.string().min(1), z.number()], "The id must be a text or a number").optional(),
      input: z.string("The input must be a text").optional(),
      file: z.unknown().optional(),
      expected: z.unknown().optional(),
    },
    'A line must be { "id": …, "input": …, "expected": … }',
  )
  .refine(
    ({ input, file }) => input !== undefined || typeof file === "string",
    'Give the document\'s text as "input", or its "file"',
  );

export async function fromLines(file: string): Promise<CaseEntry[]> {
  const entries: CaseEntry[] = [];
  for await (const { line, text } of readLines(file, MAX_LENGTH)) {
    const parsed = parseJson(text);
    if (!parsed.ok && text.ok && entries.length === 0 && STARTS_WHOLE_JSON.test(text.value))
      return [
        {
          file,
          line,
          read: refuse("bad-case", "This is not JSON Lines: put each case on a line, ended by LF or CRLF."),
        },
      ];
    const { data, error } = lineShape.safeParse(parsed.ok && parsed.value);
    const faults =
      error?.issues.map(({ message }) => ({ code: "bad-case", severity: "error", message: `${message}.` }) as const) ??
      [];
    if (!data) entries.push({ file, line, read: parsed.ok ? fail(faults) : parsed });
    else {
      const { id, input, expected } = data;
      entries.push(
        entryOfRow(
          { id: id?.toString(), input, file: typeof data.file === "string" ? data.file : undefined, expected },
          { file, line, index: entries.length },
        ),
      );
    }
  }
  return withUniqueIds(entries);
}
