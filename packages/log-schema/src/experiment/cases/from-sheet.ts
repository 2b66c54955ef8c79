// A CSV or TSV file, as a spreadsheet saves it: a column for the document, and one for each path of the answer.
import { type Diagnostic, fail, isRecord, ok, quote, type Result } from "@kit/core";
import { readText } from "@tooling/command";
import { parse } from "csv-parse/sync";
import { type LogCode, refuse } from "../../codes.js";
import type { RuleNode } from "../../fields/field-rules.js";
import { isWithin, pathTo, placeOf } from "../../fields/path.js";
import { type CaseEntry, withUniqueIds } from "./case-entry.js";
import { entryOfRow } from "./row.js";
import { answerOf, type Cell } from "./sheet-answer.js";

const MAX_BYTES = 256 * 2 ** 20;
const DELIMITERS = [",", ";", "\t"];
/** A title may stand above the header. */
const MOST_ROWS_TO_HEADER = 20;
const DOCUMENT_COLUMN = /^(?:input|file)$/i;

interface Line {
  readonly cells: readonly string[];
  readonly line: number;
}

function linesOf(text: string, delimiter: string, to?: number): Result<Line[], LogCode> {
  const lines: Line[] = [];
  let next = 1;
  try {
    parse(text.replace(/\r\n?/g, "\n"), {
      delimiter,
      to,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      on_record(cells: string[], { lines: last }) {
        if (cells.some((cell) => cell.trim())) lines.push({ cells: cells.map((cell) => cell.trim()), line: next });
        next = last + 1;
        return [];
      },
    });
    return ok(lines);
  } catch {
    return fail({
      code: "bad-case",
      severity: "error",
      message: "A quote opens in this row, and never closes.",
      line: next,
    });
  }
}

const isHeader = ({ cells }: Line): boolean => cells.length > 1 && cells.some((cell) => DOCUMENT_COLUMN.test(cell));

/** The delimiter is the one that gives a header. */
function tableOf(text: string): Result<Line[], LogCode> {
  const starts = DELIMITERS.map((delimiter) => ({ delimiter, start: linesOf(text, delimiter, MOST_ROWS_TO_HEADER) }));
  const found = starts.find(({ start }) => start.ok && start.value.some(isHeader));
  const all = found ? linesOf(text, found.delimiter) : starts.find(({ start }) => !start.ok)?.start;
  if (all) return all.ok ? ok(all.value.slice(all.value.findIndex(isHeader))) : all;
  return refuse(
    "bad-case",
    'There is no header with a column "input", for the text, or "file". Separate the columns by commas, semicolons or tabs.',
  );
}

type Column =
  { readonly role: "id" | "input" | "file" | "unnamed" } | { readonly role: "answer"; readonly path: Cell["path"] };

function columnsOf(names: readonly string[], schema: object): Result<Column[], LogCode> {
  const keys =
    "properties" in schema && isRecord(schema.properties)
      ? Object.keys(schema.properties).map((key) => key.toLowerCase())
      : [];
  const own = names.map((name) => name.toLowerCase()).filter((name) => DOCUMENT_COLUMN.test(name));
  // A column that the schema has as a key is an answer, if another holds the document.
  const [document, rival] = own.length > 1 ? own.filter((name) => !keys.includes(name)) : own;
  if (!document || rival) return refuse("bad-case", 'Keep one column for the document: "input" or "file".');
  const columns: Column[] = [];
  const taken: string[] = [];
  for (const name of names) {
    const [lower, path] = [name.toLowerCase(), placeOf(name)];
    const spelled = path?.reduce<string>(pathTo, "").toLowerCase() ?? "";
    if (name && !path)
      return refuse(
        "bad-case",
        `The column ${quote(name, 80)} is not a field path. Write one as total, vendor.name or items[0].price.`,
      );
    if (name && taken.some((other) => isWithin(other, spelled) || isWithin(spelled, other)))
      return refuse("bad-case", `The column ${quote(name, 80)} gives what another gives too. Remove one of them.`);
    if (name) taken.push(spelled);
    const isOwn = lower === document || (lower === "id" && !keys.includes(lower));
    columns.push(isOwn ? { role: lower as "id" } : path ? { role: "answer", path } : { role: "unnamed" });
  }
  return ok(columns);
}

/** A cell that can be read in two ways refuses the file, since its whole column is in doubt. */
export async function fromSheet(file: string, schema: object, rules: RuleNode): Promise<Result<CaseEntry[], LogCode>> {
  const text = await readText(file, MAX_BYTES);
  const table = text.ok ? tableOf(text.value) : text;
  if (!table.ok) return fail(table.diagnostics.map((each) => ({ ...each, file })));
  const [header, ...rows] = table.value as [Line, ...Line[]];
  const columns = columnsOf(header.cells, schema);
  if (!columns.ok) return fail(columns.diagnostics.map((each) => ({ ...each, file, line: header.line })));

  /** Each is told at its first row. */
  const told = new Map<string, Diagnostic<LogCode>>();
  const entries = rows.map(({ cells, line }, index): CaseEntry => {
    const tell = (each: Diagnostic<LogCode>): void =>
      void (told.has(each.message) || told.set(each.message, { ...each, file, line }));
    const bad = (message: string): CaseEntry => ({ file, line, read: refuse("bad-case", message) });
    const named = columns.value.findLastIndex(({ role }) => role !== "unnamed") + 1;
    if (cells.length < named || cells.slice(columns.value.length).some(Boolean))
      return bad(
        `The row has ${cells.length} cells, and the header ${columns.value.length}. Put a cell that holds the delimiter in quotes.`,
      );
    if (cells.every((cell, at) => cell === (header.cells[at] ?? "")))
      return bad("The row repeats the header. Remove it.");
    const cellOf = (wanted: Column["role"]): string | undefined =>
      cells[columns.value.findIndex(({ role }) => role === wanted)];
    const answers = columns.value.flatMap((column, at): Cell[] => {
      if (column.role === "unnamed" && cells[at])
        tell({ code: "odd-answer", severity: "warning", message: `Column ${at + 1} has no name, and is left out.` });
      return column.role === "answer" && cells[at] ? [{ path: column.path, text: cells[at] }] : [];
    });
    if (answers.length === 0) return bad("The row has no answers. Fill them in, or remove it.");
    const { expected, diagnostics } = answerOf(answers, schema, rules);
    diagnostics.forEach(tell);
    return entryOfRow(
      { id: cellOf("id") || undefined, input: cellOf("input"), file: cellOf("file"), expected },
      { file, line, index },
    );
  });
  const diagnostics = [...told.values()];
  return diagnostics.some(({ severity }) => severity === "error")
    ? fail(diagnostics)
    : ok(withUniqueIds(entries), diagnostics);
}
