// The documents and their right answers, wherever the experiment says they are.
import { statSync } from "node:fs";
import { fail, ok, type Result } from "@kit/core";
import type { LogCode } from "../../codes.js";
import type { RuleNode } from "../../fields/field-rules.js";
import type { CaseEntry } from "./case-entry.js";
import { type Folders, fromFolders } from "./from-folders.js";
import { fromLines } from "./from-lines.js";
import { fromSheet } from "./from-sheet.js";

const SHEET = /\.[ct]sv$/i;
const WORKBOOK = /\.(?:xlsx?|xlsm|ods|numbers)$/i;

/** The paths exist. */
export async function readCases(
  where: string | Folders,
  schema: object,
  rules: RuleNode,
): Promise<Result<CaseEntry[], LogCode>> {
  if (typeof where !== "string") return ok(fromFolders(where));
  if (statSync(where).isDirectory()) return ok(fromFolders({ documents: where, answers: where }));
  if (WORKBOOK.test(where))
    return fail({ code: "bad-case", severity: "error", message: "Save this sheet as CSV in UTF-8.", file: where });
  return SHEET.test(where) ? fromSheet(where, schema, rules) : ok(await fromLines(where));
}
