// Which column a cell stands in, after the cells that span rows and columns.
import type { Element } from "./tree.js";

/** A cell is padded out to its span, up to this. */
const WIDEST_SPAN = 50;

export function spanOf(written: string | undefined): number {
  return written === undefined ? 1 : Math.min(WIDEST_SPAN, Math.max(1, Number.parseInt(written, 10) || 1));
}

export class TableGrid {
  private row = 0;
  private nextColumn = 0;
  /** For each column, the first row in which it is free again. */
  private readonly freeFrom: number[] = [];

  startRow(): void {
    this.row++;
    this.nextColumn = 0;
  }

  /** The column of the row's next cell, from 0. */
  place({ attribs }: Element): number {
    while ((this.freeFrom[this.nextColumn] ?? 0) > this.row) this.nextColumn++;
    const column = this.nextColumn;
    const end = column + spanOf(attribs.colspan);
    while (this.nextColumn < end) this.freeFrom[this.nextColumn++] = this.row + spanOf(attribs.rowspan);
    return column;
  }
}
