// Which elements make a table, and which column a cell stands in, after the cells that span rows and columns.
import { type Element, isTag, type Root } from "./tree.js";

/** A cell is padded out to its span, up to this. */
const WIDEST_SPAN = 50;
/** Spaces and templates may stand between rows. */
const MOST_STEPS: number = 4 * WIDEST_SPAN;
/** As `aria-rowcount` says it. */
const UNKNOWN_COUNT = -1;

const PART_OF_ROLE: ReadonlyMap<string, string> = new Map(
  Object.entries({
    table: "table",
    grid: "table",
    treegrid: "table",
    rowgroup: "tbody",
    row: "tr",
    cell: "td",
    gridcell: "td",
    columnheader: "th",
    rowheader: "th",
  }),
);
/** Any other tag has a meaning of its own. */
const NEUTRAL = /^(?:div|span)$|-/;

/** The tag that an element with an ARIA role acts as. A cell that is not right in its row is a plain block. */
export function tablePartOf(name: string, role: string, parent: Element | Root): string {
  const part = NEUTRAL.test(name) ? PART_OF_ROLE.get(role.toLowerCase()) : undefined;
  const isInRow = isTag(parent) && parent.actsAs === "tr";
  return (part === "td" || part === "th") && !isInRow ? "div" : (part ?? name);
}

function spanOf(written: string | undefined): number {
  return written === undefined ? 1 : Math.min(WIDEST_SPAN, Math.max(1, Number.parseInt(written, 10) || 1));
}

function columnSpanOf({ attribs }: Element): number {
  return spanOf(attribs.colspan ?? attribs["aria-colspan"]);
}

/** No further than the last row of its group, which is also what 0 means. */
function rowSpanOf({ attribs, parent }: Element): number {
  const rowspan = attribs.rowspan ?? attribs["aria-rowspan"];
  if (rowspan === undefined || !isTag(parent)) return 1;
  const most = Number.parseInt(rowspan, 10) === 0 ? WIDEST_SPAN : spanOf(rowspan);
  let rows = 1;
  for (let node = parent.next, steps = 0; node && rows < most && steps < MOST_STEPS; node = node.next, steps++)
    if (isTag(node) && node.actsAs === "tr") rows++;
  return rows;
}

export class TableGrid {
  private row = 0;
  private nextColumn = 0;
  /** For each column, the first row in which it is free again. */
  private readonly freeFrom: number[] = [];
  private readonly widths = new Set<number>();
  /** The row's last cell said which column it is in. */
  private isIndexed = false;

  startRow(): void {
    this.endRow();
    this.row++;
    this.nextColumn = 0;
  }

  /** The column of the row's next cell, from 0. */
  place(cell: Element): number {
    const index = cell.name === cell.actsAs ? undefined : cell.attribs["aria-colindex"];
    this.isIndexed = index !== undefined;
    this.skipSpanned();
    for (let skipped = 0; this.nextColumn + 1 < Number(index ?? 0) && skipped < WIDEST_SPAN; skipped++) {
      this.nextColumn++;
      this.skipSpanned();
    }
    const column = this.nextColumn;
    const end = column + columnSpanOf(cell);
    const freeFrom = this.row + rowSpanOf(cell);
    while (this.nextColumn < end) this.freeFrom[this.nextColumn++] = freeFrom;
    return column;
  }

  /** What the text may get wrong of a table, once all its cells are placed. */
  doubtAbout({ name, attribs, children }: Element): string | undefined {
    this.endRow();
    const rows = Number(attribs["aria-rowcount"] ?? 0);
    if (rows > this.row || rows === UNKNOWN_COUNT) return "has more rows than the page holds";
    if (name !== "table" && this.row === 0 && children.length > 0)
      return "is a table with no rows, so the text does not tell its columns";
    // Only a real table's short row is known to start at the first column.
    if (name !== "table" && this.widths.size > 1)
      return "has rows of unequal length, so a cell may be in the wrong column";
    return undefined;
  }

  private skipSpanned(): void {
    while ((this.freeFrom[this.nextColumn] ?? 0) > this.row) this.nextColumn++;
  }

  private endRow(): void {
    if (this.nextColumn === 0 || this.isIndexed) return;
    this.skipSpanned();
    this.widths.add(this.nextColumn);
  }
}
