// The right answer in one row of a sheet. A cell is only text, so the schema says what it is.
import type { Diagnostic } from "@kit/core";
import { amountIn, fitValue } from "@kit/json-repair/fit";
import type { LogCode } from "../../codes.js";
import { TWO_NUMBERS } from "../../fields/compare.js";
import { effectAt, type RuleNode } from "../../fields/field-rules.js";
import { asJson } from "../../fields/flatten.js";
import { type Path, pathTo, withoutIndices } from "../../fields/path.js";
import { isInOtherOrder, readDate } from "../../fields/read-date.js";
import { FIELD_BY_FIELD, remarksOf } from "../../fields/remarks.js";

export interface Cell {
  readonly path: Path;
  readonly text: string;
}

/** As a spreadsheet shows a long number. */
const SCIENTIFIC = /^\d(?:[.,](\d+))?E\+(\d\d)$/;
/** As it counts days, in the years 1954 to 2064. */
const SERIAL_DAY = /^[2-5]\d{4}(?:[.,]\d+)?$/;
/** A cell that a spreadsheet could not work out, or show. */
const SHEET_ERROR = /^(?:#(?:[¡¿]?[\p{Lu}/\d_.]+[!?]|\p{Lu}\/\p{Lu}|NV|#+)|(?:Err\p{Ll}*|Fehler|Fout) ?: ?[57]\d\d)$/u;
/** As pandas writes a cell with no value, once that is text. */
const NO_VALUE = /^(?:nan|NaN|NaT|<NA>)$/;
const ISO_DAY = /^\d{4}-\d\d-\d\d$/;
const HAS_DECIMALS = /\d[.,]\d+$/;
/** What the fit guesses or leaves out, other than in a number. */
const GUESSES: readonly string[] = ["one-item", "not-applicable", "keys-left-behind", "moved-key", "joined-values"];

type Container = Map<string | number, unknown>;

function documentOf(cells: readonly Cell[]): unknown {
  const root: Container = new Map();
  for (const { path, text } of cells) {
    let node = root;
    for (const step of path.slice(0, -1)) node = (node.get(step) ?? node.set(step, new Map()).get(step)) as Container;
    node.set(path.at(-1) as string, text);
  }
  function plain(node: unknown): unknown {
    if (!(node instanceof Map)) return node;
    const entries = [...(node as Container)].map(([step, part]) => [step, plain(part)] as const);
    const isList = entries.every(([step]) => typeof step === "number");
    return isList ? Object.assign([], Object.fromEntries(entries)) : Object.fromEntries(entries);
  }
  return asJson(plain(root));
}

/** Each leaf goes through `change`. */
function mapLeaves(value: unknown, change: (leaf: unknown, path: Path) => unknown, path: Path = []): unknown {
  if (typeof value !== "object" || value === null) return change(value, path);
  if (Array.isArray(value)) return value.map((item, at) => mapLeaves(item, change, [...path, at]));
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, mapLeaves(part, change, [...path, key])]));
}

/** An error says that the sheet is ambiguous. No message holds a value, which may be a secret. */
export function answerOf(
  cells: readonly Cell[],
  schema: object,
  rules: RuleNode,
): { expected: unknown; diagnostics: Diagnostic<LogCode>[] } {
  const diagnostics: Diagnostic<LogCode>[] = [];
  function tell(severity: "error" | "warning", path: Path, what: string): void {
    if (effectAt(rules, path).isIgnored) return;
    const message = `A cell of ${withoutIndices(path.reduce<string>(pathTo, ""))} ${what}.`;
    diagnostics.push({ code: severity === "error" ? "bad-case" : "odd-answer", severity, message });
  }
  for (const { path, text } of cells) {
    const [, decimals = "", exponent = 0] = SCIENTIFIC.exec(text) ?? [];
    if (decimals.length < Number(exponent))
      tell(
        "error",
        path,
        "is a number that the spreadsheet has rounded. Format the column as text, and enter it again",
      );
    if (SHEET_ERROR.test(text)) tell("error", path, "holds a spreadsheet's error, and no answer. Correct it there");
    if (NO_VALUE.test(text)) tell("warning", path, "looks like a program's word for no value. If so, leave it empty");
  }

  const written = documentOf(cells);
  const fitted = fitValue(written, schema, FIELD_BY_FIELD);
  for (const { code, path = [] } of fitted.diagnostics)
    if (GUESSES.includes(code))
      tell(
        "warning",
        path,
        `was read by a guess (${code}). Write a list as JSON, and leave a cell with no value empty`,
      );
  const { as_written: asWritten, misfits = [] } = remarksOf(fitted.diagnostics);
  const unfit = new Set(misfits.map((path) => JSON.stringify(path)));
  const amounts = new Map(asWritten?.map(({ path, text }) => [JSON.stringify(path), text]));
  const expected = mapLeaves(fitted.ok ? fitted.value : written, (leaf, path) => {
    const { comparator } = effectAt(rules, path);
    const place = JSON.stringify(path);
    const asTyped = unfit.has(place) ? String(leaf) : amounts.get(place);
    const value = comparator?.readsAmounts ? (asTyped ?? leaf) : leaf;
    if (!comparator?.readsAmounts && amountIn(asTyped ?? "")?.byDecimalMark) tell("error", path, TWO_NUMBERS);
    if (typeof value !== "string") return value;
    const read = comparator?.read(value);
    const doubt = read !== undefined && comparator?.doubt?.(read);
    if (doubt) tell("error", path, doubt);
    if (comparator?.readsDates && SERIAL_DAY.test(value))
      tell("error", path, "is the spreadsheet's count of days. Format the column as dates");
    if (comparator?.dateOrder && isInOtherOrder(value, comparator.dateOrder))
      tell(
        "warning",
        path,
        `is not a date in the order ${comparator.dateOrder}, so others may be misread. Check the rule`,
      );
    const mayBeRewritten =
      (!ISO_DAY.test(value) && readDate(value).length > 0) || (HAS_DECIMALS.test(value) && amountIn(value));
    if (!comparator && mayBeRewritten)
      tell(
        "warning",
        path,
        "is a date or a number, which a spreadsheet may have rewritten, and is compared as text. Give it the rule date or number, or exact if it is as the document has it",
      );
    return value;
  });
  return { expected, diagnostics };
}
